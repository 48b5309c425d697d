"""A job never replaces, in ``out``, a file that is not its own untouched result."""

import pytest

from lexrel_dist import LexrelError
from tests.support.jobs import call_job, read_tsv, write_tsv
from tests.support.lexicons import conceptnet
from tests.support.tagged import conllu

SCORING = {"pairs": "mine.tsv", "scorer": "count", "counts": "counts.tsv"}


@pytest.fixture(autouse=True)
def inputs(shards_run, tmp_path):
    write_tsv(tmp_path / "mine.tsv", [("tiger", "animal", 1), ("oak", "animal", 0)])
    write_tsv(tmp_path / "counts.tsv", [("tiger", "animal", 5), ("oak", "tree", 3)])
    links = [f"/c/en/{x} IsA /c/en/{y}" for x, y in [("oak", "tree"), ("cat", "pet")]]
    (tmp_path / "isa.csv").write_text(conceptnet(*links))
    (tmp_path / "t.conllu").write_text(conllu(["make/VERB decision/NOUN"] * 2))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("job", "keys", "name"),
    [
        ("build_dataset", {"source": "conceptnet", "input": "isa.csv"}, "pairs.tsv"),
        ("build_dataset", {"source": "conceptnet", "input": "isa.csv"}, "run.json"),
        ("score_pairs", SCORING, "report.html"),
        ("score_pairs", SCORING, "metrics.json"),
        ("extract_mwe", {"corpus": "t.conllu"}, "candidates.tsv"),
        ("clean_corpus", {"corpus": "isa.csv", "corpus_format": "text"}, "vocabulary.tsv"),
        ("count_hearst", {"corpus": "isa.csv", "corpus_format": "text"}, "hearst_counts.tsv"),
        ("train_word2vec", {"corpus": "isa.csv", "corpus_format": "text"}, "vectors.txt"),
    ],
)
def test_a_users_file_stops_the_job_before_any_work(job, keys, name, shards_run, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / name).write_text('{"mine": 1}')
    with pytest.raises(LexrelError, match=rf"{name} is not .*pass another out="):
        call_job(job, **keys, out="out")
    assert contents(out) == {out / name: b'{"mine": 1}'}
    assert not shards_run


def test_another_jobs_result_is_kept(tmp_path):
    call_job("extract_mwe", corpus="t.conllu", out="out")
    before = contents(tmp_path / "out")
    with pytest.raises(LexrelError, match=r"report\.html is a result of extract_mwe"):
        call_job("score_pairs", **SCORING, out="out")
    assert contents(tmp_path / "out") == before


def test_jobs_whose_files_differ_share_a_folder_and_rerun_in_any_order(tmp_path):
    for _ in range(2):
        call_job("build_dataset", source="conceptnet", input="isa.csv", out=".")
        call_job("score_pairs", **SCORING, out=".")
    assert len(read_tsv(tmp_path / "scores.tsv")) == 2
    assert read_tsv(tmp_path / "pairs.tsv")


def test_an_edited_result_is_kept_until_it_is_moved(tmp_path):
    call_job("score_pairs", **SCORING, out="out")
    scores = tmp_path / "out/scores.tsv"
    as_written = scores.read_text()
    scores.write_text(as_written + "my note\n")
    with pytest.raises(LexrelError, match=r"scores\.tsv has been changed since score_pairs"):
        call_job("score_pairs", **SCORING, out="out")
    scores.rename(tmp_path / "out/checked.tsv")
    call_job("score_pairs", **SCORING, out="out")
    assert scores.read_text() == as_written
    assert (tmp_path / "out/checked.tsv").read_text().endswith("my note\n")
