"""CoNLL-U with its own columns, blank tokens, and TreeTagger's sentences and tags."""

import random

import conllu
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.mwe.evaluation.marked_text import MarkedText
from lexrel_dist.text.tagged.columns import detect_tagged_format, read_conllu, read_treetagger
from lexrel_dist.text.tagged.tags import universal
from tests.support.jobs import call_job, read_tsv

STANDARD = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
REST = "\t_" * 6
PLUS = (
    "# global.columns = ID FORM LEMMA UPOS\n"
    "1\tEla\tela\tPRON\n2\ttomou\ttomar\tVERB\n3\tbanho\tbanho\tNOUN\n\n"
)


def number_lines(text):
    return enumerate((f"{line}\n" for line in text.removesuffix("\n").split("\n")), 1)


def read_forms(read, text, *more):
    sentences = read("a", number_lines(text), *more)
    return [" ".join(token.form for token in sentence) for sentence in sentences]


def write_treetagger(text):
    """Put each "word/TAG" on a line of its own."""
    return "".join(word.replace("/", "\t") + "\n" for word in text.split(" "))


def write_conllu_with_blank(blank):
    return (
        f"1\ttomou\ttomar\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t{blank}{REST}\n"
        f"3\tbanho\tbanho\tNOUN{REST}\n\n"
    )


def extract(tmp_path, name, text, **keys):
    (tmp_path / name).write_text(text)
    call_job("extract_mwe", corpus=name, language="pt", min_count=1, out="out", **keys)
    rows = read_tsv(tmp_path / "out/occurrences.tsv")
    return [(row["sentence"], row["expression"]) for row in rows]


def test_conllu_plus_gives_its_expressions(tasks_run, tmp_path):
    assert extract(tmp_path, "a.conllup", PLUS) == [("1", "tomar banho")]


def test_a_space_token_breaks_no_match(tasks_run, tmp_path):
    text = write_conllu_with_blank(" \t \tSPACE")
    assert extract(tmp_path, "a.conllu", text) == [("1", "tomar banho")]


def test_a_no_break_space_ends_no_sentence(tasks_run, tmp_path):
    text = write_treetagger(
        "Ela/P/ela saiu/V/sair ./SENT/. Ele/P/ele fez/V/fazer \xa0 barulho/NOM/barulho ./SENT/. "
        "Ela/P/ela voltou/V/voltar ./SENT/."
    )
    assert extract(tmp_path, "a.tt", text, patterns="paper") == [("2", "fazer barulho")]


@pytest.mark.parametrize("seed", range(20))
def test_our_reader_agrees_with_the_conllu_library(seed):
    draw = random.Random(seed)
    names = ["ID", "FORM", "LEMMA", "UPOS", *draw.sample(STANDARD[4:], draw.randint(0, 6))]
    names[1:] = draw.sample(names[1:], len(names) - 1)
    names, lines = (names, [f"# global.columns = {' '.join(names)}"]) if seed else (STANDARD, [])
    for sentence in range(8):
        lines.append(f"# sent_id = {sentence}")
        for word in range(1, draw.randint(2, 7)):
            ids = draw.choice([[word], [word, f"{word}.1"], [f"{word}-{word + 1}", word]])
            for each in ids:
                cells = {
                    "ID": str(each),
                    "FORM": draw.choice(["ação", "#", "10 000", "_", "1-2", '"']),
                    "LEMMA": draw.choice(["ação", "São Paulo", "#"]),
                    "UPOS": draw.choice(["NOUN", "SYM"]),
                }
                lines.append("\t".join(cells.get(name, "_") for name in names))
        lines.append("")
    text = "\n".join(lines) + "\n"
    expected = [
        [(t["id"], t["form"], t["lemma"], t["upos"]) for t in each if isinstance(t["id"], int)]
        for each in conllu.parse(text)
    ]
    ours = read_conllu("a", number_lines(text))
    assert [[(t.place, t.form, t.lemma, t.pos) for t in each] for each in ours] == expected


def test_columns_come_from_the_top_of_the_file_or_from_a_later_declaration():
    declaration, body = PLUS.split("\n", 1)
    assert read_forms(read_conllu, body, f"\ufeff{declaration}\r\n1\tE") == ["Ela tomou banho"]
    other = "# global.columns = FORM XPOS\n# text = # um\n#\tFz\num\tZ\n"
    assert read_forms(read_conllu, PLUS + other) == ["Ela tomou banho", "# um"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# global.columns = ID PARSEME:MWE\n1\t*\n", "line 1: this CoNLL-U Plus file"),
        (PLUS + "1\tEla\n", "line 6: .* ID FORM LEMMA UPOS between tabs"),
        ("1\tEla\tela\tPRON\n", "line 1: .*global.columns"),
        (f"1\t\n2\ta\ta\tX{REST}\n", "line 1: not a line"),
    ],
)
def test_lines_that_do_not_fit_the_columns_are_named(text, message):
    with pytest.raises(LexrelError, match=message):
        read_forms(read_conllu, text)


