"""Make an earlier nightly release the current one.

example:
  lexrel rollback config=examples/nightly.yaml

keys:
  config=FILE        that of nightly; or its out=FOLDER
  to=NAME            a release; by default the one before the current one
"""

from typing import Any

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.releases.prune:RollbackSettings"


def configure(request: Command) -> dict[str, Any]:
    from lexrel_dist.cli.plan import with_file

    return with_file(request, only=("out",))[0].compose()


def main(settings: Any) -> str:
    from lexrel_dist.pipelines.releases.prune import rollback

    return rollback(settings)


if __name__ == "__main__":
    run_job("rollback")
