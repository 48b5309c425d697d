"""Both sides of a parallel text, tagged, and never shifted against each other."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.corpus_job import TextSettings
from lexrel_dist.pipelines.settings import Several
from lexrel_dist.pipelines.spark_stages import SparkStages
from lexrel_dist.pipelines.tagged_text import TaggedText, read_files, tagged
from lexrel_dist.tagged.translation_units import holds_both_sides
from lexrel_dist.tasks.tagging import TextReading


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
        sources = self._side(self.source, codes[0])
        targets = self._side(self.target, codes[1]) if self.target else sources
        if len(sources) != len(targets):
            raise LexrelError(
                f"source= has {len(sources)} file(s) and target= has {len(targets)}. Give each "
                "file its translation, with the same name but for the language."
            )
        pairs = list(zip(sources, targets, strict=True))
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

    def _side(self, given: tuple[str, ...], code: str) -> list[Location]:
        """Without its language's code, a name sorts to the same place on both sides."""
        language = re.compile(rf"(?<![a-z]){re.escape(code)}(?![a-z])")
        found = (self.files_in(each, tables=True) for each in given)
        return [f for some in found for f in sorted(some, key=lambda f: language.sub("", f.path))]


def tagged_sides(settings: ParallelSettings, stages: SparkStages) -> tuple[TaggedText, TaggedText]:
    lines = TextReading(settings.corpus_format, settings.encoding, is_aligned=True)
    units = replace(lines, codes=(settings.language.code, settings.target_language.code))
    files = [
        (file, replace(units, side=side) if pair[0] == pair[1] else lines)
        for pair in settings.file_pairs
        for side, file in enumerate(pair)
    ]
    read = read_files(files, stages)
    sizes = iter(sum(part.rows for part in stored.parts) for stored in read)
    for (source, target), ours, theirs in zip(settings.file_pairs, sizes, sizes, strict=True):
        if ours != theirs:
            raise LexrelError(
                f"{source} has {ours:,} sentences and {target} has {theirs:,}. The sides must "
                "match line for line: leave an empty line where a sentence has no translation."
            )
    return (
        tagged(read[::2], settings.language, stages),
        tagged(read[1::2], settings.target_language, stages),
    )
