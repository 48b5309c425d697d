"""Which documents are kept: the first of each set of duplicates, up to a cap on words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.store.stages import Draft, Part, Stage, Stored, joint_fingerprint
from lexrel_dist.tasks.reading import documents_of
from lexrel_dist.text.encoded import END, count_words, encode, sum_counts
from lexrel_dist.text.words import Documents, joined


@dataclass(frozen=True)
class Shard:
    """A part of the corpus, its place in it, and how many of its words are kept."""

    number: int
    raw: Part
    tokenised: Stored
    words: int


@dataclass(frozen=True)
class Block:
    """Consecutive shards that make one task's work, and the corpus's lists of duplicates."""

    shards: tuple[Shard, ...]
    duplicates: tuple[Stored, ...]

    @property
    def fingerprint(self) -> str:
        """The duplicates depend on every shard of the corpus, so they identify these too."""
        kept = {str(shard.number): shard.words for shard in self.shards}
        return Stage("block", 1, kept, {"corpus": joint_fingerprint(self.duplicates)}).fingerprint

    def kept_lengths(self) -> Iterator[tuple[Shard, NDArray[np.int64]]]:
        """How many words each document of each shard keeps."""
        is_ours = pc.field("shard").isin([shard.number for shard in self.shards])
        repeats = pa.concat_tables(each.read("rows").filter(is_ours) for each in self.duplicates)
        for shard in self.shards:
            lengths = shard.tokenised.read("documents")["length"].to_numpy().copy()
            lengths[repeats.filter(pc.field("shard") == shard.number)["row"].to_numpy()] = 0
            yield shard, np.diff(np.minimum(np.cumsum(lengths), shard.words), prepend=0)

    def documents(self) -> Iterator[Documents]:
        return (documents_of(s.tokenised).cut_to(kept) for s, kept in self.kept_lengths())


def find_duplicates(tokenised: Sequence[Stored], owner: int, owners: int, draft: Draft) -> None:
    """Among the documents whose hash this task owns."""
    tables = []
    for number, shard in enumerate(tokenised):
        table = shard.read("documents")
        is_ours = (table["high"].to_numpy() % owners == owner) & (table["length"].to_numpy() > 0)
        rows = np.flatnonzero(is_ours)
        table = table.take(rows).append_column("row", [rows])
        tables.append(table.append_column("shard", [np.full(len(rows), number)]))
    ordered = pa.concat_tables(tables).sort_by([("high", "ascending"), ("low", "ascending")])
    high, low = ordered["high"].to_numpy(), ordered["low"].to_numpy()
    # The sort is stable, so the first of equal documents is the first in the corpus.
    repeats = ordered[1:].filter((high[1:] == high[:-1]) & (low[1:] == low[:-1]))
    draft.add(repeats.select(["shard", "row"]), "rows")
    draft.add(repeats.group_by("shard").aggregate([("length", "sum")]), "words")
    draft.dropped["documents: duplicate"] = len(repeats)
    draft.dropped["words: in a duplicate"] = pc.sum(repeats["length"]).as_py() or 0


def count_block(block: Block, draft: Draft) -> None:
    draft.add(sum_counts(map(count_words, block.documents())), use_dictionary=False)


def encode_block(block: Block, vocabulary: Stored, draft: Draft) -> None:
    words = vocabulary.read()["word"]
    documents = joined(list(block.documents()))
    tokens = encode(documents, words)
    draft.add(pa.table({"id": tokens}), use_dictionary=False)
    kept = int((tokens == END).sum())
    draft.totals.update(documents=kept, words=len(tokens) - kept)
    draft.dropped["documents: only stop words and rare words"] = (
        int(np.count_nonzero(documents.lengths)) - kept
    )