@pytest.mark.parametrize("blank", ["", " ", "\xa0", "\u200b", "\t", "\n", "\n\n", " \r\n"])
def test_any_blank_token_of_conllu_is_left_out(blank):
    text = write_conllu_with_blank(f"{blank}\t{blank}\tX")
    first, second = read_conllu("a", number_lines(text * 2))
    assert [(token.text, token.place) for token in first] == [("tomou ", 1), ("banho ", 3)]
    assert second == first


def test_a_sentence_of_blank_tokens_keeps_its_place():
    text = f"1\t \t \tSPACE{REST}\n\n1\ta\ta\tX{REST}\n"
    assert read_forms(read_conllu, text) == ["", "a"]
    assert read_forms(read_treetagger, "a\tN\n\n\xa0\n\nb\tN\n") == ["a", "", "b"]


def test_marks_follow_their_column_and_skip_blank_tokens():
    text = (
        "# global.columns = ID PARSEME:MWE FORM UPOS\n"
        "1\t*\t \tSPACE\n2\t1:LVC.full\tfez\tVERB\n3\t1\t\xa0\tX\n4\t1\tteste\tNOUN\n"
    )
    assert MarkedText.read("a", number_lines(text), ["LVC"]).marked == [(0, [0, 1])]


@pytest.mark.parametrize("ending", ["", "\n", "</s>\n"])
@pytest.mark.parametrize("blank", ["\xa0", "\u2009", "\xa0\tNOM\t<unknown>", " \tSP\t ", "\tSYM"])
def test_any_blank_token_of_treetagger_is_left_out(blank, ending):
    text = f"Fez\tV\n{blank}\nisso\tP\n.\tSENT\n{ending}"
    assert read_forms(read_treetagger, text * 2) == ["Fez isso ."] * 2


def test_a_stray_empty_line_merges_no_sentences():
    text = write_treetagger("Saiu/V ./SENT Fez/V  isso/P ./SENT Voltou/V ./SENT")
    assert read_forms(read_treetagger, text) == ["Saiu .", "Fez isso .", "Voltou ."]
    segments = write_treetagger("Título/N  Saiu/V ./SENT Fez/V ./SENT  Fim/N")
    assert read_forms(read_treetagger, segments) == ["Título", "Saiu . Fez .", "Fim"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Foi/VMI ?/Fit", "Sim/RG !/Fat", "Bom/AQ0 ./Fp", "¿/Fia Y/CC ?/Fit"],
        ["Foi/VMI ?/Fit !/Fat", "«/Fra Sim/RG ./Fp »/Frc", "(/Fpa Não/RN ./Fp )/Fpt"],
        ['"/Fe Sim/RG ./Fp "/Fe', "Foi/VMI ./Fp", '"/Fe Não/RN "/Fe ./Fp'],
        ["Foi/VMI .../Fs e/CC voltou/VMI .../Fs", "Sim/RG ./fp", "Foi/VMI"],
        ["Go/VB !/.", "Vai/VERB ,/PUNCT Ana/PROPN ?/PUNCT", "Geh/VVIMP ./$."],
    ],
)
def test_sentences_end_at_their_final_marks(sentences):
    expected = [" ".join(word.split("/")[0] for word in each.split()) for each in sentences]
    assert read_forms(read_treetagger, write_treetagger(" ".join(sentences))) == expected


@pytest.mark.parametrize(
    ("expected", "tags"),
    {
        "ADJ": "AQ0CS0 AO0FS0 AP0MS1S aq0fs0",
        "ADP": "SP SPS00 SPS+DA sps00",
        "ADV": "RG RN rg",
        "AUX": "VAIP3S0 VSIS3S0",
        "DET": "DA0MS0 DD0FS0 DE0CN0 DI0MP0 DN0CP0 DP1MSS DT0CN0 DE DN DT da0fs0",
        "INTJ": "I UH",
        "NOUN": "NCMS000 ncfp000",
        "NUM": "Z Zd Zm Zp Zu W",
        "PRON": "PD0MS00 PE000000 PI0CN00 PN0CP00 PP3MS00 PR0CN00 PT0CN00 PX1MS0 P0300000 PX PT PE",
        "PROPN": "NP00000 np0000p",
        "PUNCT": "Fp Fit Fat Fc Fpa Fz fp",
        "VERB": "VMIS3S0 VMN0000+PP3CS00 vmip3s0",
        "SPACE": "SPACE",
        "PRP": "PRP",
    }.items(),
)
def test_eagles_tags_have_their_universal_ones(expected, tags):
    assert set(map(universal, tags.split())) == {expected}


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("a.conllup.gz", "", "conllu"),
        ("a.txt", f"\ufeff{PLUS}", "conllu"),
        ("a.txt", f"# text = a\n1\ta\ta\tX{REST}\n", "conllu"),
        ("a.txt", "Fez\tVMIS3S0\n\xa0\ntestes\tNCMP000\n?\tFit\n", "treetagger"),
        ("a.txt", "Fez\tvmis3s0\tfazer\ntestes\tncmp000\tteste\n", "treetagger"),
        ("a.tsv", "cow\tvaca\nday\tdia\ngive\tdar\n", None),
        ("a.txt", "A file may open with\n# global.columns = ID FORM\n", None),
        ("a.txt", "", None),
    ],
)
def test_tagged_files_are_recognised(name, head, expected):
    assert detect_tagged_format(name, head) == expected
