"""Build the Portuguese OntoPT set from Onto.PT, and score its test part.

example:
  lexrel score_ontopt pairs=ontopt_subset
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import OntoptSettings


def main(context: RunContext[OntoptSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_scores
    from lexrel_dist.pipelines.hypernyms.score_ontopt import score_ontopt

    return summarise_scores(score_ontopt(context))


JOB = Job("score_ontopt", __doc__, OntoptSettings, main)

if __name__ == "__main__":
    run_job(JOB)
