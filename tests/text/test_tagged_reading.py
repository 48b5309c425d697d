"""Reading raw, tagged and parallel text, and tagging it."""

import gzip
import re
import unicodedata

import openpyxl
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.parallel_text import pair_files, tag_sides
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.group_files import load_language
from lexrel_dist.text.parallel.units import read_units
from lexrel_dist.text.sentence_breaks import SentenceRules
from lexrel_dist.text.tagged.tags import universal
from tests.support.jobs import settings_of
from tests.support.reading import read_sentences

PAIRS = [
    ("Ela tomou, enfim, a decisão.", "She finally decided."),
    ("Não sei.", ""),
    ("Sim.", "Yes."),
]
TMX = """<?xml version="1.0" encoding="UTF-16"?><tmx version="1.4"><header/><body>
<tu><tuv xml:lang="EN-gb"><seg>She <bpt i="1">&lt;b></bpt>finally<ept i="1">&lt;/b></ept>
decided.</seg></tuv>
<tuv xml:lang="pt-BR"><seg>Ela tomou, <hi>enfim</hi>, a decisão.</seg></tuv></tu>
<tu><tuv lang="pt"><seg>Não sei.</seg></tuv><tuv lang="fr"><seg>Je ne sais pas.</seg></tuv></tu>
<tu><tuv xml:lang="pt"><note>n</note><seg>Sim.</seg></tuv>
<tuv xml:lang="en"><seg>Yes.</seg></tuv></tu>
</body></tmx>"""


def read(file, content, kind="auto", is_aligned=True):
    file.write_bytes(content.encode())
    return read_sentences(file, kind, is_aligned)


def sides(*arguments):
    settings = settings_of("train_bivec", *arguments)
    with RunContext("train_bivec", settings) as context:
        runner = StageRunner(context.store, lambda _: LocalEngine())
        tagged = tag_sides(context, pair_files(context), runner)
    printed = ([line for part in text.in_parts() for line in part.print_all()] for text in tagged)
    return list(zip(*printed, strict=True))


@pytest.mark.parametrize("stray", ["\r", "\u2028", "\u2029", "\f", "\v", "\x85", "\x1c"])
def test_only_a_line_feed_ends_a_line(stray, tmp_path):
    assert read(tmp_path / "a.pt", f"\ufeffum{stray}dois\r\n\r\n três") == ["um dois", "", "três"]


def test_a_file_with_only_carriage_returns_is_named(tmp_path):
    with pytest.raises(LexrelError, match="carriage returns but no line feeds"):
        read(tmp_path / "a.pt", "um\rdois\r")


def test_conllu_ranges_empty_nodes_and_missing_lemmas(tmp_path):
    rows = [
        "1 Gosta gostar VERB",
        "2-3 do _ _",
        "2 de de ADP",
        "3 o _ DET",
        "3.1 é ser AUX",
        "4 Sol Sol PROPN",
    ]
    body = "".join("\t".join([*row.split(), *"______"]) + "\r\n" for row in rows)
    text = f"# newdoc\n\n# text = a\n{body}\n\n# sent_id = 2\n\n{body}"
    first, empty, last = read(tmp_path / "a.txt", text)
    assert [token[:3] for token in first] == [
        *(("Gosta", "gostar", "VERB"), ("de", "de", "ADP")),
        *(("o", "o", "DET"), ("Sol", "Sol", "PROPN")),
    ]
    assert "".join(token.text for token in first) == "Gosta do Sol "
    assert (empty, last) == ([], first)
    with pytest.raises(LexrelError, match="line 7: word 1 stands where word 5"):
        read(tmp_path / "a.conllu", body + body)
    with pytest.raises(LexrelError, match="line 7: not a line of CoNLL-U"):
        read(tmp_path / "a.conllu", body + "5 spaces for tabs\n")


