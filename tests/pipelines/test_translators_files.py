"""Translators' files, from the command line to the results."""

import json

import pytest

from lexrel_dist import LexrelError
from tests.support.jobs import call_job, read_tsv, write_tsv

SOURCE, TARGET = "Ele tomou uma decisão.", "He made a decision."
PO = f'msgid ""\nmsgstr "Language: pt_BR\\n"\n\nmsgid "{TARGET}"\nmsgstr "{{}}"\n'
TBX = """<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="en"><tig><term>make a decision</term></tig></langSet>
<langSet xml:lang="pt-BR"><tig><term>tomar decisão</term></tig></langSet>
</termEntry></body></text></martif>"""


@pytest.fixture
def translate(tasks_run, tmp_path):
    (tmp_path / "pt.vec").write_text("tomar 1 0\ndecisão 0 1\n")
    (tmp_path / "en.vec").write_text("make 1 0\ndecision 0 1\n")
    keys = {"method": "neighbours", "source_vectors": "pt.vec", "target_vectors": "en.vec"}
    return lambda **given: call_job("translate_mwe", **keys, **given, min_count=1, out="out")


def test_a_folder_of_catalogues_and_a_termbase_as_gold(translate, tmp_path):
    (folder := tmp_path / "locale").mkdir()
    (folder / "a.po").write_text(PO.format(SOURCE))
    (folder / "b.po").write_text(PO.format(""))
    (folder / "a.mo").write_bytes(b"\xde\x12\x04\x95")
    assert "1 units: untranslated" in translate(source="locale")
    (tmp_path / "gold.tbx").write_text(TBX)
    call_job("evaluate_mwe", result="out", gold="gold.tbx", out="judged")
    metrics = json.loads((tmp_path / "judged/metrics.json").read_text())
    assert metrics["translations"]["first_translation_right"] == 100


def test_word_links_count_a_token_that_cleaning_removes(translate, tmp_path):
    source, target = "\u00ad Ele tomou uma decisão .", "He made a decision ."
    write_tsv(tmp_path / "a.tsv", [("pt", "en"), (source, target)])
    write_tsv(tmp_path / "links.tsv", [(source, target, "1-0 2-1 3-2 4-3")])
    translate(source="a.tsv")
    assert "judged 1, right 1" in call_job("evaluate_mwe", result="out", gold="links.tsv")


def test_columns_settles_an_unknown_header(translate, tmp_path):
    write_tsv(tmp_path / "a.tsv", [("Column B", "Column A"), (TARGET, SOURCE)])
    with pytest.raises(LexrelError, match="columns="):
        translate(source="a.tsv")
    translate(source="a.tsv", columns="source=Column A,target=Column B")
    assert read_tsv(tmp_path / "out/lexicon.tsv")[0]["expression"] == "tomar decisão"


def test_a_termbase_gives_the_terms_of_the_runs_language(shards_run, tiny_model, tmp_path):
    (tmp_path / "terms.tbx").write_text(TBX.replace("decisão", "cat"))
    call_job("discover_hypernyms", terms="terms.tbx", language="pt", model=tiny_model, out="out")
    assert {row["term"] for row in read_tsv(tmp_path / "out/hypernyms.tsv")} == {"tomar cat"}
