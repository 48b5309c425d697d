"""Rebuild the targets that have changed, and publish them as a dated release.

example:
  lexrel nightly config=examples/nightly.yaml dry_run=true
"""

from functools import partial

from jobs.catalogue import BUILDING_JOBS
from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.cli.plan import configure_nightly
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.releases import NightlySettings


def main(context: RunContext[NightlySettings]) -> str:
    from lexrel_dist.pipelines.releases.nightly import nightly

    return nightly(context, BUILDING_JOBS)


JOB = Job("nightly", __doc__, NightlySettings, main, partial(configure_nightly, BUILDING_JOBS))

if __name__ == "__main__":
    run_job(JOB)
