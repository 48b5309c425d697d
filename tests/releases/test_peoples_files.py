"""Nightly and prune keep what people have written into a release, and see every input."""

import gzip

import openpyxl
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.hypernymy.datasets.published import CONCEPTNET
from tests.support.jobs import call_job, write_tsv
from tests.support.lexicons import conceptnet
from tests.support.tagged import conllu


def write_corpus(folder, *nouns):
    sentences = [f"make/VERB {noun}/NOUN" for noun in nouns]
    (folder / "t.conllu").write_text(conllu(sentences * 2))


def night(job="nightly", **keys):
    return call_job(job, config="plan.yaml", **keys)


def newest(folder):
    return max(path for path in (folder / "releases").iterdir() if path.name[0].isdigit())


def fill_in(file):
    book = openpyxl.load_workbook(file)
    book.worksheets[0].cell(2, book.worksheets[0].max_column, "yes")
    book.save(file)
    return file.read_bytes()


@pytest.fixture
def release(tasks_run, tmp_path):
    (tmp_path / "plan.yaml").write_text(
        "out: releases\ntargets:\n  verbs: {job: extract_mwe, corpus: t.conllu}"
    )
    write_corpus(tmp_path, "decision")
    night()
    return newest(tmp_path)


def test_a_filled_sheet_is_no_damage(release):
    filled = fill_in(release / "verbs/judging.xlsx")
    assert "Nothing has changed" in night()
    assert (release / "verbs/judging.xlsx").read_bytes() == filled


def test_prune_keeps_edited_files_and_the_results_of_a_users_job(release, tmp_path):
    filled = fill_in(release / "verbs/judging.xlsx")
    with (release / "verbs/candidates.tsv").open("a") as file:
        file.write("my own row\n")
    call_job("extract_mwe", corpus="t.conllu", out=release / "mine")
    mine = {file.relative_to(release).as_posix() for file in release.glob("mine/*")}
    for nouns in (["decision", "plan"], ["decision", "plan", "bed"]):
        write_corpus(tmp_path, *nouns)
        night()
    for _ in range(2):
        night("prune", keep=1, keep_days=0)
    left = {file.relative_to(release).as_posix() for file in release.rglob("*") if file.is_file()}
    assert left == {"verbs/judging.xlsx", "verbs/candidates.tsv", *mine}
    assert (release / "verbs/judging.xlsx").read_bytes() == filled


def test_a_lexicon_that_is_found_in_data_dir_is_watched(tasks_run, tmp_path):
    def write_lexicon(*pairs):
        links = [f"/c/en/{hyponym} IsA /c/en/{hypernym}" for hyponym, hypernym in pairs]
        with gzip.open(tmp_path / "data" / CONCEPTNET.name, "wt") as file:
            file.write(conceptnet(*links))

    (tmp_path / "data").mkdir()
    (tmp_path / "plan.yaml").write_text(
        "data_dir: data\ntargets:\n  set: {job: build_dataset, source: conceptnet}"
    )
    write_lexicon(("oak", "tree"), ("cat", "pet"))
    night()
    assert "Nothing has changed" in night()
    write_lexicon(("oak", "tree"), ("cat", "pet"), ("rose", "flower"))
    assert "Built: set" in night()


def test_the_gate_on_rows_looks_at_the_cooccurrences(tasks_run, tmp_path):
    write_tsv(tmp_path / "corpus.txt", [["tiger"], ["oak"]])
    (tmp_path / "plan.yaml").write_text(
        "targets:\n  cells: {job: count_cooccurrences, corpus: corpus.txt, min_count: 1}"
    )
    with pytest.raises(LexrelError, match="cooccurrences has 0 rows"):
        night()
