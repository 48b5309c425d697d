"""Find the hypernyms of terms, and export the best as a SKOS taxonomy.

example:
  lexrel discover_hypernyms terms=examples/terms_en.txt top_k=5

keys:
  terms=FILE         one term on each line
  vocabulary=FILE    the words and phrases to choose among; the default is the model's own words
  top_k=15           hypernyms for each term
  max_pieces=6       longer entries are left out; each length costs one more pass
  stopwords=FILE     never returned; the default is the language's, and none keeps all
  accept_rank=1      the ranks that enter taxonomy.ttl; accept_score=S sets a least score
  model, precision, patterns    as for score_pairs
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.discover_hypernyms:DiscoverySettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.hypernym_summaries import discovery_summary
    from lexrel_dist.pipelines.hypernyms.discover_hypernyms import discover_hypernyms

    return discovery_summary(discover_hypernyms(settings))


if __name__ == "__main__":
    run_job("discover_hypernyms")
