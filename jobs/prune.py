"""Delete old nightly releases, and the stages that no release needs.

example:
  lexrel prune config=examples/nightly.yaml keep=7 dry_run=true

keys:
  config=FILE        that of nightly; or its out=FOLDER and store=FOLDER
  keep=7             the newest releases that stay; the current one always does
  keep_days=1        newer stages and failed nights stay, so that work can resume
  dry_run=true       say what would go
"""

from typing import Any

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.releases.prune:PruneSettings"


def configure(request: Command) -> dict[str, Any]:
    from lexrel_dist.cli.plan import with_file

    return with_file(request, only=("out", "store", "dry_run"))[0].compose()


def main(settings: Any) -> str:
    from lexrel_dist.pipelines.releases.prune import prune

    return prune(settings)


if __name__ == "__main__":
    run_job("prune")
