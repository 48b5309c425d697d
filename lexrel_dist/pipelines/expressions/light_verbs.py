"""The stage that tells how likely each match of ``light_verbs`` is to be such a construction."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.language import Language
from lexrel_dist.mwe.extraction.matching import Extent
from lexrel_dist.mwe.light_verbs.model import compute_checksum, has_model, load_model
from lexrel_dist.mwe.light_verbs.probabilities import SCORED, attach_probabilities, score_matches
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part
from lexrel_dist.store.stages import StageWriter, Task, library_version
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tagger import Tagger

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScoreLightVerbs(Task):
    """Parses the sentences of one part that match, and gives each match its probability.

    It finds the matches itself, so that its result holds whatever the rest of the corpus is.
    """

    name, version = "light_verbs", 1
    tables = {"": SCORED.names}
    libraries = ("spacy",)
    unit = "sentences"

    text: Part
    patterns: Sequence[Group]
    extent: Extent
    language: str

    def parameters(self) -> Mapping[str, Any]:
        parser = load_model(self.language).finder.parser
        return {
            "patterns": list(map(str, self.patterns)),
            "match": self.extent,
            "parser": {parser: library_version(parser)},
        }

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.text.sha256, "weights": compute_checksum(self.language)}

    def size(self) -> int:
        return self.text.rows

    def run(self, writer: StageWriter) -> None:
        sentences = Sentences(self.text.read())
        writer.add(score_matches(sentences, self.patterns, self.extent, load_model(self.language)))


def add_probabilities(
    candidates: pa.Table,
    occurrences: pa.Table,
    text: TaggedText,
    language: Language,
    runner: StageRunner,
    extent: Extent = "shortest",
) -> tuple[pa.Table, pa.Table]:
    """Add ``probability`` to the candidates and the occurrences of a run with ``match=extent``.

    It is null for what ``light_verbs`` does not match, and for all if the language has no model.
    """
    scored = [SCORED.empty_table()]
    if len(occurrences) and _can_score(language):
        patterns = load_patterns("light_verbs", language.presets(), "utf-8")
        stages = [ScoreLightVerbs(part, patterns, extent, language.code) for part in text.parts]
        for stored, first in zip(runner.build("Parsing", stages), text.firsts[:-1], strict=True):
            table = stored.read()
            scored.append(table.set_column(0, "sentence", pc.add(table["sentence"], first - 1)))
    return attach_probabilities(candidates, occurrences, pa.concat_tables(scored))


def _can_score(language: Language) -> bool:
    """Tell whether the language has weights and their parser. If it has not, say so."""
    if not has_model(language.code):
        log.info("There is no light-verb model for '%s', so probability is empty.", language.code)
        return False
    try:
        Tagger(load_model(language.code).finder.parser).versions()
    except LexrelError as error:
        # Tagged text needs no spaCy model for anything else, so the job goes on.
        log.warning("Light verbs get no probability. %s", error)
        return False
    return True
