"""Find the hypernyms of terms, and export the best as a SKOS taxonomy.

example:
  lexrel discover_hypernyms terms=examples/terms_en.txt top_k=5
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import DiscoverySettings


def main(context: RunContext[DiscoverySettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_discovery
    from lexrel_dist.pipelines.hypernyms.discover_hypernyms import discover_hypernyms

    return summarise_discovery(discover_hypernyms(context))


JOB = Job("discover_hypernyms", __doc__, DiscoverySettings, main)

if __name__ == "__main__":
    run_job(JOB)
