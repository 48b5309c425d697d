"""Text from PDFs, word processors and tokenisers gives the words that clean text gives."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist import LexrelError
from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.files.text import normalise_term
from lexrel_dist.text.cleaning import clean_document
from lexrel_dist.text.words import words_in
from tests.support.jobs import call_job, read_tsv


@pytest.mark.parametrize(
    ("saved", "clean"),
    [
        ("veri\ufb01car o \ufb02uxo e\ufb03caz", "verificar o fluxo efficaz"),
        ("deu\u2011lhe, tomou\u2010se, guarda\u2212chuva", "deu-lhe, tomou-se, guarda-chuva"),
        ("d\u2019água d\u02bcágua d\u00b4água", "d'água d'água d'água"),
        ("de\u00adci\u200bsa\u0303o", "decisão"),
        ("de&shy;cisão &amp; &#xFB01;m", "decisão & fim"),
        ("&quot;d&apos;água&quot; &#91;bem @-@ vindo&#93;", '"d\'água" [bem-vindo]'),
        ("\x1b[32mverde\x1b[0m", "verde"),
        ("tomar_x000D_decisão", "tomar decisão"),
        ("x² nº \u22125 10\u2032", "x² nº \u22125 10\u2032"),
    ],
)
def test_characters(saved, clean):
    assert clean_document(saved, "text", "pt") == clean


@pytest.mark.parametrize(
    ("language", "wrapped", "clean"),
    [
        ("pt", "uma deci-\nsão e fez\numa proposta.", "uma decisão e fez uma proposta."),
        ("pt", "a pro\u00ad\r\n  posta", "a proposta"),
        ("pt", "o guarda-\nchuva, o guarda-\n-sol", "o guarda-chuva, o guarda-sol"),
        ("pt", "e tomou-\nse a DECI-\nSÃO", "e tomou-se a DECISÃO"),
        ("pt", "a capital do\nBrasil", "a capital do Brasil"),
        ("en", "a long-\nterm under-\nstanding", "a long-term understanding"),
        ("en", "Early life\nShe was born.\nthen", "Early life\nShe was born.\nthen"),
        ("en", "apples\npears\n\nplums", "apples\npears\n\nplums"),
        ("en", "pre-\nand post-war, a dem-\nand", "pre- and post-war, a demand"),
        ("xx", "sa-\nna", "sana"),
    ],
)
def test_wrapped_lines(language, wrapped, clean):
    assert clean_document(wrapped, "jsonl", language) == clean


@given(st.text("a\u0303\ufb01\u00ad\u2011\u2019\u00b4 \t\n\r-"))
def test_normalising_twice_changes_nothing_and_keeps_lines_and_cells(text):
    once = normalise_characters(text)
    assert normalise_characters(once) == once
    assert (once.count("\n"), once.count("\t")) == (text.count("\n"), text.count("\t"))


def test_terms_are_read_as_corpora_are():
    typed = ["galinha\u2011d\u2019angola", "R&amp;D", "animal_x000D_", "\ufb01eld_mouse"]
    assert list(map(normalise_term, typed)) == ["galinha-d'angola", "R&D", "animal", "field mouse"]


def test_a_hyphenated_word_is_one_word():
    assert words_in("Guarda-chuva -- sol--lua covid-19 pré-") == [
        "guarda-chuva",
        "sol",
        "lua",
        "pré",
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "Eles \ufb01zeram uma veri\ufb01cação.", ["fazer verificação"]),
        (
            "a.txt",
            "Tomou\u2011se uma decisão.\nEle deu\u2011lhe um abraço.",
            ["dar abraço", "tomar decisão"],
        ),
        (
            "a.txt",
            "O GOVERNO TOMOU UMA DECISÃO.\nA EMPRESA FEZ UMA PROPOSTA.",
            ["fazer proposta", "tomar decisão"],
        ),
        ("a.txt", "Ele disse: O GOVERNO TOMOU UMA DECISÃO, e saiu.", ["tomar decisão"]),
        ("a.txt", "O conselho tomou uma deci-\nsão difícil.", ["tomar decisão"]),
        (
            "a.jsonl",
            "O conselho tomou uma deci-\nsão difícil e fez\numa proposta.",
            ["fazer proposta", "tomar decisão"],
        ),
    ],
)
def test_expressions_in_such_text(name, text, expected, tasks_run, tmp_path):
    (tmp_path / name).write_text(json.dumps({"text": text}) if "json" in name else text)
    call_job("extract_mwe", corpus=name, language="pt", min_count=1, out="out")
    assert (
        sorted(row["expression"] for row in read_tsv(tmp_path / "out/candidates.tsv")) == expected
    )


def test_moses_escapes(tasks_run, tmp_path):
    (tmp_path / "a.en").write_text("The minister gave a &quot; speech &quot; on Monday .")
    call_job("extract_mwe", corpus="a.en", min_count=1, patterns="paper", out="out")
    assert read_tsv(tmp_path / "out/candidates.tsv")[0]["expression"] == "give speech"


@pytest.mark.parametrize("name", ["b.txt", "b [1], c.txt"])
def test_following_the_advice_on_one_file_garbles_no_other(name, tasks_run, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/a.txt").write_text("decisão", "utf-8")
    (tmp_path / "corpus" / name).write_text("avaliação", "cp1252")
    keys = {"corpus": "corpus", "language": "pt", "min_count": 1, "out": "out"}
    with pytest.raises(LexrelError, match="line 1: not utf-8") as error:
        call_job("clean_corpus", **keys)
    advised = str(error.value).partition("encoding=")[2].partition(":cp1252")[0] + ":cp1252"
    for encoding in (advised, "b*.txt:cp1252", "cp1252,corpus/a.txt:utf-8"):
        call_job("clean_corpus", **keys, encoding=encoding)
        assert (tmp_path / "out/cleaned.txt").read_text() == "decisão\navaliação\n"
    with pytest.raises(LexrelError, match="encoding=ansi-x is not a known"):
        call_job("clean_corpus", **keys, encoding="b.txt:ansi-x")
