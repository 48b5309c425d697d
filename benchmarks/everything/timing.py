"""Timing a Python process from its start to its end, with the memory of all its processes."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).resolve().parents[2]
_FEWEST_SECONDS_BETWEEN_SAMPLES = 0.1
# Measuring large processes is slow, and must take little from the run that is being timed.
_SHARE_OF_A_CORE_FOR_SAMPLES = 0.03


@dataclass(frozen=True)
class Timing:
    """The wall time of a run, and its highest sampled memory, with shared pages counted once."""

    seconds: float
    peak_bytes: int


class RunError(Exception):
    """A process ended with an error. The message names its log."""


def time_once(commands: Sequence[Sequence[str]], folder: Path) -> Timing:
    """Run Python with each list of arguments in an emptied folder, and time the last.

    If the same commands have already finished in the folder, their timing is returned instead.
    """
    record = folder / "timing.json"
    wanted = [list(arguments) for arguments in commands]
    if record.exists():
        recorded = json.loads(record.read_text())
        if recorded.pop("commands") == wanted:
            return Timing(**recorded)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    *_, timing = (_time_process(arguments, folder) for arguments in commands)
    record.write_text(json.dumps({"commands": wanted, **asdict(timing)}))
    return timing


def _time_process(arguments: Sequence[str], folder: Path) -> Timing:
    log = folder / "log.txt"
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY)}
    command = [sys.executable, *arguments]
    peak_bytes = 0
    with log.open("ab") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        while process.poll() is None:
            spent_before = time.process_time()
            peak_bytes = max(peak_bytes, _measure_memory(process.pid))
            pause = (time.process_time() - spent_before) / _SHARE_OF_A_CORE_FOR_SAMPLES
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(pause, _FEWEST_SECONDS_BETWEEN_SAMPLES))
        seconds = time.perf_counter() - start
    if process.returncode:
        raise RunError(f"failed: see {log}")
    return Timing(seconds, peak_bytes)


def _measure_memory(pid: int) -> int:
    """Return the proportional set size of a process and of all that it has started."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
