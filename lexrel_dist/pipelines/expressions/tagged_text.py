"""From files of raw or tagged text to tagged sentences in the store."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.files.locations import Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.corpus import reading
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text import cleaning
from lexrel_dist.text.sentence_breaks import LONGEST_SENTENCE, SentenceRules
from lexrel_dist.text.splits import Reading
from lexrel_dist.text.tagged.sentences import Sentence, Sentences, Token
from lexrel_dist.text.tagged.tagger import Tagger


@dataclass(frozen=True)
class CutIntoSentences(Task):
    """Cleans a part of documents, and cuts it into parts of raw sentences.

    A line of plain text is one sentence. Unless it must stay aligned, one that is too long or has
    several blocks is cut like a document.
    """

    name, version = "sentences", 2
    tables = {"": ["text"]}
    libraries = cleaning.LIBRARIES
    unit = "documents"

    part: Part
    language: str
    rules: SentenceRules
    is_aligned: bool

    def parameters(self) -> Mapping[str, Any]:
        return {"language": self.language, "is_aligned": self.is_aligned, **asdict(self.rules)}

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.part.sha256}

    def size(self) -> int:
        return self.part.rows

    def run(self, writer: StageWriter) -> None:
        unread = self._read_sentences(writer.dropped)
        while sentences := list(islice(unread, reading.SENTENCES_PER_PART)):
            writer.add(pa.table({"text": sentences}))

    def _read_sentences(self, dropped: Counter[str]) -> Iterator[str]:
        for document, kind in reading.read_saved_documents(self.part):
            text = cleaning.clean_document(document, kind, self.language)
            if document.strip() and not text.strip():
                dropped["documents: no words"] += 1
            is_one_line = kind == "text" and "\n" not in text.strip()
            if self.is_aligned or (is_one_line and len(text) <= LONGEST_SENTENCE):
                yield " ".join(text.split())
            else:
                yield from self.rules.split(text)


@dataclass(frozen=True)
class TagSentences(Task):
    """Gives the words of a part of raw sentences their lemmas and tags."""

    name, version = "tagged", 2
    tables = {"": Token._fields}
    libraries = ("spacy",)
    unit = "sentences"

    raw: Part
    tagger: Tagger
    rules: SentenceRules

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.tagger) | asdict(self.rules) | {"versions": self.tagger.versions()}

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.raw.sha256}

    def size(self) -> int:
        return self.raw.rows

    def run(self, writer: StageWriter) -> None:
        texts = self.raw.read()["text"].to_pylist()
        writer.add(Sentences.of(self.tagger.tag(texts, self.rules)).table)


@dataclass(frozen=True)
class TaggedText:
    """The parts of a tagged text. Its sentences are numbered from 1, through all the parts.

    ``dropped`` counts, by reason, what was left out on the way from the files.
    """

    parts: Sequence[Part]
    dropped: Counter[str] = field(default_factory=Counter)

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


def read_parts(
    files: Sequence[Location], how: Reading, runner: StageRunner, dropped: Counter[str]
) -> list[list[Part]]:
    """Return the parts of each file, and add what is left out to ``dropped``."""
    planned = reading.plan_reading(files, how)
    read = iter(runner.build("Reading", [stage for stages in planned for stage in stages]))
    by_file = []
    for stages in planned:
        splits = list(islice(read, len(stages)))
        by_file.append([part for split in splits for part in split.parts])
        for split in splits:
            dropped.update(split.dropped)
    return by_file


def tag_parts(
    parts: Sequence[Part],
    language: Language,
    runner: StageRunner,
    dropped: Counter[str],
    is_aligned: bool = False,
) -> TaggedText:
    """Cut the parts of raw documents into sentences, and tag them. Tagged parts are kept."""
    raw = [part for part in parts if part.table != reading.TAGGED]
    if not raw:
        return TaggedText(parts, dropped)
    tagger = language.require_tagger()
    cutting = [
        CutIntoSentences(part, language.code, language.sentences, is_aligned) for part in raw
    ]
    cut = runner.build("Cleaning", cutting)
    tagging = [
        TagSentences(part, tagger, language.sentences) for stored in cut for part in stored.parts
    ]
    tagged = iter(runner.build(f"Tagging {language.code}", tagging))

    # Each raw part gives way to its tagged sentences, in the order of the text.
    remaining = iter(cut)
    in_order = []
    for part in parts:
        if part.table == reading.TAGGED:
            in_order.append(part)
        else:
            in_order += [stored.parts[0] for stored in islice(tagged, len(next(remaining).parts))]
    return TaggedText(in_order, sum((Counter(stored.dropped) for stored in cut), dropped))


def tag_corpus(
    files: Sequence[Location], how: Reading, language: Language, runner: StageRunner
) -> TaggedText:
    """Read, clean and tag the files of one language."""
    dropped: Counter[str] = Counter()
    parts = [part for of_file in read_parts(files, how, runner, dropped) for part in of_file]
    return tag_parts(parts, language, runner, dropped)
