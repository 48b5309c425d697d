"""Judging sheets, gold files, and ``jobs.evaluate_mwe``."""

import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.mwe.evaluation.agreement import fleiss_kappa
from lexrel_dist.mwe.evaluation.gold_lexicon import read_gold_lexicon
from tests.support.jobs import call_job, read_tsv
from tests.support.tagged import conllu

SOURCE = ["dar/VERB aula/NOUN"] * 3 + ["dar/VERB o/DET bolo/NOUN"] * 2 + ["dar/VERB =1+1/NOUN"]
TARGET = ["give/VERB class/NOUN"] * 2 + ["teach/VERB"] + ["give/VERB cake/NOUN"] * 2 + ["x/X"]
VECTORS = {
    "pt.vec": "dar 1 0 0\naula 0 1 0\nbolo 0 0 1\n",
    "en.vec": "give 1 0 0\nteach 1 1 0\nclass 0 1 0\ncake 0 0 1\n",
}


@pytest.fixture
def result(tasks_run, tmp_path):
    for name, text in (VECTORS | {"pt": conllu(SOURCE), "en": conllu(TARGET)}).items():
        (tmp_path / name).write_text(text)
    keys = {"source_vectors": "pt.vec", "target_vectors": "en.vec", "neighbours": 2, "min_count": 1}

    def run():
        call_job("translate_mwe", "source=pt", "target=en", "method=neighbours", out="out", **keys)

    run()
    return run


def evaluate(tmp_path, **keys):
    call_job("evaluate_mwe", result="out", out="scores", **keys)
    assert "<h2>" in (tmp_path / "scores/report.html").read_text()
    return json.loads((tmp_path / "scores/metrics.json").read_text())


def fill_in(name, answers):
    book = openpyxl.load_workbook("out/judging.xlsx")
    for row in book.active.iter_rows(min_row=2):
        row[2].value, row[3].value = answers.get(row[1].value, (None, None))
    book.save(name)


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=3, max_size=3), min_size=1, max_size=9))
def test_kappa_is_nltks(items):
    items.append(["a", "b", "b"])
    task = AnnotationTask([(j, n, item[j]) for n, item in enumerate(items) for j in range(3)])
    answers = [dict(enumerate(judge)) for judge in zip(*items, strict=True)]
    assert fleiss_kappa(answers) == pytest.approx(task.pi())


def test_sheets_go_out_as_text_and_come_back_as_measures(result, tmp_path):
    cells = [cell for row in openpyxl.load_workbook("out/judging.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert "dar =1+1" in [cell.value for cell in cells]
    first = {
        "give class": ("yes", "partial"),
        "teach": (None, "correct"),
        "give cake": ("no", "wrong"),
    }
    fill_in("a.xlsx", first)
    fill_in("b.xlsx", first | {"teach": ("Sim ", "Correta"), "give cake": ("NÃO", "correct")})
    metrics = evaluate(tmp_path, sheets="a.xlsx,b.xlsx")
    strict, lenient = metrics["translations_strict"], metrics["translations_lenient"]
    assert [metrics["expressions"][key] for key in ("judged", "precision", "kappa")] == [2, 50, 1]
    assert (strict["precision"], lenient["precision"]) == pytest.approx((100 / 3, 200 / 3))
    assert (strict["map"], lenient["map"], strict["p_at_1"]) == (25, 50, 0)
    assert strict["kappa"] == pytest.approx((2 / 3 - 14 / 36) / (1 - 14 / 36))
    assert evaluate(tmp_path, sheets="*.xlsx")["translations_strict"] == strict
    for answers, message in (
        ({"teach": ("maybe", None)}, r"a.xlsx, line \d: 'maybe' is no answer"),
        ({"teach": ("no", None), "give class": ("yes", None)}, "judged no here and yes above"),
        ({}, "has no answers"),
    ):
        fill_in("a.xlsx", answers)
        with pytest.raises(LexrelError, match=message):
            evaluate(tmp_path, sheets="a.xlsx")


def test_a_rerun_never_replaces_a_sheet_that_someone_filled_in(result, tmp_path):
    result()
    fill_in("out/judging.xlsx", {"teach": ("yes", "correct")})
    answers = (tmp_path / "out/judging.xlsx").read_bytes()
    with pytest.raises(LexrelError, match="may hold someone's answers"):
        result()
    assert (tmp_path / "out/judging.xlsx").read_bytes() == answers


def test_against_marked_text(result, tmp_path):
    texts = [SOURCE[0], SOURCE[3], "comer/VERB mosca/NOUN", "dar/VERB ./PUNCT jeito/NOUN"]
    marks = [{}, {1: "1:LVC.full", 3: "1"}, {1: "1:VID", 2: "1"}, {1: "1:LVC.cause", 3: "1"}]
    (tmp_path / "gold.cupt").write_text(conllu(texts, marks))
    metrics = evaluate(tmp_path, gold="gold.cupt")
    assert metrics["patterns"] == {"marked": 2, "found": 1, "recall": 50}
    assert metrics["average_precision_by_ranking"]["count"] == 50
    assert evaluate(tmp_path, gold="gold.cupt", categories="all")["patterns"]["marked"] == 3


def test_against_a_lexicon(result, tmp_path):
    (tmp_path / "gold.tsv").write_text(
        "dar uma aula\tsomeone\tto teach; lecture\ndar o fora\tx\tleave\n"
    )
    metrics = evaluate(tmp_path, gold="gold.tsv")
    assert metrics["expressions"]["recall"] == 50
    assert [metrics["translations"][key] for key in ("first_translation_right", "mrr")] == [0, 50]


def test_against_word_links(result, tmp_path):
    links = ["0-0 1-1", "0-0", "0-0 0-1", "0-0 1-1", "", "0-1"]  # The target's position is first.
    plain = [
        [" ".join(w.split("/")[0] for w in t.split()) for t in side] for side in (TARGET, SOURCE)
    ]
    rows = list(map("\t".join, zip(*plain, links, strict=True)))
    (tmp_path / "links.tsv").write_text("\n".join(rows))
    assert len(read_tsv(tmp_path / "out/occurrences.tsv")) == 6
    counts = {"judged": 5, "right": 2, "no_translation": 1, "accuracy": 40}
    assert evaluate(tmp_path, gold="links.tsv")["occurrences"] == counts
    (tmp_path / "links.tsv").write_text("\n".join(rows[::-1]))
    with pytest.raises(LexrelError, match="not for the result's sentences"):
        evaluate(tmp_path, gold="links.tsv")


@pytest.mark.parametrize("mark", [",decide; ", ";decide;", ',"decide;'])
def test_a_lexicon_saved_as_csv(mark, tmp_path):
    (file := tmp_path / "gold.csv").write_text(f"tomar decisão{mark}rule" + '"' * ('"' in mark))
    gold = read_gold_lexicon(Location.parse(str(file)), "utf-8")
    assert gold == {"tomar decisão": {"decide", "rule"}}
