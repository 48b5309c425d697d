"""Compare scorers on labelled sets, with intervals, controls and the analysis of Paes 2021.

example:
  lexrel compare_scorers datasets=leds,bless@coord scorers=contrast,cloze sample=500

keys:
  datasets=test_sets   files or published sets, with commas; test_sets is all of the language's
                       SET@switched, SET@reversed and SET@RELATION make the negatives harder
  scorers=learned,contrast,cloze,bhearst    or any other of score_pairs, with vectors=,
                       word2vec_vectors= and counts=
  sample=N             seeded rows of each set; in full, BHearst takes many hours on a CPU
  analysis=true        with bhearst: its patterns, their combination and its normaliser
  development=SET      where patterns are ranked; hypenet_train for English
  model, precision, patterns, normalise and the rest    as for score_pairs
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.compare_scorers:ComparisonSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.hypernym_summaries import comparison_summary
    from lexrel_dist.files.locations import Location
    from lexrel_dist.pipelines.hypernyms.compare_scorers import compare_scorers

    return comparison_summary(compare_scorers(settings), Location.parse(settings.out))


if __name__ == "__main__":
    run_job("compare_scorers")
