"""Middling work is shared between plain processes, which give what one gives and then end."""

import errno
import logging
import os
import re
import signal
import sys
import time

import psutil
import pytest

from lexrel_dist import Expressions, LexrelError
from lexrel_dist.engines.engine import Loader, Shard
from lexrel_dist.engines.processes import ProcessEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines import text_jobs
from tests.support.disturbances import results
from tests.support.jobs import ROOT, call_job
from tests.support.processes import family, started_job, survivors, wait_until

SIDES = {"source": ROOT / "examples/parallel.pt", "target": ROOT / "examples/parallel.en"}


class Errand:
    """In the driver it only waits, and so leaves tasks for the worker."""

    def __init__(self, driver, action):
        self._driver, self._action = driver, action

    def __call__(self, number):
        if os.getpid() == self._driver:
            time.sleep(0.05)
            return None
        if self._action == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if self._action == "refuse":
            raise LexrelError(f"Line {number} is wrong.")
        logging.getLogger("lexrel_dist.errand").warning("Line %d is odd.", number)
        return number


def list_workers():
    children = (each.as_dict(["cmdline"])["cmdline"] or [] for each in psutil.Process().children())
    return [command for command in children if "import serve" in " ".join(command)]


def run_until_the_worker_has_worked(engine, action=None):
    shards = [Shard(lambda number=number: number, 1) for number in range(4)]
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        answers = dict(engine.map(Loader(Errand, (os.getpid(), action)), shards, "Test", "tasks"))
        assert all(answer in (None, number) for number, answer in answers.items())
        if set(answers.values()) != {None}:
            return
    pytest.fail("The worker took no task.")


@pytest.mark.parametrize(
    ("action", "message"), [("refuse", r"Line \d is wrong"), ("die", "A worker was killed")]
)
def test_a_workers_fault_is_the_jobs(action, message):
    with pytest.raises(LexrelError, match=message), ProcessEngine(2, "json") as engine:
        run_until_the_worker_has_worked(engine, action)
    assert not list_workers()


def test_a_workers_warning_reaches_the_programs_log(caplog, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path, ROOT])  # A notebook may add a Path.
    with ProcessEngine(2, "json") as engine:
        run_until_the_worker_has_worked(engine)
    assert re.search(r"Line \d is odd", caplog.text)


def test_a_fault_of_storage_that_passes_is_tried_again():
    faults = [OSError(errno.EIO, "The server is away.")]

    def read(work):
        if faults:
            raise faults.pop()
        return work

    with ProcessEngine(1, "json") as engine:
        assert list(engine.map(lambda: read, [Shard(lambda: 7, 1)], "Test", "tasks")) == [(0, 7)]


class ReadyEngine(ProcessEngine):
    """The examples are so small that the driver would otherwise do every task itself."""

    def __enter__(self):
        run_until_the_worker_has_worked(self)
        assert list_workers()
        return super().__enter__()


@pytest.mark.parametrize(
    ("job", "keys"),
    [
        ("count_cooccurrences", {"corpus": ROOT / "examples/corpus_en.txt", "partitions": 2}),
        ("extract_mwe", {"corpus": ROOT / "examples/market_en.txt", "patterns": "terms"}),
        ("translate_mwe", SIDES | {"layer": 2}),
    ],
)
def test_processes_give_what_one_gives(job, keys, tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lexrel_dist.text.corpus.reading.SENTENCES_PER_PART", 5)
    monkeypatch.setattr("lexrel_dist.store.group_by._SMALLEST_SHARE", 0)
    keys = keys | {"min_count": 1} | ({"model": tiny_model} if job.endswith("mwe") else {})
    call_job(job, **keys, store="a", out="one")
    monkeypatch.setattr(text_jobs, "BYTES_PER_PROCESS", 1)
    monkeypatch.setattr(text_jobs, "count_processes", lambda: 2)
    monkeypatch.setattr(text_jobs, "ProcessEngine", ReadyEngine)
    monkeypatch.setattr(text_jobs, "LocalEngine", None)
    monkeypatch.setattr("lexrel_dist.pipelines.expressions.translation._MANY_PAIRS", 0)
    call_job(job, **keys, store="b", out="two")
    one, two = (results(tmp_path / out) for out in ("one", "two"))
    for files in (one, two):
        files.pop("judging.xlsx", None)  # It holds the time of writing.
    assert one == two != {}
    assert not list_workers()


@pytest.fixture
def engines_started(monkeypatch):
    """Let a few lines be enough for a worker, and list the engines that are made."""
    started = []

    def start(*arguments):
        started.append(ReadyEngine(*arguments))
        return started[-1]

    monkeypatch.setattr(text_jobs, "BYTES_PER_PROCESS", 1000)
    monkeypatch.setattr(text_jobs, "count_processes", lambda: 2)
    monkeypatch.setattr(text_jobs, "ProcessEngine", start)
    return started


def test_the_api_shares_a_long_text_and_never_starts_spark(engines_started, monkeypatch):
    lines = SIDES["target"].read_text().splitlines()
    monkeypatch.setattr("lexrel_dist.text.corpus.reading.SENTENCES_PER_PART", 5)
    monkeypatch.setattr(text_jobs, "SMALL_TEXT_BYTES", 2000)
    monkeypatch.setattr(text_jobs, "SparkEngine", None)
    Expressions().extract(lines[:1], min_count=1)
    assert not engines_started
    shared = Expressions().extract(lines, min_count=1)
    assert len(engines_started) == 1
    assert not list_workers()
    monkeypatch.setattr("sys.executable", "/opt/server/bin/uwsgi")
    assert Expressions().extract(lines, min_count=1) == shared
    assert len(engines_started) == 1


def test_the_api_keeps_remote_files_in_its_own_process(engines_started, s3_bucket):
    Location.parse(f"{s3_bucket}/text.txt").write_bytes(SIDES["target"].read_bytes())
    assert len(Expressions().extract(f"{s3_bucket}/text.txt", min_count=1))
    assert not engines_started


@pytest.mark.skipif(text_jobs.count_processes() < 2, reason="One core starts no worker.")
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_the_workers_end_with_their_job(sent, status, tmp_path):
    lines = (f"They made a decision about the number {n} of the list.\n" for n in range(100_000))
    (tmp_path / "text.txt").write_text("".join(lines))
    with started_job("extract_mwe", "corpus=text.txt", cwd=tmp_path) as job:
        wait_until(lambda: any(tmp_path.glob("lexrel-store/tagged/*/_manifest.json")), job)
        everyone = family(job)
        job.send_signal(sent)
        assert job.wait(120) == status
        assert len(everyone) > 1
        wait_until(lambda: not survivors(everyone), seconds=30)
    assert "Traceback" not in (tmp_path / "job.log").read_text()
