"""Count the words that occur near each other, on Spark, and filter the pairs by PMI.

example:
  lexrel count_cooccurrences corpus=examples/corpus_en.txt min_count=2 pmi_threshold=0

keys:
  corpus=PATH        a file, folder or glob: MediaWiki XML, wikiextractor, text, JSON Lines, Parquet
  window=10          words on each side, within a document
  pmi_threshold=30   keep pairs this many times commoner than chance; 15 for pt; 0 keeps all
  partitions=N       more take less memory each; the counts are the same
  min_count, stopwords, max_words and the rest    as for clean_corpus
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.corpus.count_cooccurrences:CountingSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.count_cooccurrences import count_cooccurrences

    return summarise_run(count_cooccurrences(settings))


if __name__ == "__main__":
    run_job("count_cooccurrences")
