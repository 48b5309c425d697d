"""From files of raw or tagged text to tagged sentences in the store."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import checked_encoding
from lexrel_dist.language import Language
from lexrel_dist.pipelines.spark_stages import SparkStages
from lexrel_dist.store.sources import SourceFile
from lexrel_dist.store.stages import Part, Stage, Stored
from lexrel_dist.tasks.tagging import RAW, TextReading, cut_into_sentences, tag_part
from lexrel_dist.text.tagged.sentences import Sentence, Sentences


@dataclass(frozen=True)
class TaggedText:
    """Sentences are numbered from 1, through all the parts."""

    parts: Sequence[Part]

    @cached_property
    def firsts(self) -> NDArray[np.int64]:
        return np.cumsum([1, *(part.rows for part in self.parts)])

    def in_parts(self) -> Iterator[Sentences]:
        return (Sentences(part.read()) for part in self.parts)

    def part_of(self, numbers: ArrayLike) -> NDArray[np.int64]:
        return np.searchsorted(self.firsts, np.asarray(numbers), "right") - 1

    def sentences(self, numbers: ArrayLike) -> dict[int, Sentence]:
        wanted, found = np.unique(numbers), dict[int, Sentence]()
        parts = self.part_of(wanted)
        for index in np.unique(parts):
            ours = wanted[parts == index]
            sentences = Sentences(self.parts[index].read()).take(ours - self.firsts[index])
            found.update(zip(ours.tolist(), sentences, strict=True))
        return found


def read_files(files: Sequence[tuple[Location, TextReading]], stages: SparkStages) -> list[Stored]:
    work = []
    for file, reading in files:
        checked_encoding(reading.encoding)
        fill = partial(cut_into_sentences, file, reading)
        work.append(SourceFile.of(file).work("sentences", asdict(reading), fill))
    return stages.build("Reading", work)


def tagged(files: Sequence[Stored], language: Language, stages: SparkStages) -> TaggedText:
    """Only raw parts are tagged: the others are used as they are."""
    parts = [part for file in files for part in file.parts]
    if not (raw := [part for part in parts if part.table == RAW]):
        return TaggedText(parts)
    tagger = language.required_tagger()
    keys = asdict(tagger) | {"versions": tagger.versions()}
    work = [
        (Stage("tagged", 1, keys, {"part": part.sha256}), partial(tag_part, part, tagger))
        for part in raw
    ]
    done = iter(stages.build(f"Tagging {language.code}", work))
    return TaggedText([next(done).parts[0] if part.table == RAW else part for part in parts])
