"""Make an earlier nightly release the current one.

example:
  lexrel rollback config=examples/nightly.yaml
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.cli.plan import configure_from_plan
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.releases import RollbackSettings


def main(context: RunContext[RollbackSettings]) -> str:
    from lexrel_dist.pipelines.releases.rollback import rollback

    return rollback(context)


JOB = Job("rollback", __doc__, RollbackSettings, main, configure_from_plan)

if __name__ == "__main__":
    run_job(JOB)
