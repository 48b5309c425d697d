"""Delete old nightly releases, and the stages that no release needs.

example:
  lexrel prune config=examples/nightly.yaml keep=7 dry_run=true
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.cli.plan import configure_from_plan
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.releases import PruneSettings


def main(context: RunContext[PruneSettings]) -> str:
    from lexrel_dist.pipelines.releases.prune import prune

    return prune(context.settings)


JOB = Job("prune", __doc__, PruneSettings, main, configure_from_plan)

if __name__ == "__main__":
    run_job(JOB)
