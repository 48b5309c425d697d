"""Build the Portuguese OntoPT set from Onto.PT, and score its test part.

example:
  lexrel score_ontopt pairs=ontopt_subset

keys, besides those of score_pairs:
  ontopt=FILE        Onto.PT as N3, Turtle or RDF/XML, zipped or not; the default is its download
  vocabulary=FILE    the corpus words that the recipe balances; the default is the paper's
  seed=0             of the samples, the negatives and the split
  pairs=FILE|NAME    score these instead of building the set
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.settings:OntoptSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.hypernym_summaries import scoring_summary
    from lexrel_dist.pipelines.hypernyms.score_ontopt import score_ontopt

    return scoring_summary(score_ontopt(settings))


if __name__ == "__main__":
    run_job("score_ontopt")
