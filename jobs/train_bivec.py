"""Train bilingual word vectors on the lemmas of a parallel text.

example:
  lexrel train_bivec source=examples/parallel.pt target=examples/parallel.en bivec.min_count=1

keys:
  source, target, language=pt, target_language=en    as for translate_mwe
  bivec.dimensions=100   bivec.window=5      bivec.min_count=5   bivec.epochs=5
  bivec.negatives=5      bivec.learning_rate=0.05                bivec.subsampling=0.001
  threads=2              more are faster, but no longer repeat a result exactly
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.expressions.train_bivec:BivecSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.expressions.train_bivec import train_bivec

    return summarise_run(train_bivec(settings))


if __name__ == "__main__":
    run_job("train_bivec")
