"""What release 0.2.0 stored still opens.

The archive is a folder in which that release ran ``nightly config=plan.yaml``: the inputs, a tiny
model, the store and one release.
"""

import json
import shutil
from pathlib import Path

import pytest

from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.pairs import read_pairs
from lexrel_dist.releases.repository import ReleaseRepository
from lexrel_dist.store.store import open_store
from tests.support.disturbances import results
from tests.support.jobs import call_job, write_tsv


@pytest.fixture
def release(shards_run, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("written_by_0.2.0.zip"), tmp_path)
    name = json.loads((tmp_path / "releases/latest.json").read_text())["release"]
    return tmp_path / "releases" / name


def test_every_stage_of_the_store_is_read_whole(release, tmp_path):
    store = open_store(Location.parse("store"))
    manifests = list(tmp_path.glob("store/*/*/_manifest.json"))
    names = {manifest.parents[1].name for manifest in manifests}
    stages = [stage for name in names for stage in store.list_stages(name)]
    assert len(stages) == len(manifests) > 10
    for key, stored in stages:
        assert store.find(key) == stored
        assert all(len(part.read()) == part.rows for part in stored.parts)


def test_stored_answers_are_reused_and_an_old_out_is_rerun_into(release, shards_run):
    before = read_pairs(Location.parse(f"{release}/scores/scores.parquet"))
    keys = {"model": "model", "scorer": "cloze", "store": "store", "device": "cpu"}
    keys["precision"] = "fp32"
    call_job("score_pairs", pairs="pairs.tsv", **keys, out=release / "scores")
    assert not shards_run
    assert read_pairs(Location.parse(f"{release}/scores/scores.parquet")) == before


def test_old_tags_are_not_served(release, tasks_run):
    call_job("extract_mwe", corpus="corpus.txt", store="store")
    assert tasks_run["Tagging en"] == 1


def test_old_tables_are_read(release, tmp_path):
    scores = read_pairs(Location.parse(f"{release}/scores/scores.tsv"))
    assert scores["note"].to_pylist() == ['"stray', "=1+1", 'said "so"']
    keys = {"pairs": "pairs.tsv", "scorer": "count", "counts": release / "counts"}
    assert "tiger → animal" in call_job("score_pairs", **keys)
    write_tsv(tmp_path / "gold.tsv", [["make decision"]])
    call_job("evaluate_mwe", result=release / "verbs", gold="gold.tsv", out="evaluation")
    assert "100" in (tmp_path / "evaluation/metrics.json").read_text()


def test_the_series_of_releases_goes_on(release):
    before = results(release / "verbs")
    assert "Built: words, counts, verbs, scores" in call_job("nightly", config="plan.yaml")
    repository = ReleaseRepository(Location.parse("releases"))
    latest = repository.current().pointer.release
    assert repository.release(latest).previous == release.name
    for target in ("words", "counts"):  # No old stage of these has been read as a new one.
        assert results(release.parent / latest / target) == results(release / target)
    call_job("rollback", config="plan.yaml")
    call_job("prune", config="plan.yaml", keep=1, keep_days=0)
    assert repository.current().pointer.release == release.name
    assert results(release / "verbs") == before
