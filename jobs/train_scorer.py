"""Train the learned scorer on your own pairs or on a lexicon.

example:
  lexrel train_scorer pairs=my_labels.tsv out=out/mine
  lexrel score_pairs pairs=more.tsv weights=out/mine

keys:
  pairs=FILE|NAME    labelled pairs, or true pairs alone; at least 20 true ones
  source=, input=, princeton=, parts_of_speech=    a lexicon instead, as for build_dataset
  weights=FOLDER     the head to start from; the default is the shipped one, and none starts afresh
  model=, layer=     with weights=none, another encoder and the layer that gives its vectors
  exclude=test_sets  files or published sets whose pairs and hyponyms are kept out of training
  steps=N            the default follows the number of pairs
  device=auto        a GPU if there is one, or cpu
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.train_scorer:TrainingSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.hypernym_summaries import training_summary
    from lexrel_dist.pipelines.hypernyms.train_scorer import train_scorer

    trained = train_scorer(settings)
    return training_summary(trained.metrics, trained.out)


if __name__ == "__main__":
    run_job("train_scorer")
