"""Make an earlier nightly release the current one.

example:
  lexrel rollback config=examples/nightly.yaml

keys:
  config=FILE        that of nightly; or its out=FOLDER
  to=NAME            a release; by default the one before the current one
"""

from typing import Any

from lexrel_dist.cli.config import Request
from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.upkeep:RollbackSettings"


def configure(request: Request) -> dict[str, Any]:
    from lexrel_dist.cli.plan import with_file

    return with_file(request, only=("out",))[0].compose()


def main(settings: Any) -> str:
    from lexrel_dist.pipelines.upkeep import rollback

    return rollback(settings)


if __name__ == "__main__":
    run_job("rollback")
