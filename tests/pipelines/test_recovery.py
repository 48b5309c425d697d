"""The faults that are quick to stage. ``make test-faults`` has the others."""

import http.client
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import fsspec
import pyarrow as pa
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.files.conditional import read_version, replace_version
from lexrel_dist.files.locations import Location
from lexrel_dist.store.stages import StageKey, StageWriter
from lexrel_dist.store.store import Store
from tests.support.disturbances import (
    COUNTING,
    ON_SPARK,
    completed,
    kill_driver,
    results,
    reused,
    write_corpus,
)
from tests.support.jobs import call_job, run_job


@pytest.fixture
def expected(tasks_run, tmp_path):
    write_corpus(tmp_path / "corpus", files=6)
    call_job("count_cooccurrences", *COUNTING, out="calm")
    tasks_run.clear()
    return results(tmp_path / "calm")


def test_a_killed_counting_driver(expected, tmp_path):
    everyone = kill_driver("count_cooccurrences", *ON_SPARK, cwd=tmp_path, once="cooccurrences")
    assert len(everyone) > 2
    log = completed("count_cooccurrences", *COUNTING, "store=store", "out=out", cwd=tmp_path)
    assert reused(log, "Counting pairs: reusing") == (1, 1)
    assert results(tmp_path / "out") == expected


@pytest.mark.parametrize("damage", ["deleted", "truncated", "overwritten"])
def test_a_damaged_part_is_noticed_and_rebuilt(damage, expected, tasks_run, tmp_path):
    part = min(tmp_path.glob("lexrel-store/named_cells/*/*.parquet"))
    size = part.stat().st_size
    part.unlink()
    if damage != "deleted":
        part.write_bytes(b"x" * (size - (damage == "truncated")))
    call_job("count_cooccurrences", *COUNTING, out="out")
    assert not tasks_run  # The sections are added up again, and nothing is counted.
    assert results(tmp_path / "out") == expected


def test_a_store_of_a_newer_format_is_refused_untouched(expected, tmp_path):
    (tmp_path / "lexrel-store/_store.json").write_text(json.dumps({"format_version": 2}))
    before = sorted(tmp_path.glob("lexrel-store/**/*"))
    with pytest.raises(LexrelError, match=r"format version 2.*Upgrade lexrel-dist"):
        call_job("count_cooccurrences", *COUNTING, "window=3")
    assert sorted(tmp_path.glob("lexrel-store/**/*")) == before


def test_passing_s3_errors_are_retried(s3_bucket, tmp_path):
    numbers, server = count(), os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")

    class Flaky(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # Uploads wait for "100 Continue".

        def forward(self):
            self.close_connection = True
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (turn := next(numbers) % 7) == 3:
                return  # The connection drops.
            if turn == 0:
                self.send_error(503)
                return
            (connection := http.client.HTTPConnection(server)).request(
                self.command, self.path, body, self.headers
            )
            answer = connection.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward  # noqa: N815

    write_corpus(f"{s3_bucket}/flaky/corpus", files=1)
    keys = {"corpus": "corpus", "store": "store", "out": "out"}
    arguments = [f"{key}={s3_bucket}/flaky/{name}" for key, name in keys.items()]
    with ThreadingHTTPServer(("127.0.0.1", 0), Flaky) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{proxy.server_port}"
        run = run_job(
            "clean_corpus",
            *arguments,
            cwd=tmp_path,
            AWS_ENDPOINT_URL=url,
            AWS_RETRY_MODE="standard",
        )
        proxy.shutdown()
    assert run.returncode == 0, run.stderr
    assert next(numbers) > 20
    assert "300 documents" in run.stdout


def test_a_listing_of_over_a_thousand_objects(s3_bucket):
    fsspec.filesystem("s3").pipe({f"{s3_bucket}/many/{n:04}.txt": b"x" for n in range(1010)})
    folder = Location.parse(f"{s3_bucket}/many")
    assert len(folder.listing()) == len(list(folder.files_inside())) == 1010


@pytest.mark.parametrize("on_s3", [False, True])
def test_only_one_of_two_conditional_writes_succeeds(on_s3, s3_bucket, tmp_path):
    file = Location.parse(f"{s3_bucket if on_s3 else tmp_path}/pointer.json")
    for first, second in ((b"a", b"b"), (b"c", b"d")):
        seen = read_version(file)
        assert replace_version(file, seen, first)
        assert not replace_version(file, seen, second)
        assert file.read_bytes() == first


def test_two_writers_of_one_stage_both_read_what_they_wrote(tmp_path):
    store, key = Store(Location.parse(str(tmp_path))), StageKey("s", 1)
    writers = [StageWriter(key, {"": ["n"]}, store.root / "s" / key.fingerprint) for _ in range(2)]
    for writer in writers:
        writer.add(pa.table({"n": [1]}))
    stored = [store.publish(writer) for writer in writers]
    assert [each.read() for each in stored] == [store.find(key).read()] * 2


def test_the_marker_of_a_folder_on_s3_is_no_file(s3_bucket):
    files = fsspec.filesystem("s3")
    for key in ("marked/", "marked/inner/", "marked/a.txt"):
        files.call_s3("put_object", Bucket="lexrel", Key=key, Body=b"")
    folder = Location.parse(f"{s3_bucket}/marked")
    assert list(folder.listing()) == list(folder.files_inside()) == [folder / "a.txt"]


@pytest.mark.parametrize(
    ("job", "argument"),
    [
        ("clean_corpus", "corpus=s3://key:hunter2@bucket/x"),
        ("clean_corpus", "corpus=https://hunter2@127.0.0.1:1/x"),
        ("clean_corpus", "corpus=https://127.0.0.1:1/x?access_token=hunter2"),
        ("nightly", "config=http://me:hunter2@127.0.0.1:1/plan.yaml"),
    ],
)
def test_credentials_in_a_url_are_refused_and_not_repeated(job, argument):
    with pytest.raises(LexrelError, match="password or a signature") as error:
        call_job(job, argument)
    assert "hunter2" not in str(error.value)
