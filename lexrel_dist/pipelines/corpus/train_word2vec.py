"""From a corpus to word2vec vectors."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Annotated

from pydantic import Field, PositiveInt

from lexrel_dist.pipelines.corpus.clean_corpus import Corpus, CorpusSettings, cleaned
from lexrel_dist.pipelines.corpus_job import RunStats
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.store.stages import Stage, joint_fingerprint
from lexrel_dist.vectors.word2vec import SkipGram
from lexrel_dist.vectors.word_vectors import FILE, WordVectors


@dataclass(frozen=True)
class Word2vecSettings(CorpusSettings):
    dimensions: Annotated[int, Field(ge=1, le=2000)]
    window: Annotated[int, Field(ge=1, le=1000)]
    negatives: PositiveInt
    epochs: PositiveInt
    threads: PositiveInt | None


def train_word2vec(settings: Word2vecSettings) -> RunStats:
    settings.check_out([FILE])
    with open_stages(settings) as stages:
        corpus = cleaned(settings, stages)
    recipe = SkipGram(**{key: getattr(settings, key) for key in SkipGram.__annotations__})
    threads = settings.threads or os.cpu_count() or 1
    parameters = asdict(recipe) | {"repeatable": threads == 1}
    stage = Stage("word2vec", 1, parameters, {"corpus": joint_fingerprint(corpus.blocks)})
    if (table := stages.store.load(stage)) is None:
        table = trained(recipe, corpus, threads).to_table()
        stages.store.publish(stage, table)
    files = {FILE: WordVectors.from_table(table).text()}
    return settings.write("train_word2vec", files, corpus.tally())


def trained(recipe: SkipGram, corpus: Corpus, threads: int) -> WordVectors:
    def documents() -> Iterator[list[str]]:
        return (words.values.to_pylist() for block in corpus.documents() for words in block)

    counts = dict(zip(*corpus.vocabulary.read().to_pydict().values(), strict=True))
    return recipe.train(documents, counts, threads)
