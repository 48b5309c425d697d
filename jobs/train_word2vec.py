"""Train skip-gram vectors with gensim, from raw text, with the settings of Paes 2021.

example:
  lexrel train_word2vec corpus=enwiki/ out=out/word2vec
  lexrel score_pairs pairs=leds scorer=word2vec vectors=out/word2vec/vectors.txt

keys:
  corpus=PATH        a file, folder or glob: MediaWiki XML, wikiextractor, text, JSON Lines, Parquet
  dimensions=100     window=10 (on each side)     negatives=15     epochs=15
  threads=N          all cores by default; only threads=1 repeats a result exactly
  min_count, stopwords, max_words and the rest    as for clean_corpus
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.corpus.train_word2vec:Word2vecSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.train_word2vec import train_word2vec

    return summarise_run(train_word2vec(settings))


if __name__ == "__main__":
    run_job("train_word2vec")
