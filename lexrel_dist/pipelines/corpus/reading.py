"""The first two stages of a corpus: from files to parts of raw documents, and on to words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.sources import FileTask
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text.markup import strip_markup
from lexrel_dist.text.splits import SPLIT_BYTES, Split
from lexrel_dist.text.words import Documents, split_into_words, text_hash

# A part is the unit of all later work, however the files were split.
PART_CHARACTERS = 8 * 2**20


@dataclass(frozen=True)
class CutIntoParts(FileTask):
    """Cuts one split of a file into parts of raw documents, markup and all.

    An archive that cannot be split binds this stage to one core, so it does as little as it can.
    """

    name, version = "documents", 2
    tables = {"": ["text", "format"]}

    split: Split

    def parameters(self) -> Mapping[str, Any]:
        bounds = {"start": self.split.start, "stop": self.split.stop}
        return {**asdict(self.split.reading), **bounds, **super().parameters()}

    def size(self) -> int:
        if self.split.reading.corpus_format == "parquet":  # Its splits count row groups.
            return min(self.source.size, SPLIT_BYTES)
        return (self.split.stop or self.source.size) - self.split.start

    def read(self, writer: StageWriter) -> None:
        for documents in _group_into_parts(self.split.documents(writer.dropped)):
            texts, formats = zip(*documents, strict=True)
            writer.add(pa.table({"text": pa.array(texts, pa.large_string()), "format": formats}))


@dataclass(frozen=True)
class SplitIntoWords(Task):
    """Removes the markup from a part's documents, splits them into words, and hashes each.

    ``ids`` holds the documents end to end, as indices into ``words``. ``documents`` has each
    one's length, and its hash in two halves.
    """

    name, version = "words", 1
    tables = {"documents": ["high", "low", "length"], "words": ["word"], "ids": ["id"]}
    libraries = ("mwparserfromhell",)
    unit = "documents"

    part: Part

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.part.sha256}

    def size(self) -> int:
        return self.part.rows

    def run(self, writer: StageWriter) -> None:
        texts = read_running_texts(self.part)
        documents, not_words = split_into_words(texts)
        hashes = np.frombuffer(b"".join(map(text_hash, texts)), np.uint64).reshape(-1, 2)
        index = {"high": hashes[:, 0], "low": hashes[:, 1], "length": documents.lengths}
        writer.add(pa.table(index), "documents")
        writer.add(pa.table({"word": documents.words}), "words", use_dictionary=False)
        writer.add(pa.table({"id": documents.ids}), "ids", use_dictionary=False)
        writer.totals.update(words=len(documents.ids))
        writer.dropped["tokens: not alphabetic"] = not_words
        writer.dropped["documents: no words"] = int((documents.lengths == 0).sum())


def read_running_texts(part: Part) -> list[str]:
    """Return the documents of a part of ``CutIntoParts``, without their markup."""
    return [strip_markup(row["text"], row["format"]) for row in part.read().to_pylist()]


def read_documents(tokenised: Stored) -> Documents:
    """Return what ``SplitIntoWords`` stored."""
    return Documents(
        tokenised.read("words")["word"].combine_chunks(),
        tokenised.read("ids")["id"].to_numpy(),
        tokenised.read("documents")["length"].to_numpy(),
    )


def _group_into_parts(documents: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    part, characters = [], 0
    for text, its_format in documents:
        part.append((text, its_format))
        characters += len(text)
        if characters >= PART_CHARACTERS:
            yield part
            part, characters = [], 0
    if part:
        yield part
