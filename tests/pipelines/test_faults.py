"""Real processes, clusters and disks that fail. Each test ends with an undisturbed run's output."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from lexrel_dist.files.locations import Location
from tests.support.disturbances import (
    COUNTING,
    ON_SPARK,
    completed,
    finished,
    kill_driver,
    results,
    reused,
    scoring,
    undisturbed,
    write_corpus,
)
from tests.support.jobs import ROOT, run_job
from tests.support.processes import (
    SECRET,
    family,
    free_port,
    kill,
    minio,
    started_job,
    two_ray_nodes,
    wait_until,
)
from tests.support.standalone import SPARK_HOME, standalone_spark

pytestmark = pytest.mark.faults

STORE, OUT = "s3://lexrel/store", "s3://lexrel/out"
ON_S3 = [f"store={STORE}", f"out={OUT}"]


@pytest.fixture(autouse=True)
def isolated():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run these by make test-faults."


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    arguments = scoring(folder := tmp_path_factory.mktemp("scoring"))
    expected = undisturbed("score_pairs", *arguments, cwd=folder)
    return [f"pairs={folder}/pairs.tsv", f"model={folder}/model", "device=cpu"], expected


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    write_corpus((folder := tmp_path_factory.mktemp("counting")) / "corpus")
    return undisturbed("count_cooccurrences", *COUNTING, cwd=folder)


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture
def s3(tmp_path, monkeypatch, port):
    """MinIO, which checks credentials and keeps its objects over a restart."""
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "lexrel")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
    with minio(tmp_path, port) as server:
        yield server


def assert_no_secret(*folders):
    files = [file for folder in folders for file in Location.parse(str(folder)).listing()]
    assert files
    assert not [
        str(f) for f in files if "/objects/" not in f.path and SECRET.encode() in f.read_bytes()
    ]


def test_a_killed_scoring_driver(pairs, tmp_path):
    arguments, expected = pairs
    everyone = kill_driver("score_pairs", *arguments, "+cluster=local", cwd=tmp_path, once="*")
    assert len(everyone) > 4
    manifests = [json.loads(Path(file).read_text()) for file in finished(tmp_path / "store")]
    stored = sum(file["rows"] for manifest in manifests for file in manifest["files"])
    log = completed("score_pairs", *arguments, "store=store", "out=out", cwd=tmp_path)
    done, total = reused(log, "Reusing")
    assert stored == done < total
    assert f"{total - done}/{total - done} " in log
    assert results(tmp_path / "out") == expected
    assert not list(tmp_path.glob("store/_scratch/*")), "The killed run's scratch space is removed."


def test_a_killed_dive_driver(tmp_path):
    write_corpus(tmp_path / "corpus", files=2)
    arguments = [*COUNTING[:4], "+cluster=local", "steps=2000", "checkpoint_seconds=0"]
    expected = undisturbed("train_dive", *arguments, cwd=tmp_path)
    kill_driver("train_dive", *arguments, cwd=tmp_path, once="dive_checkpoint")
    log = completed("train_dive", *arguments, "store=store", "out=out", cwd=tmp_path)
    assert re.search(r"Resuming from step [1-9]", log)
    assert "Starting Spark" not in log
    assert results(tmp_path / "out") == expected


def test_a_killed_actor_and_then_a_killed_node(pairs, s3, tmp_path, monkeypatch):
    arguments, expected = pairs
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "1")
    monkeypatch.setenv("RAY_AUTH_TOKEN", "shared-by-the-nodes")
    with (
        tempfile.TemporaryDirectory() as logs,  # Ray's sockets need a short path.
        two_ray_nodes(tmp_path, logs) as (address, second),
        started_job(
            "score_pairs", *arguments, *ON_S3, f"cluster.address={address}", cwd=tmp_path
        ) as job,
    ):
        wait_until(lambda: finished(STORE), job)
        (actor,) = [each for each in family(second) if "MapWorker" in " ".join(each.cmdline())]
        kill([actor])
        stored = len(finished(STORE))
        wait_until(lambda: len(finished(STORE)) > stored, job)
        kill(family(second))
        assert job.wait(300) == 0, (tmp_path / "job.log").read_text()
        assert_no_secret(logs, tmp_path, "s3://lexrel")
    assert "was lost" in (tmp_path / "job.log").read_text()
    assert re.findall(r"a pool of (\d) actor", (tmp_path / "job.log").read_text()) == ["2"], (
        "one pool"
    )
    assert list((tmp_path / "hub").rglob("*.safetensors")), "the nodes fetch the model from S3"
    assert results(OUT) == expected


def test_a_killed_spark_worker(counts, s3, tmp_path):
    write_corpus("s3://lexrel/corpus")
    arguments = [*COUNTING[1:], *ON_S3, "corpus=s3://lexrel/corpus", "cluster.wait_seconds=120"]
    with (
        standalone_spark(tmp_path, workers=2) as (url, workers),
        started_job(
            "count_cooccurrences", *arguments, f"cluster.spark_master={url}", cwd=tmp_path
        ) as job,
    ):
        wait_until(lambda: finished(STORE, "words"), job)
        kill(family(workers[0]))
        assert job.wait(300) == 0, (tmp_path / "job.log").read_text()
    chatter = Path(
        re.search(r"Its log is (\S+)\.", (tmp_path / "job.log").read_text())[1]
    ).read_text()
    assert "Lost executor" in chatter
    assert SECRET not in chatter
    assert_no_secret(tmp_path, "s3://lexrel")
    assert results(OUT) == counts


def test_a_spark_worker_killed_during_a_shuffle(counts, tmp_path):
    """The workers come by dynamic allocation from none, and one takes its map output with it."""
    write_corpus(tmp_path / "corpus")
    settings = ["dynamicAllocation.enabled=true", "dynamicAllocation.maxExecutors=2"]
    settings += ["executor.cores=1", f"hadoop.fs.s3a.secret.key={SECRET}"]
    arguments = [*COUNTING, "store=store", "out=out", "cluster.wait_seconds=120"]
    arguments += [f"cluster.spark_conf.spark.{each}" for each in settings]

    def last_map_output(worker):
        files = []
        for child in worker.children():
            # A worker also has short-lived children, which are no executors.
            with suppress(psutil.NoSuchProcess, KeyError):
                files += Path(child.environ()["SPARK_EXECUTOR_DIRS"]).rglob("shuffle_*.data")
        return max((file.stat().st_mtime for file in files), default=0)

    with (
        standalone_spark(tmp_path, workers=2) as (url, workers),
        started_job(
            "count_cooccurrences", *arguments, f"cluster.spark_master={url}", cwd=tmp_path
        ) as job,
    ):
        wait_until(lambda: list(tmp_path.glob("store/named_cells/*/part-*")), job)
        holder = max(workers, key=last_map_output)
        assert last_map_output(holder)
        kill(family(holder))
        assert not finished(tmp_path / "store", "named_cells")
        assert job.wait(300) == 0, (tmp_path / "job.log").read_text()
    log = re.search(r"Its log is (\S+)\.", (tmp_path / "job.log").read_text())[1]
    chatter = Path(log).read_text()
    assert "FetchFailed" in chatter
    assert SECRET not in chatter
    assert_no_secret(tmp_path)
    assert results(tmp_path / "out") == counts


def test_the_s3_server_stops_in_mid_write(counts, s3, port, tmp_path):
    write_corpus(tmp_path / "corpus")
    arguments = [*ON_SPARK, *ON_S3, "cluster.spark_conf.spark.task.maxFailures=2"]
    with started_job("count_cooccurrences", *arguments, cwd=tmp_path) as job:
        wait_until(lambda: finished(STORE, "cooccurrences"), job)
        kill([s3])
        assert job.wait(400) == 1
    log = (tmp_path / "job.log").read_text()
    assert "Traceback" not in log
    assert f"127.0.0.1:{port}" in log.splitlines()[-1]
    with minio(tmp_path, port):
        assert not results(OUT)
        log = completed("count_cooccurrences", *COUNTING, *ON_S3, cwd=tmp_path)
        assert reused(log, "Counting pairs: reusing")[0]
        assert results(OUT) == counts


def test_a_full_disk(counts, tmp_path):
    write_corpus(tmp_path / "corpus")
    (disk := tmp_path / "disk").mkdir()
    arguments = [*ON_SPARK, "store=disk/store", "out=disk/out"]
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=700k", "none", disk], check=True)
    try:
        run = run_job("count_cooccurrences", *arguments, cwd=tmp_path)
        assert run.returncode == 1
        assert re.match(r"Error: .*No space left.*Free some space", run.stderr.splitlines()[-1])
        assert not [*disk.rglob("*.partial"), *results(disk / "out")]
        subprocess.run(["mount", "-o", "remount,size=64m", disk], check=True)
        assert "reusing" in completed("count_cooccurrences", *arguments, cwd=tmp_path)
        assert results(disk / "out") == counts
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_overlapping_nights_on_minio(s3, tmp_path):
    write_corpus("s3://lexrel/corpus", files=3)
    (tmp_path / "plan.yaml").write_text(
        "out: s3://lexrel/releases\nstore: s3://lexrel/store\ntargets:\n"
        "  words: {job: clean_corpus, corpus: 's3://lexrel/corpus', min_count: 1}"
    )
    with (
        started_job("nightly", "config=plan.yaml", cwd=tmp_path, log="a.log") as first,
        started_job("nightly", "config=plan.yaml", cwd=tmp_path, log="b.log") as second,
    ):
        assert (first.wait(300), second.wait(300)) == (0, 0)
    folder = Location.parse("s3://lexrel/releases")
    names = sorted(file.parent.name for file in folder.listing() if file.name == "release.json")
    assert len(names) == 2
    assert names[1].encode() in (folder / "latest.json").read_bytes()
    assert results(folder / names[0] / "words") == results(folder / names[1] / "words")
    completed("prune", "config=plan.yaml", "keep=1", "keep_days=0", cwd=tmp_path)
    assert not (folder / names[0]).listing()
    assert "Starting Spark" not in completed(
        "clean_corpus",
        "corpus=s3://lexrel/corpus",
        "min_count=1",
        "+cluster=local",
        *ON_S3,
        cwd=tmp_path,
    )
    assert results(OUT) == results(folder / names[1] / "words")
    refused = run_job("nightly", "config=plan.yaml", cwd=tmp_path, AWS_SECRET_ACCESS_KEY="wrong")
    assert re.match("Error: .*check the bucket and the AWS credentials", refused.stderr)


def test_a_job_that_spark_submit_starts(counts, tmp_path):
    write_corpus(tmp_path / "corpus")
    keys = {
        "SPARK_HOME": str(SPARK_HOME),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    command = [
        SPARK_HOME / "bin/spark-submit",
        "--master",
        "local[2]",
        ROOT / "jobs/count_cooccurrences.py",
    ]
    command += [*COUNTING, "out=out", "+cluster=spark_operator"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | keys, check=True)
    assert results(tmp_path / "out") == counts
