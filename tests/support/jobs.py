"""Running jobs, in this process or as a user does."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from jobs.catalogue import JOBS

ROOT = Path(__file__).parents[2]


def settings_of(name, *arguments, **keys):
    return JOBS[name].settings_from(
        [*arguments, *(f"{key}={value}" for key, value in keys.items())]
    )


def call_job(name, *arguments, **keys):
    """Return the job's summary. It uses any Ray or Spark that is already connected."""
    summary, _ = JOBS[name].run(settings_of(name, *arguments, **keys))
    return summary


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
        return list(csv.DictReader(file, delimiter="\t"))
