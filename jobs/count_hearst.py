"""Count the pairs that patterns like "animals such as tigers" find in a corpus, on Spark.

example:
  lexrel count_hearst corpus=examples/corpus_en.txt out=out/hearst
  lexrel score_pairs pairs=leds scorer=spmi counts=out/hearst/hearst_counts.tsv

keys:
  corpus=PATH        a file, folder or glob: MediaWiki XML, wikiextractor, text, JSON Lines, Parquet
  examples=3         sentences kept for each pair, in hearst_examples.tsv
  corpus_format, text_field, max_words    as for clean_corpus
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.count_hearst:HearstSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.hypernyms.count_hearst import count_hearst

    return summarise_run(count_hearst(settings))


if __name__ == "__main__":
    run_job("count_hearst")
