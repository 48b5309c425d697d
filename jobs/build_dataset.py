"""Build a labelled set of pairs from a lexicon.

example:
  lexrel build_dataset source=wordnet input=WordNet-3.0 negatives=switched,cohyponym
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import DatasetSettings


def main(context: RunContext[DatasetSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_dataset
    from lexrel_dist.pipelines.hypernyms.build_dataset import build_dataset

    return summarise_dataset(build_dataset(context), context.out)


JOB = Job("build_dataset", __doc__, DatasetSettings, main)

if __name__ == "__main__":
    run_job(JOB)
