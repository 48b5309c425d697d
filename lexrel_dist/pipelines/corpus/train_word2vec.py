"""From a corpus to word2vec vectors."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.corpus.clean_corpus import Corpus, build_clean_corpus
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import Word2vecSettings
from lexrel_dist.store.parts import joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.vectors.word2vec import SkipGram
from lexrel_dist.vectors.word_vectors import FILE, WordVectors


@dataclass(frozen=True)
class TrainWord2vec(Task):
    """Trains skip-gram vectors on the cleaned corpus, on the driver."""

    name, version = "word2vec", 1
    tables = {"": ["word", "vector"]}
    libraries = ("gensim",)

    recipe: SkipGram
    corpus: Corpus
    threads: int

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.recipe) | {"repeatable": self.threads == 1}

    def inputs(self) -> Mapping[str, str]:
        return {"corpus": joint_fingerprint(self.corpus.blocks)}

    def run(self, writer: StageWriter) -> None:
        vocabulary = self.corpus.vocabulary.read().to_pydict()
        counts = dict(zip(vocabulary["word"], vocabulary["count"], strict=True))
        writer.add(self.recipe.train(self._documents, counts, self.threads).to_table())

    def _documents(self) -> Iterator[list[str]]:
        for block in self.corpus.documents():
            yield from (document.values.to_pylist() for document in block)


def train_word2vec(context: RunContext[Word2vecSettings]) -> RunStats:
    """Clean the corpus, train the vectors, and write them."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out([FILE], files)
    with open_text_runner(context, files) as runner:
        corpus = build_clean_corpus(context, files, runner)
    recipe = SkipGram(
        settings.dimensions, settings.window, settings.negatives, settings.epochs, settings.seed
    )
    threads = settings.threads or os.cpu_count() or 1
    stored = context.store.build(TrainWord2vec(recipe, corpus, threads))
    vectors = WordVectors.from_table(stored.read())
    return write_with_stats(context, {FILE: vectors.text()}, corpus.stats())
