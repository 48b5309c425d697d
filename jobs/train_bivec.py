"""Train bilingual word vectors on the lemmas of a parallel text.

example:
  lexrel train_bivec source=examples/parallel.pt target=examples/parallel.en bivec.min_count=1
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.expressions import BivecSettings


def main(context: RunContext[BivecSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.expressions.train_bivec import train_bivec

    return summarise_run(train_bivec(context))


JOB = Job("train_bivec", __doc__, BivecSettings, main)

if __name__ == "__main__":
    run_job(JOB)
