"""The stages that choose the sentence pairs worth aligning, and run the encoder over them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.files.columns import count_reasons
from lexrel_dist.mwe.extraction.keys import hash_sentences, mix_keys, number_keys
from lexrel_dist.mwe.extraction.matched_blocks import FIELDS_LISTED
from lexrel_dist.mwe.extraction.occurrences import unpack_occurrences
from lexrel_dist.mwe.translation.parallel_blocks import ParallelBlock
from lexrel_dist.mwe.translation.similarities import Compare
from lexrel_dist.mwe.translation.voters import SUMMARIES, choose_to_align, summarise_occurrences
from lexrel_dist.store.group_by import GroupBy
from lexrel_dist.store.parts import Part
from lexrel_dist.store.stages import ModelTask, StageWriter, Task

_MATCHES_CHOSEN_TOGETHER = 1_000_000
CHOSEN = pa.schema({"block": pa.int32(), "index": pa.int32()})


@dataclass(frozen=True)
class ChooseOccurrences(GroupBy[ParallelBlock]):
    """Tells each block which of its occurrences to align.

    An expression's choice depends on those of the rarer ones in its partition. So the partitions
    follow the text's size and never the cluster's.
    """

    name, version = "chosen_occurrences", 3
    tables = {"": CHOSEN.names}
    schema = pa.schema([*SUMMARIES, *CHOSEN])
    keys = ["expression"]
    unit = "matches"
    size_per_task = 200_000

    text: str

    def inputs(self) -> Mapping[str, str]:
        return {"text": self.text}

    def count_partitions(self, cores: int) -> int:
        return max(1, math.ceil(self.size() / _MATCHES_CHOSEN_TOGETHER))

    def map(self, source: ParallelBlock, writer: StageWriter) -> Iterator[pa.Table]:
        loaded = source.load()
        for indices, rows in loaded.pack(np.arange(len(loaded.occurrences))):
            summaries = summarise_occurrences(unpack_occurrences(rows))
            summaries = summaries.append_column("block", pa.repeat(source.source.number, len(rows)))
            yield summaries.append_column("index", pa.array(indices))

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        writer.add(rows.select(CHOSEN.names).filter(choose_to_align(rows)))


@dataclass(frozen=True)
class ListSentencePairs(Task):
    """Writes the distinct pairs of a block's chosen occurrences, in shards for the encoder.

    Shards stay within a part, so that another file in the corpus leaves most as they are.
    """

    name, version = "sentence_pairs", 1
    tables = {"pairs": ["source", "target"], "aligned": ["index", "pair"]}
    unit = "occurrences"

    block: ParallelBlock
    chosen: Part
    text: str
    shard_size: int

    def parameters(self) -> Mapping[str, Any]:
        return {"block": self.block.source.number, "shard_size": self.shard_size}

    def inputs(self) -> Mapping[str, str]:
        return {"text": self.text, "chosen": self.chosen.sha256}

    def size(self) -> int:
        return self.chosen.rows

    def run(self, writer: StageWriter) -> None:
        text, target = self.block.source.text, self.block.target
        sources, targets = text.read(FIELDS_LISTED), target.read(["form"])
        indices = self.chosen.read()["index"]
        listed = self.block.source.read_kept().list_occurrences(sources)
        numbers = listed["sentence"].take(indices).cast(pa.int64()).to_numpy()
        sides = {
            "source": (sources, numbers - text.first),
            "target": (targets, numbers - target.first),
        }
        keys = [hash_sentences(sentences, "form")[rows] for sentences, rows in sides.values()]
        pair_of, firsts = number_keys(mix_keys(*keys))
        writer.add(pa.table({"index": indices, "pair": pair_of}), "aligned")

        words = pa.list_(pa.string())
        pairs = pa.table(
            {
                name: sentences.table["form"].take(rows[firsts]).cast(words)
                for name, (sentences, rows) in sides.items()
            }
        )
        part_starts = np.cumsum([text.first, *(part.rows for part in text.parts)])
        for start, stop in pairwise(np.searchsorted(numbers[firsts], part_starts)):
            for at in range(start, stop, self.shard_size):
                writer.add(pairs[at : min(at + self.shard_size, stop)].combine_chunks(), "pairs")


@dataclass(frozen=True)
class CompareWords(ModelTask[Compare]):
    """Gives the cosines of each sentence's words with the words of its translation."""

    name, version = "alignment", 3
    tables = {"": ["cosines", "reason"]}
    unit = "sentence pairs"

    pairs: Part
    revision: str
    layer: int
    precision: str

    def parameters(self) -> Mapping[str, Any]:
        return {"layer": self.layer, "precision": self.precision}

    def inputs(self) -> Mapping[str, str]:
        return {"model": self.revision, "text": self.pairs.sha256}

    def size(self) -> int:
        return self.pairs.rows

    def run(self, model: Compare, writer: StageWriter) -> None:
        cosines = model(self.pairs.read())
        writer.add(cosines)
        writer.dropped.update(count_reasons(cosines))
