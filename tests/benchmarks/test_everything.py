"""The benchmark of everything must cover everything, and must never reuse a wrong timing."""

import pytest

from benchmarks.everything import cases
from benchmarks.everything.calls import CALLS
from benchmarks.everything.floors import compute_share
from benchmarks.support import processes
from benchmarks.support.processes import RunError, time_commands


def test_every_job_and_call_has_a_case(monkeypatch):
    assert cases.list_missing_cases() == []
    assert set(CALLS) >= set(cases.list_api_calls())
    monkeypatch.delitem(cases.CASES, "train_dive")
    monkeypatch.delitem(cases.CASES, "Hypernymy.score")
    assert cases.list_missing_cases() == ["train_dive", "Hypernymy.score"]


def test_only_a_finished_run_of_the_same_commands_and_code_is_reused(tmp_path, monkeypatch):
    folder = tmp_path / "run"

    def run(program):
        return time_commands([["-c", program]], folder, cwd=folder)

    with pytest.raises(RunError, match=r"log\.txt"):
        run("open('left', 'x'); exit(1)")
    usages = run("open('left', 'x')")
    (folder / "left").unlink()
    assert run("open('left', 'x')") == usages
    assert not (folder / "left").exists()
    monkeypatch.setattr(processes, "compute_checksum_of_code", lambda: "another")
    run("open('left', 'x')")
    assert (folder / "left").exists()
    run("open('other', 'x')")
    assert (folder / "other").exists()


def test_the_memory_of_a_new_process_is_measured(tmp_path):
    program = "import time; held = b'x' * 10**8; time.sleep(0.5)"
    usage = processes.measure_python(["-c", program], tmp_path)
    assert usage.seconds > 0.5
    assert 1e8 < usage.driver_bytes == usage.largest_process_bytes < 2e8
    assert usage.peak_bytes > 0


def test_the_floor_has_libraries_and_networks_but_neither_our_imports_nor_waiting():
    main, importing = "main (/x/jobs/a.py)", "_find_and_load (<frozen importlib._bootstrap>)"
    stacks = [
        "import signal, sys",
        f"{main};{importing};<module> (/v/site-packages/torch/__init__.py) 3",
        f"{main};__call__ (/x/lexrel_dist/models/layers.py);gelu (/v/site-packages/torch/f.py) 5",
        f"{main};{importing};<module> (/x/lexrel_dist/language.py) 1",
        f"{main};take (/v/site-packages/pyarrow/compute.py) 1",
        f"{main};wait (/python/threading.py) 90",
    ]
    assert compute_share(stacks) == 0.8
