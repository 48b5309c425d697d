"""The benchmark of everything must cover everything, and must never reuse a wrong timing."""

import pytest

from benchmarks.everything import cases
from benchmarks.everything.calls import CALLS
from benchmarks.everything.peer_programs import Work, work_for
from benchmarks.everything.timing import RunError, time_once


def test_every_job_and_call_has_a_case(monkeypatch):
    assert cases.list_missing_cases() == []
    assert set(CALLS) >= set(cases.list_api_calls())
    monkeypatch.delitem(cases.CASES, "train_dive")
    monkeypatch.delitem(cases.CASES, "Hypernymy.score")
    assert cases.list_missing_cases() == ["train_dive", "Hypernymy.score"]


def test_only_a_finished_run_of_the_same_commands_is_reused(tmp_path):
    folder = tmp_path / "run"
    with pytest.raises(RunError, match=r"log\.txt"):
        time_once([["-c", "open('left', 'x'); exit(1)"]], folder)
    timing = time_once([["-c", "open('left', 'x')"]], folder)
    (folder / "left").unlink()
    assert time_once([["-c", "open('left', 'x')"]], folder) == timing
    assert not (folder / "left").exists()
    time_once([["-c", "open('other', 'x')"]], folder)
    assert (folder / "other").exists()


def test_a_peer_states_the_share_that_it_did():
    handled = []
    work = Work(list(range(10)), handled.extend, 2)
    assert work_for(-1, work)[0] == len(handled) / 10 == 0.4
    assert work_for(float("inf"), work) == (1, 0)
