"""Train the learned scorer on your own pairs or on a lexicon.

example:
  lexrel train_scorer pairs=my_labels.tsv out=out/mine
  lexrel score_pairs pairs=more.tsv weights=out/mine
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import TrainingSettings


def main(context: RunContext[TrainingSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_training
    from lexrel_dist.pipelines.hypernyms.train_scorer import train_scorer

    return summarise_training(train_scorer(context).metrics, context.out)


JOB = Job("train_scorer", __doc__, TrainingSettings, main)

if __name__ == "__main__":
    run_job(JOB)
