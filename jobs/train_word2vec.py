"""Train skip-gram vectors with gensim, from raw text, with the settings of Paes 2021.

example:
  lexrel train_word2vec corpus=enwiki/ out=out/word2vec
  lexrel score_pairs pairs=leds scorer=word2vec vectors=out/word2vec/vectors.txt
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.corpus import Word2vecSettings


def main(context: RunContext[Word2vecSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.train_word2vec import train_word2vec

    return summarise_run(train_word2vec(context))


JOB = Job("train_word2vec", __doc__, Word2vecSettings, main)

if __name__ == "__main__":
    run_job(JOB)
