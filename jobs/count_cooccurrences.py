"""Count the words that occur near each other, and filter the pairs by PMI.

example:
  lexrel count_cooccurrences corpus=examples/corpus_en.txt min_count=2 pmi_threshold=0
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.corpus import CountingSettings


def main(context: RunContext[CountingSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.count_cooccurrences import count_cooccurrences

    return summarise_run(count_cooccurrences(context))


JOB = Job("count_cooccurrences", __doc__, CountingSettings, main)

if __name__ == "__main__":
    run_job(JOB)
