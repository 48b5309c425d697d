"""How every job's text begins: files cut into parts of documents, and those into words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.encodings import choose_encoding
from lexrel_dist.files.locations import Location
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.sources import FileTask, SourceFile, identify_files
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.store.store import Store
from lexrel_dist.text import cleaning, markup
from lexrel_dist.text.corpus.encoded import count_words
from lexrel_dist.text.corpus.places import UNIT_COLUMNS, UNITS, tabulate_units
from lexrel_dist.text.formats import UnitLog
from lexrel_dist.text.splits import SPLIT_BYTES, Reading, Split, may_be_split, split_file
from lexrel_dist.text.tagged.sentences import Sentence, Sentences, Token
from lexrel_dist.text.words import Documents, split_into_words, text_hash

# A part is the unit of all later work, however the files were split.
PART_CHARACTERS = 8 * 2**20
SENTENCES_PER_PART = 2000
DOCUMENT_COLUMNS = ["text", "format"]
TAGGED = "tagged"
TEXT_TABLES = ("", TAGGED)
DOCUMENT_LIBRARIES = ("pypdfium2", "python-docx", "markdown-it-py", "mdit-py-plugins")
FILE_READERS = 8


@dataclass(frozen=True)
class CutIntoParts(FileTask):
    """Cuts one split of a file into parts of raw documents, markup and all.

    The sentences of a tagged file go to the table ``tagged`` instead. Each part has one of
    ``units`` beside it, unless its documents are simply numbered. The total of ``documents`` leaves
    out the lines of plain text.

    An archive that cannot be split binds this stage to one core, so it does as little as it can.
    """

    name, version = "documents", 7
    tables = {"": DOCUMENT_COLUMNS, TAGGED: Token._fields, UNITS: UNIT_COLUMNS}
    libraries = ("ftfy", *markup.LIBRARIES, *DOCUMENT_LIBRARIES)

    split: Split

    def parameters(self) -> Mapping[str, Any]:
        bounds = {"start": self.split.start, "stop": self.split.stop}
        return {**asdict(self.split.reading), **bounds, **super().parameters()}

    def size(self) -> int:
        if self.split.reading.corpus_format == "parquet":  # Its splits count row groups.
            return min(self.source.size, SPLIT_BYTES)
        return (self.split.stop or self.source.size) - self.split.start

    def read(self, writer: StageWriter) -> None:
        log = UnitLog()
        for documents in group_into_parts(self.split.documents(writer.dropped, log)):
            if isinstance(documents[0][0], str):
                writer.add(tabulate_documents(documents))
                writer.totals["documents"] += 0 if documents[0][1] == "text" else len(documents)
            else:
                writer.add(Sentences.of([sentence for sentence, _ in documents]).table, TAGGED)
            if log.units:
                writer.add(tabulate_units(log.units[: len(documents)]), UNITS)
                del log.units[: len(documents)]
        writer.totals["lines"] = log.lines


@dataclass(frozen=True)
class FindSplits(FileTask):
    """Finds where a large file can be cut, so that a rerun need not look into the file."""

    name, version = "splits", 1
    tables = {"": ["start", "corpus_format"]}

    reading: Reading

    def parameters(self) -> Mapping[str, Any]:
        return {**asdict(self.reading), "split_bytes": SPLIT_BYTES, **super().parameters()}

    def read(self, writer: StageWriter) -> None:
        splits = split_file(self.source.file, self.reading, SPLIT_BYTES)
        starts = [split.start for split in splits]
        formats = [split.reading.corpus_format for split in splits]
        writer.add(pa.table({"start": starts, "corpus_format": formats}))


def plan_reading(
    files: Sequence[Location], reading: Reading, store: Store | None = None
) -> list[list[CutIntoParts]]:
    """Return, for each file, the stages that read its splits.

    A store remembers the checksums of local files, and where large files are cut.
    """

    def stages_of(source: SourceFile) -> list[CutIntoParts]:
        return [CutIntoParts(source, split) for split in _find_splits(source, reading, store)]

    with ThreadPoolExecutor(FILE_READERS) as threads:
        return list(threads.map(stages_of, identify_files(files, store)))


def _find_splits(source: SourceFile, reading: Reading, store: Store | None) -> list[Split]:
    file = source.file
    reading = replace(reading, encoding=choose_encoding(reading.encoding, file))
    if not may_be_split(file, source.size, SPLIT_BYTES):
        return [Split(file, reading)]
    if store is None:
        return split_file(file, reading, SPLIT_BYTES)
    found = store.build(FindSplits(source, reading)).read().to_pydict()
    known = replace(reading, corpus_format=found["corpus_format"][0])
    starts = found["start"]
    return [Split(file, known, start, stop) for start, stop in zip_longest(starts, starts[1:])]


@dataclass(frozen=True)
class SplitIntoWords(Task):
    """Removes the markup from a part's documents, splits them into words, and hashes each.

    ``ids`` holds the documents end to end, as indices into ``words``, which also has their
    counts. ``documents`` has each one's length, and its hash in two halves. A document that
    repeats an earlier one of the part is left without words.
    """

    name, version = "words", 5
    tables = {"documents": ["high", "low", "length"], "words": ["word", "count"], "ids": ["id"]}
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
        # A blank line of plain text only keeps its place, and is no document.
        is_blank = np.array([not text.strip() for text, _ in saved])
        writer.dropped["documents: no words"] = int(((documents.lengths == 0) & ~is_blank).sum())
        writer.dropped["tokens: not alphabetic"] = not_words

        index = pa.table({"high": hashes[:, 0], "low": hashes[:, 1], "length": documents.lengths})
        repeats = find_repeats(index, writer.dropped)
        if len(repeats):
            lengths = documents.lengths.copy()
            lengths[repeats] = 0
            documents = documents.cut_to(lengths)
            index = index.drop_columns("length").append_column("length", [lengths])
        writer.add(index, "documents", use_dictionary=False)
        writer.add(count_words(documents), "words", use_dictionary=False)
        writer.add(pa.table({"id": documents.ids}), "ids", use_dictionary=False)
        writer.totals.update(words=len(documents.ids))


def find_repeats(documents: pa.Table, dropped: Counter[str]) -> NDArray[np.int64]:
    """Return the rows that have words and the hash of an earlier row, and count them as dropped."""
    # The sort is stable, so the first of equal documents stays first.
    order = pc.sort_indices(documents, [("high", "ascending"), ("low", "ascending")]).to_numpy()
    high, low, lengths = (documents[name].to_numpy()[order] for name in ("high", "low", "length"))
    is_repeat = (high[1:] == high[:-1]) & (low[1:] == low[:-1]) & (lengths[1:] > 0)
    dropped["documents: duplicate"] += int(is_repeat.sum())
    dropped["words: in a duplicate"] += int(lengths[1:][is_repeat].sum())
    return order[1:][is_repeat].astype(np.int64)


def tabulate_documents(documents: Sequence[tuple[str, str]]) -> pa.Table:
    """Return raw documents and their formats as the table of a part."""
    texts, formats = zip(*documents, strict=True)
    return pa.table([pa.array(texts, pa.large_string()), formats], DOCUMENT_COLUMNS)


def read_saved_documents(
    part: Part, start: int = 0, stop: int | None = None
) -> list[tuple[str, str]]:
    """Return each document in these rows of a part, markup and all, with its format.

    A tagged sentence counts as a document of plain text.
    """
    table = part.read()[start:stop]
    if part.table == TAGGED:
        return as_plain_documents(Sentences(table))
    return list(zip(table["text"].to_pylist(), table["format"].to_pylist(), strict=True))


def as_plain_documents(sentences: Sentences) -> list[tuple[str, str]]:
    """Return each tagged sentence as a document of plain text, with that format."""
    return [(text, "text") for text in sentences.print_all()]


def read_documents(tokenised: Stored) -> Documents:
    """Return what ``SplitIntoWords`` stored."""
    return Documents(
        tokenised.read("words")["word"].combine_chunks(),
        tokenised.read("ids")["id"].to_numpy(),
        tokenised.read("documents")["length"].to_numpy(),
    )


def group_into_parts(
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
