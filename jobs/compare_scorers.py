"""Compare scorers on labelled sets, with intervals, controls and the analysis of Paes 2021.

example:
  lexrel compare_scorers datasets=leds,bless@coord scorers=contrast,cloze sample=500
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import ComparisonSettings


def main(context: RunContext[ComparisonSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_comparison
    from lexrel_dist.pipelines.hypernyms.compare_scorers import compare_scorers

    return summarise_comparison(compare_scorers(context), context.out)


JOB = Job("compare_scorers", __doc__, ComparisonSettings, main)

if __name__ == "__main__":
    run_job(JOB)
