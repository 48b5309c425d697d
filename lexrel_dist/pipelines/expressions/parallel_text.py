"""Both sides of a parallel text, tagged, and never shifted against each other."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from operator import itemgetter
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.corpus_job import TextSettings
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText, read_files, tagged
from lexrel_dist.pipelines.settings import Several
from lexrel_dist.pipelines.spark_stages import SparkStages
from lexrel_dist.tasks.tagging import LAST_FILLED, TextReading
from lexrel_dist.text.tagged.translation_units import holds_both_sides

_PATH_PART = re.compile(r"bz2|\d+|[^\W\d_]+")
_FORMAT_SUFFIXES = ("gz", "bz2", "xz", "zst", "zip", "txt", "conllu", "cupt", "tt")


@dataclass(frozen=True)
class ParallelSettings(TextSettings):
    source: Several[str]
    target: Several[str] | None
    target_language: Language
    corpus_format: Literal["auto", "text", "conllu", "treetagger"]

    @cached_property
    def file_pairs(self) -> list[tuple[Location, Location]]:
        """A file that holds both sides is paired with itself."""
        codes = self.language.code, self.target_language.code
        if codes[0] == codes[1]:
            raise LexrelError(
                f"Both sides are in '{codes[0]}'. Name their languages, as in language=pt "
                "target_language=en."
            )
        sources = self._side(self.source)
        targets = self._side(self.target) if self.target else sources
        if len(sources) != len(targets):
            raise LexrelError(
                f"source= has {len(sources)} file(s) and target= has {len(targets)}. Give each "
                "file its translation, with the same name but for the language."
            )
        pairs = []
        for (source, ours), (target, theirs) in zip(sources, targets, strict=True):
            if ours and theirs and ours != theirs:
                raise LexrelError(
                    f"{source} would be paired with {target}. Give each file its translation, with "
                    "the same name but for the language, or list both sides' files in order."
                )
            pairs.append((source, target))
        for source, target in pairs:
            if source == target and not holds_both_sides(source):
                raise LexrelError(
                    f"{source} is one side of a parallel text. Pass its translation as target=, "
                    "or pass a TMX file or a table of two columns."
                )
        return pairs

    @property
    def files(self) -> list[Location]:
        return [file for pair in self.file_pairs for file in pair]

    def _side(self, given: tuple[str, ...]) -> list[tuple[Location, list[str]]]:
        """Each file, with the parts of its path that tell it from the others of its glob."""
        neutral = {self.language.code, self.target_language.code, *_FORMAT_SUFFIXES}
        side = []
        for files in (self.files_in(each, tables=True) for each in given):
            paths = [_PATH_PART.findall(file.path.lower()) for file in files]
            paths = [[part for part in path if part not in neutral] for path in paths]
            start, end = (_shared_length([p[::way] for p in paths]) for way in (1, -1))
            names = [path[start : len(path) - end] for path in paths]
            side += sorted(zip(files, names, strict=True), key=itemgetter(1))
        return side


def _shared_length(paths: list[list[str]]) -> int:
    columns = map(set, zip(*paths, strict=False))
    return len(list(takewhile(lambda parts: len(parts) == 1, columns)))


def tagged_sides(settings: ParallelSettings, stages: SparkStages) -> tuple[TaggedText, TaggedText]:
    lines = TextReading(settings.corpus_format, settings.encoding, is_aligned=True)
    units = replace(lines, codes=(settings.language.code, settings.target_language.code))
    files = [
        (file, replace(units, side=side) if pair[0] == pair[1] else lines)
        for pair in settings.file_pairs
        for side, file in enumerate(pair)
    ]
    read = read_files(files, stages)
    for first in range(0, len(files), 2):
        ours, theirs = sizes = [sum(p.rows for p in each.parts) for each in read[first : first + 2]]
        if ours == theirs:
            continue
        longer = first + (theirs > ours)
        if read[longer].totals.get(LAST_FILLED, 0) > min(sizes):
            raise LexrelError(
                f"{files[first][0]} has {ours:,} sentences and {files[first + 1][0]} has "
                f"{theirs:,}. The sides must match line for line: leave an empty line where a "
                "sentence has no translation."
            )
        # It only ends in empty lines.
        file, reading = files[longer]
        (read[longer],) = read_files([(file, replace(reading, stop=min(sizes)))], stages)
    return (
        tagged(read[::2], settings.language, stages),
        tagged(read[1::2], settings.target_language, stages),
    )
