"""Clean a corpus on Spark: no markup, no duplicates, and only alphabetic words in lower case.

example:
  lexrel clean_corpus corpus=ptwiki-latest-pages-articles-multistream.xml.bz2 language=pt

keys:
  corpus=PATH        a file, folder or glob: MediaWiki XML, wikiextractor, text, JSON Lines, Parquet
  corpus_format=auto mediawiki, wikiextractor, jsonl, parquet or text; text_field=text
  max_words=N        stop after N words, such as 30_000_000
  min_count=10       rarer words are dropped
  stopwords=FILE     or none; the default is the language's list
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.corpus.clean_corpus:CorpusSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.clean_corpus import clean_corpus

    return summarise_run(clean_corpus(settings))


if __name__ == "__main__":
    run_job("clean_corpus")
