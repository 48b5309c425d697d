"""Count the pairs that patterns like "animals such as tigers" find in a corpus.

example:
  lexrel count_hearst corpus=examples/corpus_en.txt out=out/hearst
  lexrel score_pairs pairs=leds scorer=spmi counts=out/hearst/hearst_counts.tsv
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.corpus import HearstSettings


def main(context: RunContext[HearstSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.hypernyms.count_hearst import count_hearst

    return summarise_run(count_hearst(context))


JOB = Job("count_hearst", __doc__, HearstSettings, main)

if __name__ == "__main__":
    run_job(JOB)
