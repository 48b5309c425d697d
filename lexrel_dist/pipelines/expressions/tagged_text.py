"""From files of raw or tagged text to tagged sentences in the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from typing import Any, cast

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import checked_encoding
from lexrel_dist.language import Language
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.sources import FileTask, SourceFile
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text.tagged.reading import clean, read_sentences
from lexrel_dist.text.tagged.sentences import Sentence, Sentences, Token
from lexrel_dist.text.tagged.tagger import Tagger
from lexrel_dist.text.tagged.translation_units import Codes, read_units

RAW, LAST_FILLED = "raw", "last filled sentence"
# Both sides of a parallel text are cut at the same sentences, so their parts pair up.
SENTENCES_PER_PART = 2000


@dataclass(frozen=True)
class TextReading:
    """How to read a file's sentences.

    With ``codes``, the file holds both sides of a parallel text, and ``side`` is the one to read.
    With ``stop``, only so many sentences are read.
    """

    corpus_format: str
    encoding: str
    text_field: str = "text"
    is_aligned: bool = False
    codes: Codes | None = None
    side: int = 0
    stop: int | None = None

    def sentences(self, file: Location) -> Iterator[str | Sentence]:
        """Yield each sentence as raw text or, from a tagged file, as tokens."""
        if self.codes:
            return (clean(unit[self.side]) for unit in read_units(file, self.codes, self.encoding))
        return read_sentences(
            file, self.corpus_format, self.encoding, self.text_field, self.is_aligned
        )


@dataclass(frozen=True)
class CutIntoSentences(FileTask):
    """Cuts a file into parts of sentences. They go to the table ``raw`` unless they have tags."""

    name, version = "sentences", 2
    tables = {"": Token._fields, RAW: ["text"]}
    libraries = ("mwparserfromhell",)

    reading: TextReading

    def parameters(self) -> Mapping[str, Any]:
        return {**asdict(self.reading), **super().parameters()}

    def read(self, writer: StageWriter) -> None:
        unread = islice(self.reading.sentences(self.source.file), self.reading.stop)
        done = 0
        while part := list(islice(unread, SENTENCES_PER_PART)):
            for number, sentence in enumerate(part, done + 1):
                if sentence:
                    writer.totals[LAST_FILLED] = number
            done += len(part)
            if isinstance(part[0], str):
                writer.add(pa.table({"text": part}), RAW)
            else:
                writer.add(Sentences.of(cast(list[Sentence], part)).table)


@dataclass(frozen=True)
class TagSentences(Task):
    """Gives the words of a part of raw sentences their lemmas and tags."""

    name, version = "tagged", 2
    tables = {"": Token._fields}
    libraries = ("spacy",)
    unit = "sentences"

    raw: Part
    tagger: Tagger

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.tagger) | {"versions": self.tagger.versions()}

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.raw.sha256}

    def size(self) -> int:
        return self.raw.rows

    def run(self, writer: StageWriter) -> None:
        texts = self.raw.read()["text"].to_pylist()
        writer.add(Sentences.of(self.tagger.tag(texts)).table)


@dataclass(frozen=True)
class TaggedText:
    """The parts of a tagged text. Its sentences are numbered from 1, through all the parts."""

    parts: Sequence[Part]

    @cached_property
    def firsts(self) -> NDArray[np.int64]:
        """The number of each part's first sentence, and then the one past the last."""
        return np.cumsum([1, *(part.rows for part in self.parts)])

    def in_parts(self) -> Iterator[Sentences]:
        """Yield the sentences of each part."""
        return (Sentences(part.read()) for part in self.parts)

    def part_of(self, numbers: ArrayLike) -> NDArray[np.int64]:
        """Return the index of the part that has each of the sentences."""
        return np.searchsorted(self.firsts, np.asarray(numbers), "right") - 1

    def sentences(self, numbers: ArrayLike) -> dict[int, Sentence]:
        """Read some sentences by their numbers."""
        wanted = np.unique(numbers)
        parts = self.part_of(wanted)
        found: dict[int, Sentence] = {}
        for index in np.unique(parts):
            in_part = wanted[parts == index]
            sentences = Sentences(self.parts[index].read()).take(in_part - self.firsts[index])
            found.update(zip(in_part.tolist(), sentences, strict=True))
        return found


def read_files(files: Sequence[tuple[Location, TextReading]], runner: StageRunner) -> list[Stored]:
    """Cut each file into parts of sentences."""
    for _, reading in files:
        checked_encoding(reading.encoding)
    stages = [CutIntoSentences(SourceFile.identify(file), reading) for file, reading in files]
    return runner.build("Reading", stages)


def tag_text(files: Sequence[Stored], language: Language, runner: StageRunner) -> TaggedText:
    """Tag the raw parts of files that ``read_files`` has cut. The others are used as they are."""
    parts = [part for file in files for part in file.parts]
    raw = [part for part in parts if part.table == RAW]
    if not raw:
        return TaggedText(parts)
    stages = [TagSentences(part, language.require_tagger()) for part in raw]
    tagged = iter(runner.build(f"Tagging {language.code}", stages))
    return TaggedText([next(tagged).parts[0] if part.table == RAW else part for part in parts])
