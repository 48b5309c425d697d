"""Samples a run with py-spy, to find how much of its CPU time goes to libraries and networks.

    python -m benchmarks.everything.floors ARGUMENT ...

Python is run with the arguments, and its stacks are written to the working folder.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.support.peers import PEERS
from benchmarks.support.processes import time_commands

PROFILER = PEERS / "bin" / "py-spy"
_STACKS = "stacks.txt"
# Importing a library, running a network, or working inside the library that does the job's core.
# The networks' code is ours, but nearly all of its time is in the products.
_FLOOR = re.compile(
    r"_find_and_load.*site-packages"
    r"|models/(layers|networks)\.py|tagged/token_vectors\.py"
    r"|site-packages/(spacy|thinc|numba|gensim|pypdfium2|docx)/"
    r"|readinto \([^;]*text/splits\.py"  # bzip2
)
_WAITING = re.compile(r"(threading|selectors|connection)\.py[^;]*$")


def measure_floor(arguments: Sequence[str], folder: Path) -> float:
    """Return the floor's share of the CPU time of a run in ``folder``."""
    time_commands([["-m", "benchmarks.everything.floors", *arguments]], folder, cwd=folder)
    return compute_share((folder / _STACKS).read_text().splitlines())


def compute_share(lines: Iterable[str]) -> float:
    """Return the floor's share of some lines, each of which has a stack and its count."""
    stacks = (line.rpartition(" ") for line in lines)
    # A worker's command has several lines, and only the last ends in a count.
    counted = ((stack, int(count)) for stack, _, count in stacks if count.isdigit())
    busy = [(stack, count) for stack, count in counted if not _WAITING.search(stack)]
    return sum(count for stack, count in busy if _FLOOR.search(stack)) / sum(n for _, n in busy)


if __name__ == "__main__":
    options = ["--format=raw", "--rate=50", "--subprocesses", "--full-filenames", "--nolineno"]
    command = [sys.executable, *sys.argv[1:]]
    # py-spy may fail as it waits for a process that has just ended, when all is written.
    subprocess.run([PROFILER, "record", *options, "-o", _STACKS, "--", *command], check=False)
    if not (Path(_STACKS).is_file() and any(Path().rglob("run.json"))):
        sys.exit("The job failed, or py-spy could not sample it.")
