"""Train DIVE vectors, in which a hypernym includes its hyponyms, from raw text.

example:
  lexrel train_dive corpus=enwiki/ out=out/dive
  lexrel score_pairs pairs=leds scorer=dive vectors=out/dive/vectors.txt
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.corpus import DiveSettings


def main(context: RunContext[DiveSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.train_dive import train_dive

    return summarise_run(train_dive(context))


JOB = Job("train_dive", __doc__, DiveSettings, main)

if __name__ == "__main__":
    run_job(JOB)
