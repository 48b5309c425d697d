"""Finding repeated documents, and the blocks of a corpus that are left without them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.pipelines.corpus.reading import read_documents
from lexrel_dist.store.parts import Part, Stored, joint_fingerprint
from lexrel_dist.store.stages import StageKey, StageWriter, Task
from lexrel_dist.text.words import Documents


@dataclass(frozen=True)
class FindDuplicates(Task):
    """Lists the repeats among the documents whose hash falls in one partition.

    ``rows`` has the part (``shard``) and the row of each repeat, and ``words`` has how many
    words each part loses by them.
    """

    name, version = "duplicates", 1
    tables = {"rows": ["shard", "row"], "words": ["shard", "length_sum"]}
    unit = "partitions"

    tokenised: Sequence[Stored]
    partition: int
    partitions: int

    def parameters(self) -> Mapping[str, Any]:
        return {"partition": self.partition, "partitions": self.partitions}

    def inputs(self) -> Mapping[str, str]:
        return {"words": joint_fingerprint(self.tokenised)}

    def run(self, writer: StageWriter) -> None:
        tables = [self._own_documents(number) for number in range(len(self.tokenised))]
        ordered = pa.concat_tables(tables).sort_by([("high", "ascending"), ("low", "ascending")])
        high, low = ordered["high"].to_numpy(), ordered["low"].to_numpy()
        # The sort is stable, so the first of equal documents is the first in the corpus.
        repeats = ordered[1:].filter((high[1:] == high[:-1]) & (low[1:] == low[:-1]))
        writer.add(repeats.select(["shard", "row"]), "rows")
        writer.add(repeats.group_by("shard").aggregate([("length", "sum")]), "words")
        writer.dropped["documents: duplicate"] = len(repeats)
        writer.dropped["words: in a duplicate"] = pc.sum(repeats["length"]).as_py() or 0

    def _own_documents(self, number: int) -> pa.Table:
        table = self.tokenised[number].read("documents")
        is_in_partition = table["high"].to_numpy() % self.partitions == self.partition
        rows = np.flatnonzero(is_in_partition & (table["length"].to_numpy() > 0))
        table = table.take(rows).append_column("row", [rows])
        return table.append_column("shard", [np.full(len(rows), number)])


@dataclass(frozen=True)
class KeptPart:
    """A part of the corpus, its place in it, and how many of its words are kept."""

    number: int
    raw: Part
    tokenised: Stored
    words: int


@dataclass(frozen=True)
class Block:
    """Consecutive parts that make one task's work, and the corpus's lists of duplicates."""

    parts: tuple[KeptPart, ...]
    duplicates: tuple[Stored, ...]

    @property
    def words(self) -> int:
        return sum(part.words for part in self.parts)

    @property
    def fingerprint(self) -> str:
        """The duplicates depend on every part of the corpus, so they identify these parts too."""
        kept = {str(part.number): part.words for part in self.parts}
        return StageKey(
            "block", 1, kept, {"corpus": joint_fingerprint(self.duplicates)}
        ).fingerprint

    def kept_lengths(self) -> Iterator[tuple[KeptPart, NDArray[np.int64]]]:
        """Yield each part with the number of words that each of its documents keeps."""
        is_in_block = pc.field("shard").isin([part.number for part in self.parts])
        repeats = pa.concat_tables(
            each.read("rows").filter(is_in_block) for each in self.duplicates
        )
        for part in self.parts:
            lengths = part.tokenised.read("documents")["length"].to_numpy().copy()
            lengths[repeats.filter(pc.field("shard") == part.number)["row"].to_numpy()] = 0
            yield part, np.diff(np.minimum(np.cumsum(lengths), part.words), prepend=0)

    def documents(self) -> Iterator[Documents]:
        """Yield the kept documents of each part."""
        for part, lengths in self.kept_lengths():
            yield read_documents(part.tokenised).cut_to(lengths)
