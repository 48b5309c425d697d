"""Running jobs, in this process or as a user does."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.jobs import configure, execute

ROOT = Path(__file__).parents[2]


def call_job(name, *arguments, **keys):
    """The job's summary. It uses the Ray that is already connected."""
    arguments = [*arguments, *(f"{key}={value}" for key, value in keys.items())]
    return execute(name, configure(Command.parse(name, arguments)))


def run_job(name, *arguments, cwd, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "RAY_OVERRIDE_RESOURCES"}
    return subprocess.run(
        [sys.executable, "-m", f"jobs.{name}", *arguments],
        cwd=cwd,
        env=inherited | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )


def write_tsv(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
