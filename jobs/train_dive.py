"""Train DIVE vectors, in which a hypernym includes its hyponyms, from raw text.

example:
  lexrel train_dive corpus=enwiki/ out=out/dive
  lexrel score_pairs pairs=leds scorer=dive vectors=out/dive/vectors.txt

keys:
  corpus=PATH        a file, folder or glob: MediaWiki XML, wikiextractor, text, JSON Lines, Parquet
  dimensions=100     steps=400     learning_rate=0.05    (1200 and 0.03 for pt)
  negatives=2        the weight of the negative term; 30 as published; 15 for pt
  smoothing=0.01     added to every value, since rare words end at zero
  device=auto        a GPU of this machine if it has one, or cpu
  window, pmi_threshold, min_count and the rest    as for count_cooccurrences
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.corpus.train_dive:DiveSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.train_dive import train_dive

    return summarise_run(train_dive(settings))


if __name__ == "__main__":
    run_job("train_dive")
