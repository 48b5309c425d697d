"""A run imports only what it uses, and computes nothing that the store or the cache has."""

import re

import pytest

from lexrel_dist import Hypernymy
from lexrel_dist.hypernymy.probing.stages import EncodeTerms
from tests.support.heads import save_random_head
from tests.support.jobs import ROOT, call_job, read_tsv, run_job, write_tsv
from tests.support.models import random_pairs

HEAVY = {"gensim", "hydra", "networkx", "numba", "pyspark", "ray", "sklearn", "spacy", "torch"}


def list_heavy_imports(job, *arguments, cwd):
    run = run_job(job, *arguments, cwd=cwd, PYTHONPROFILEIMPORTTIME="1")
    assert run.returncode == 0, run.stderr[-2000:]
    # A hidden module is listed too, but none of its parts.
    packages = set(re.findall(r"\| +(\w+)\.", run.stderr))
    return packages & {*HEAVY, "transformers"}


def test_scoring_imports_no_transformers_and_its_rerun_no_torch(tmp_path):
    arguments = [f"pairs={ROOT / 'examples/pairs_en.tsv'}", "device=cpu"]
    first = list_heavy_imports("score_pairs", *arguments, "out=a", cwd=tmp_path)
    assert first - {"numba"} == {"torch"}
    assert not list_heavy_imports("score_pairs", *arguments, "out=b", cwd=tmp_path)
    for name in ("scores.tsv", "scores.parquet", "metrics.json", "report.html"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_tagging_imports_no_torch_and_its_rerun_no_spacy(tmp_path):
    corpus = f"corpus={ROOT / 'examples/parallel.en'}"
    assert list_heavy_imports("extract_mwe", corpus, cwd=tmp_path) == {"numba", "spacy"}
    assert list_heavy_imports("extract_mwe", corpus, cwd=tmp_path) == {"numba"}


@pytest.mark.parametrize("change", ["pairs", "weights", "precision"])
def test_kept_scores_are_not_those_of_another_run(change, tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = random_pairs(12)
    variants = [
        {
            "pairs": write_tsv(tmp_path / f"pairs{n}.tsv", pairs[n:] + pairs[:n]),
            "weights": save_random_head(f"head{n}", tiny_model, seed=n),
            "precision": ("fp32", "bf16")[n],
        }
        for n in range(2)
    ]
    changed = variants[0] | {change: variants[1][change]}
    call_job("score_pairs", **variants[0], out="first", store="used")
    call_job("score_pairs", **changed, out="second", store="used")
    call_job("score_pairs", **changed, out="fresh", store="empty")
    first, second, fresh = (
        read_tsv(tmp_path / n / "scores.tsv") for n in ("first", "second", "fresh")
    )
    assert first != second == fresh


def test_the_general_words_are_encoded_once_for_all_stores(shards_run):
    first = Hypernymy().discover(["tiger"])
    shards_run.clear()
    assert Hypernymy().discover(["tiger"]) == first
    assert sum(each.size() for each in shards_run if isinstance(each, EncodeTerms)) < 5