@pytest.mark.parametrize(("ending", "count"), [("</s>\n</s>\n", 4), ("\n\n", 2), ("", 2)])
def test_treetagger_unknown_lemmas_and_lines_with_no_tag(ending, count, tmp_path):
    text = (
        f'<p id="1">\nFez\tV\tfazer\nxpto\tNOM\t<unknown>\n<\tSYM\t<\nsolto\n.\tSENT\t.\n{ending}'
    )
    sentences = read(tmp_path / "a.pt", text * 2)
    assert len(sentences) == count
    assert [(token.lemma, token.upos) for token in sentences[0]] == [
        *(("fazer", "VERB"), ("xpto", "NOUN"), ("<", "SYM"), ("solto", "X"), (".", "PUNCT"))
    ]


def test_universal_tags_stay_as_they_are():
    tags = re.findall(
        r"\w+", "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
    )
    assert list(map(universal, tags)) == tags
    assert [universal(tag) for tag in ("VBZ", "NNP", "NCMS", "PRP+DET")] == [
        "VERB",
        "PROPN",
        "NOUN",
        "ADP",
    ]


def test_every_form_of_a_parallel_text_gives_the_same_pairs(tasks_run, tmp_path):
    source, target = ("\n".join(side) for side in zip(*PAIRS, strict=True))
    (tmp_path / "a.pt").write_text(unicodedata.normalize("NFD", source))
    (tmp_path / "a.en.gz").write_bytes(gzip.compress(f"{target}\n".encode()))
    (tmp_path / "memória (1).tmx").write_text(TMX, "utf-16")
    (tmp_path / "a.tsv").write_text("".join(f"{a}\t{b}\r\n" for a, b in PAIRS))
    rows = "".join(f'{n};{b};"{a}"\n' for n, (a, b) in enumerate(PAIRS))
    (tmp_path / "a.csv").write_text(f"Meu córpus\n\nid;Inglês;Português\n{rows}")
    book = openpyxl.Workbook()
    for row in [("Source", "Target"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert sides("source=a.pt", "target=a.en.gz") == PAIRS
    (tmp_path / "padded.en").write_text(f"{target}\n\n \n")
    assert sides("source=a.pt", "target=padded.en") == PAIRS
    for name in ("memória (1).tmx", "a.tsv", "a.csv", "a.xlsx"):
        assert sides(f"source={name}") == PAIRS
    assert tasks_run["Tagging pt and en"] == 2


@pytest.mark.parametrize(
    "header", ["English (US)\tPortuguese (Brazil)", "English\tTradução", "Translation\tOriginal"]
)
def test_a_table_keeps_its_sides_apart(header, tmp_path):
    rows = 'Yes.\tSim.\nHe\rdecided.\t"Ele\rdecidiu.\nFine."\tBem."\n'
    (tmp_path / "a.tsv").write_bytes(f"{header}\n{rows}".encode())
    file = Location.parse(str(tmp_path / "a.tsv"))
    sources = [source for source, _ in read_units(file, ("pt", "en"), "utf-8")]
    assert sources == ["Sim.", '"Ele decidiu.', 'Bem."']
    file.write_bytes(b"English,pt-BR,pt-PT\na,b,c")
    with pytest.raises(LexrelError, match="cannot tell the sentence"):
        list(read_units(file, ("pt", "en"), "utf-8"))


def test_tagged_text_is_not_taken_for_prose_and_does_not_shift(tmp_path):
    for text in ('<doc id="1">\nFez\tV\tfazer\n</doc>\n', "Fez\tV\ntestes\tNOM\n"):
        assert read(tmp_path / "a.txt", text, is_aligned=False)[0][0].upos == "VERB"
    with pytest.raises(LexrelError, match="use translate_mwe"):
        read(tmp_path / "a.tmx", TMX, is_aligned=False)
    with pytest.raises(LexrelError, match="line 6: 2 empty line"):
        read(tmp_path / "a.tt", "Um\tZ\tum\n\nDois\tZ\tdois\n\n\nQuatro\tZ\tquatro\n")


def test_files_of_other_names_are_not_paired(tasks_run, tmp_path):
    for name in ("book.por", "book.extra.por", "book.eng", "book.extra.eng"):
        (tmp_path / name).write_text(name[:-4])
    assert sides("source=*.por", "target=*.eng") == [("book",) * 2, ("book.extra",) * 2]
    for name in ("01.pt", "02.pt", "04.pt", "01.en", "03.en", "04.en"):
        (tmp_path / name).write_text("x")
    with pytest.raises(LexrelError, match=r"02.pt would be paired with .*03.en"):
        sides("source=*.pt", "target=*.en")


def test_files_pair_up_by_name_and_a_new_one_is_tagged_alone(tasks_run, tmp_path):
    files = {"x.pt": "um", "x.en": "one", "x.f.pt": "dois", "x.f.en": "two"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert sorted(sides("source=*.pt", "target=*.en")) == [("dois", "two"), ("um", "one")]
    (tmp_path / "a.pt").write_text("três")
    with pytest.raises(LexrelError, match=r"has 3 file.* has 2"):
        sides("source=*.pt", "target=*.en")
    (tmp_path / "a.en").write_text("three")
    tasks_run.clear()
    assert ("três", "three") in sides("source=*.pt", "target=*.en")
    assert tasks_run == {"Reading": 2, "Checking": 1, "Cleaning": 2, "Tagging pt and en": 2}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["source=a.pt", "target=a.en"], r"a.pt has 3 sentences and .*a.en has 2"),
        (["source=a.pt"], "one side of a parallel text"),
        (["source=a.pt", "target=a.en", "language=en"], "Both sides are in 'en'"),
        (["source=a.tmx"], r"no text in 'en' \(found: de, fr, pt\)"),
        (["source=cut.tmx"], "cut.tmx is truncated"),
        (["source=deep.tmx"], "past the limits for XML"),
        (["source=latin.pt", "target=a.en"], "latin.pt, line 1: not utf-8.*encoding="),
    ],
)
def test_mistakes_are_named_before_any_tagging(arguments, message, tasks_run, tmp_path):
    (tmp_path / "a.pt").write_text("um\n\ntrês\n")
    (tmp_path / "a.en").write_text("one\nthree\n")
    (tmp_path / "a.tmx").write_text(TMX.replace('"EN', '"de').replace('"en', '"de'), "utf-16")
    (tmp_path / "cut.tmx").write_text(TMX[:-30], "utf-16")
    (tmp_path / "deep.tmx").write_text("<tmx>" + "<hi>" * 100_000)
    (tmp_path / "latin.pt").write_text("três\nx\n", "cp1252")
    with pytest.raises(LexrelError, match=message):
        sides(*arguments)
    assert set(tasks_run) <= {"Reading"}


def test_portuguese_lemmas_are_mended():
    text = "Fiquei na casa do avô. São Paulo cresceu. "
    text += "Realizou-se um teste, far-se-á outro, e vamos fazê-lo."
    portuguese = load_language("pt")
    (tokens,) = portuguese.tagger.tag([text], SentenceRules(), portuguese.morphology)
    lemmas = {token.form: token.lemma for token in tokens}
    expected = {"Fiquei": "ficar", "São": "São", "na": "em", "do": "de", "Realizou-se": "realizar"}
    assert lemmas.items() >= (expected | {"far-se-á": "fazer", "fazê-lo": "fazer"}).items()
    assert "".join(token.text for token in tokens) == text
    assert all(token.form in text.split()[token.place - 1] for token in tokens)


def test_english_words_keep_their_hyphens():
    english, text = load_language("en"), "We did follow-up studies - twice."
    (tokens,) = english.tagger.tag([text], SentenceRules(), english.morphology)
    assert [token.lemma for token in tokens][2:5] == ["follow-up", "study", "-"]
