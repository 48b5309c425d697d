"""Score (hyponym, hypernym) pairs, with a trained head or a masked language model.

example:
  lexrel score_pairs pairs=examples/pairs_en.tsv out=out/demo
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import ScoringSettings


def main(context: RunContext[ScoringSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_scores
    from lexrel_dist.pipelines.hypernyms.score_pairs import score_pairs

    return summarise_scores(score_pairs(context))


JOB = Job("score_pairs", __doc__, ScoringSettings, main)

if __name__ == "__main__":
    run_job(JOB)
