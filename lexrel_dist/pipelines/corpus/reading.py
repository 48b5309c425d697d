"""How every job's text begins: files cut into parts of documents, and those into words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.sources import FileTask, SourceFile
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text import cleaning
from lexrel_dist.text.splits import SPLIT_BYTES, Reading, Split, split_file
from lexrel_dist.text.tagged.sentences import Sentence, Sentences, Token
from lexrel_dist.text.words import Documents, split_into_words, text_hash

# A part is the unit of all later work, however the files were split.
PART_CHARACTERS = 8 * 2**20
SENTENCES_PER_PART = 2000
DOCUMENT_COLUMNS = ["text", "format"]
TAGGED = "tagged"
_FILE_READERS = 8


@dataclass(frozen=True)
class CutIntoParts(FileTask):
    """Cuts one split of a file into parts of raw documents, markup and all.

    The sentences of a tagged file go to the table ``tagged`` instead.

    An archive that cannot be split binds this stage to one core, so it does as little as it can.
    """

    name, version = "documents", 2
    tables = {"": DOCUMENT_COLUMNS, TAGGED: Token._fields}
    libraries = ("ftfy",)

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
            contents, formats = zip(*documents, strict=True)
            if isinstance(contents[0], str):
                writer.add(
                    pa.table([pa.array(contents, pa.large_string()), formats], DOCUMENT_COLUMNS)
                )
            else:
                writer.add(Sentences.of(contents).table, TAGGED)


def plan_reading(files: Sequence[Location], reading: Reading) -> list[list[CutIntoParts]]:
    """Return, for each file, the stages that read its splits."""

    def stages_of(file: Location) -> list[CutIntoParts]:
        source = SourceFile.identify(file)
        return [CutIntoParts(source, split) for split in split_file(file, reading)]

    with ThreadPoolExecutor(_FILE_READERS) as threads:
        return list(threads.map(stages_of, files))


@dataclass(frozen=True)
class SplitIntoWords(Task):
    """Removes the markup from a part's documents, splits them into words, and hashes each.

    ``ids`` holds the documents end to end, as indices into ``words``. ``documents`` has each
    one's length, and its hash in two halves.
    """

    name, version = "words", 2
    tables = {"documents": ["high", "low", "length"], "words": ["word"], "ids": ["id"]}
    libraries = cleaning.LIBRARIES
    unit = "documents"

    part: Part
    language: str

    def parameters(self) -> Mapping[str, Any]:
        return {"language": self.language}

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.part.sha256}

    def size(self) -> int:
        return self.part.rows

    def run(self, writer: StageWriter) -> None:
        saved = read_saved_documents(self.part)
        texts = [cleaning.clean_document(text, kind, self.language) for text, kind in saved]
        documents, not_words = split_into_words(texts)
        hashes = np.frombuffer(b"".join(map(text_hash, texts)), np.uint64).reshape(-1, 2)
        index = {"high": hashes[:, 0], "low": hashes[:, 1], "length": documents.lengths}
        writer.add(pa.table(index), "documents")
        writer.add(pa.table({"word": documents.words}), "words", use_dictionary=False)
        writer.add(pa.table({"id": documents.ids}), "ids", use_dictionary=False)
        writer.totals.update(words=len(documents.ids))
        writer.dropped["tokens: not alphabetic"] = not_words
        # A blank line of plain text only keeps its place, and is no document.
        is_blank = np.array([not text.strip() for text, _ in saved])
        writer.dropped["documents: no words"] = int(((documents.lengths == 0) & ~is_blank).sum())


def read_saved_documents(part: Part) -> list[tuple[str, str]]:
    """Return each document of a part, markup and all, with its format.

    A tagged sentence counts as a document of plain text.
    """
    table = part.read()
    if part.table == TAGGED:
        return [(text, "text") for text in Sentences(table).print_all()]
    return list(zip(table["text"].to_pylist(), table["format"].to_pylist(), strict=True))


def read_documents(tokenised: Stored) -> Documents:
    """Return what ``SplitIntoWords`` stored."""
    return Documents(
        tokenised.read("words")["word"].combine_chunks(),
        tokenised.read("ids")["id"].to_numpy(),
        tokenised.read("documents")["length"].to_numpy(),
    )


def _group_into_parts(
    documents: Iterable[tuple[str | Sentence, str]],
) -> Iterator[list[tuple[Any, str]]]:
    """Group documents by their length, and tagged sentences by their number."""
    part, size = [], 0
    for content, its_format in documents:
        is_text = isinstance(content, str)
        part.append((content, its_format))
        size += len(content) if is_text else 1
        if size >= (PART_CHARACTERS if is_text else SENTENCES_PER_PART):
            yield part
            part, size = [], 0
    if part:
        yield part
