"""The time and the memory of new Python processes, and the record that lets a benchmark resume."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).resolve().parents[2]
_SECONDS_BETWEEN_LOOKS = 0.05
# The driver is cheap to look at. The memory of all processes takes a walk through their pages,
# which must take little from the run that is being timed.
_SHARE_OF_A_CORE_FOR_SAMPLES = 0.03


@dataclass
class Usage:
    """What a process took.

    Attributes:
        peak_bytes: The memory of it and its descendants, with each shared page counted once. It is
            sampled, so a brief peak may be missed.
        largest_process_bytes: The kernel's high-water mark for the largest of those processes.
        driver_bytes: The same for the process itself, which Spark's JVM is no part of.
        peak_disk_bytes: The most by which the use of the folder's whole disk rose.
        cpu_seconds: The CPU time of the whole machine, but for the process that measures.
    """

    seconds: float = 0
    peak_bytes: int = 0
    largest_process_bytes: int = 0
    driver_bytes: int = 0
    peak_disk_bytes: int = 0
    cpu_seconds: float = 0
    driver_cpu_seconds: float = 0


class RunError(Exception):
    """A process ended with an error. The message names its log."""


def time_job(name: str, keys: Sequence[str], folder: Path) -> Usage:
    """Time a job from an empty store. Its ``store`` and its ``out`` are in ``folder``."""
    (usage,) = time_commands([spell_job(name, keys, folder / "store", folder / "out")], folder)
    return usage


def spell_job(name: str, keys: Sequence[str], store: Path | str, out: Path | str) -> list[str]:
    """Return the arguments with which Python runs a job."""
    return ["-m", f"jobs.{name}", *keys, f"store={store}", f"out={out}"]


def time_commands(
    commands: Sequence[Sequence[str]], folder: Path, cwd: Path | None = None
) -> list[Usage]:
    """Empty the folder, and then run Python with each list of arguments in turn.

    If the same code has already finished the same commands there, their record is returned instead.
    """
    record = folder / "usage.json"
    wanted = {"commands": list(map(list, commands)), "code": compute_checksum_of_code()}
    if record.exists():
        recorded = json.loads(record.read_text())
        if wanted.items() <= recorded.items():
            return [Usage(**each) for each in recorded["usages"]]
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    usages = [measure_python(arguments, folder, cwd) for arguments in commands]
    record.write_text(json.dumps(wanted | {"usages": list(map(asdict, usages))}))
    return usages


@cache
def compute_checksum_of_code() -> str:
    """Return one checksum for the checkout's package, jobs, configuration and benchmarks."""
    checksum = hashlib.sha256()
    for name in ("benchmarks", "conf", "jobs", "lexrel_dist"):
        for file in sorted((REPOSITORY / name).rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                checksum.update(file.read_bytes())
    return checksum.hexdigest()


def measure_python(arguments: Sequence[str], folder: Path, cwd: Path | None = None) -> Usage:
    """Run Python in a new process, whose output is added to ``log.txt`` in the folder."""
    log = folder / "log.txt"
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY)}
    disk_before = shutil.disk_usage(folder).used
    cpu_before = _count_cpu_seconds_of_others()
    usage, next_sample = Usage(), 0.0
    start = time.perf_counter()
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=cwd, env=environment, stdout=output, stderr=output
        )
    driver = psutil.Process(process.pid)
    while process.poll() is None:
        usage.driver_bytes = max(usage.driver_bytes, _read_high_water_mark(driver))
        usage.driver_cpu_seconds = sum(driver.cpu_times()[:2])
        if time.perf_counter() >= next_sample:
            spent_before = time.process_time()
            _sample_memory(driver, usage)
            disk = shutil.disk_usage(folder).used - disk_before
            usage.peak_disk_bytes = max(usage.peak_disk_bytes, disk)
            pause = (time.process_time() - spent_before) / _SHARE_OF_A_CORE_FOR_SAMPLES
            next_sample = time.perf_counter() + pause
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_LOOKS)
    usage.seconds = time.perf_counter() - start
    usage.cpu_seconds = _count_cpu_seconds_of_others() - cpu_before
    usage.largest_process_bytes = max(usage.largest_process_bytes, usage.driver_bytes)
    if process.returncode:
        raise RunError(f"failed: see {log}")
    return usage


def _count_cpu_seconds_of_others() -> float:
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - time.process_time()


def _sample_memory(driver: psutil.Process, usage: Usage) -> None:
    """Raise the peaks to what the driver and all its descendants now hold."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in [driver, *driver.children(recursive=True)]:
            with suppress(psutil.Error, OSError):
                total += process.memory_full_info().pss
            mark = _read_high_water_mark(process)
            usage.largest_process_bytes = max(usage.largest_process_bytes, mark)
    usage.peak_bytes = max(usage.peak_bytes, total)


def _read_high_water_mark(process: psutil.Process) -> int:
    """Return the most memory that the process has ever held, or 0 if it has ended."""
    with suppress(OSError):
        status = Path(f"/proc/{process.pid}/status").read_text()
        if found := re.search(r"VmHWM:\s*(\d+)", status):
            return 1024 * int(found[1])
    return 0
