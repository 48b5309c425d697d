"""Cleaning a corpus: its vocabulary, and its documents as indices into it."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.pipelines.corpus.documents import select_documents
from lexrel_dist.pipelines.corpus_job import Count, DocumentSettings, RunStats
from lexrel_dist.pipelines.spark_stages import SparkStages, open_stages
from lexrel_dist.store.stages import Draft, Stage, Stored, digest, joint_fingerprint
from lexrel_dist.tasks.selecting import count_block, encode_block
from lexrel_dist.text.encoded import choose_vocabulary, decode, sum_counts
from lexrel_dist.text.words import words_in

log = logging.getLogger(__name__)

TEXT, VOCABULARY = "cleaned.txt", "vocabulary.tsv"


@dataclass(frozen=True)
class CorpusSettings(DocumentSettings):
    min_count: Count
    stopwords: str | None


@dataclass(frozen=True)
class Corpus:
    """A cleaned corpus in the store."""

    vocabulary: Stored
    blocks: list[Stored]
    dropped: Counter[str]

    def tally(self) -> RunStats:
        documents = sum(block.totals["documents"] for block in self.blocks)
        kept = {"documents": documents, "words": self.vocabulary.totals["words"]}
        return RunStats(kept | {"distinct words": self.vocabulary.totals["entries"]}, self.dropped)

    def documents(self) -> Iterator[pa.LargeListArray]:
        """A block at a time, so that the corpus need not fit in memory."""
        words = self.vocabulary.read()["word"].combine_chunks()
        return (decode(block.read()["id"].to_numpy(), words) for block in self.blocks)


def clean_corpus(settings: CorpusSettings) -> RunStats:
    settings.check_out([TEXT, VOCABULARY])
    with open_stages(settings) as stages:
        corpus = cleaned(settings, stages)
    lines = (pc.binary_join(block, " ").to_pylist() for block in corpus.documents())
    text = ("\n".join([*block, ""]).encode() for block in lines)
    files: dict[str, Content] = {TEXT: text, VOCABULARY: tsv_bytes(corpus.vocabulary.read())}
    return settings.write("clean_corpus", files, corpus.tally())


def cleaned(settings: CorpusSettings, stages: SparkStages) -> Corpus:
    stopwords = _stop_words(settings)
    selection = select_documents(settings, stages)
    inputs = [{"block": block.fingerprint} for block in selection.blocks]
    work = [
        (Stage("word_counts", 1, {}, each), partial(count_block, block))
        for each, block in zip(inputs, selection.blocks, strict=True)
    ]
    counts = stages.build("Counting words", work)
    stage = Stage(
        "vocabulary",
        1,
        {"min_count": settings.min_count},
        {"counts": joint_fingerprint(counts), "stopwords": digest(pa.table({"w": stopwords}))},
    )
    vocabulary = stages.store.build(stage, partial(_choose, counts, stopwords, settings.min_count))
    work = [
        (
            Stage("encoded", 1, {}, each | {"vocabulary": vocabulary.fingerprint}),
            partial(encode_block, block, vocabulary),
        )
        for each, block in zip(inputs, selection.blocks, strict=True)
    ]
    blocks = stages.build("Encoding", work)
    dropped = selection.dropped + Counter(vocabulary.dropped)
    for block in blocks:
        dropped.update(block.dropped)
    return Corpus(vocabulary, blocks, dropped)


def _choose(counts: list[Stored], stopwords: list[str], min_count: int, draft: Draft) -> None:
    total = sum_counts(each.read() for each in counts)
    vocabulary, dropped = choose_vocabulary(total, stopwords, min_count)
    if not len(vocabulary):
        raise LexrelError(
            f"No word, stop words aside, occurs {min_count} time(s). Lower min_count=, or pass a "
            "larger corpus."
        )
    draft.add(vocabulary)
    draft.dropped.update(dropped)
    draft.totals.update(entries=len(vocabulary), words=pc.sum(vocabulary["count"]).as_py())


def _stop_words(settings: CorpusSettings) -> list[str]:
    """An entry such as "don't" or "new york" can match no word of the corpus."""
    entries = settings.stop_words(settings.stopwords)
    if others := sorted(entry for entry in entries if words_in(entry) != [entry]):
        fault = f"{len(others)} stop word(s) are not one alphabetic word, such as '{others[0]}'"
        if 2 * len(others) > len(entries):
            raise LexrelError(f"{settings.stopwords}: {fault}. Put one word on each line.")
        log.warning("%s, and will match nothing.", fault)
    return sorted(entries.difference(others))
