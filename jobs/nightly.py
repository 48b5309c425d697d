"""Rebuild the targets that have changed, and publish them as a dated release.

example:
  lexrel nightly config=examples/nightly.yaml dry_run=true

keys, which may also stand at the top of the file:
  config=FILE        YAML with "targets:", each a job and its keys; see docs/nightly.md
  out=releases       gets a folder for each release, and latest.json
  dry_run=true       list what would run, and why
  gates.min_rows=1   gates.max_row_loss=0.1   gates.max_ap_drop=1
  force=true         publish though a gate fails, or though the same release was rolled back
  language, store, data_dir, encoding, seed, +cluster    for all the targets
"""

from typing import Any

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.jobs import checked, execute
from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.releases.nightly:NightlySettings"


def configure(request: Command) -> dict[str, Any]:
    from lexrel_dist.cli.plan import with_targets

    return with_targets(request)


def main(settings: Any) -> str:
    from lexrel_dist.pipelines.releases.nightly import nightly

    return nightly(settings, checked, execute)


if __name__ == "__main__":
    run_job("nightly")
