"""Extracting candidate expressions from a corpus, with their association measures."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated

import pyarrow as pa
from pydantic import AfterValidator, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.extraction.matching import Extent
from lexrel_dist.mwe.extraction.measures import MEASURES
from lexrel_dist.mwe.extraction.occurrences import Occurrence, first_of_each
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import pattern_set
from lexrel_dist.mwe.reports.judging_sheet import SHEET, judging_sheet
from lexrel_dist.mwe.reports.lexicon_page import EXAMPLES, entries_of, lexicon_report
from lexrel_dist.pipelines.corpus_job import Count, RunStats, TextSettings
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText, read_files, tagged
from lexrel_dist.pipelines.spark_stages import SparkStages, open_stages
from lexrel_dist.store.stages import Stage, joint_fingerprint
from lexrel_dist.tasks.extracting import Matched, match_part, measure_owned
from lexrel_dist.tasks.tagging import TextReading
from lexrel_dist.text.tagged.reading import TextFormat

log = logging.getLogger(__name__)

CANDIDATES, OCCURRENCES, REPORT = "candidates.tsv", "occurrences.tsv", "report.html"
MATCHES_PER_OWNER = 3_000_000


def _a_measure(name: str) -> str:
    if name not in ("count", *MEASURES):
        raise ValueError(f"choose one of count, {', '.join(MEASURES)}")
    return name


@dataclass(frozen=True)
class PatternSettings(TextSettings):
    patterns: str | tuple[str, ...]
    match: Extent
    min_count: Count
    report_size: PositiveInt
    judging_size: PositiveInt

    @property
    def name(self) -> str:
        """Of the first file or, if it is one of many, of its folder."""
        return self.files[0].name if len(self.files) <= 2 else self.files[0].parent.name

    @cached_property
    def source_patterns(self) -> list[Group]:
        return pattern_set(self.patterns, self.language.presets(), self.encoding)


@dataclass(frozen=True)
class ExtractionSettings(PatternSettings):
    corpus: str
    corpus_format: TextFormat
    text_field: str
    rank_by: Annotated[str, AfterValidator(_a_measure)]

    @cached_property
    def files(self) -> list[Location]:
        return self.files_in(self.corpus)


@dataclass(frozen=True)
class Extraction:
    """Candidates in alphabetical order, and their occurrences in the order of the text."""

    candidates: pa.Table
    occurrences: pa.Table
    tally: RunStats


def extract_mwe(settings: ExtractionSettings) -> RunStats:
    settings.check_out([CANDIDATES, OCCURRENCES, REPORT, SHEET])
    patterns = settings.source_patterns
    reading = TextReading(settings.corpus_format, settings.encoding, settings.text_field)
    with open_stages(settings) as stages:
        files = read_files([(file, reading) for file in settings.files], stages)
        text = tagged(files, settings.language, stages)
        found = extracted(text, patterns, settings.match, settings.min_count, stages)
    ranked = found.candidates.sort_by([(settings.rank_by, "descending")])
    shown = ranked[: settings.report_size]
    rows = first_of_each(found.occurrences, shown["expression"], EXAMPLES)
    entries = entries_of(shown, Occurrence.all_of(rows, text.sentences(rows["sentence"])))
    title = f"Expressions in {settings.name}"
    results = {
        CANDIDATES: tsv_bytes(ranked),
        OCCURRENCES: tsv_bytes(found.occurrences.drop_columns("words")),
        REPORT: lexicon_report(title, entries, len(ranked), [settings.language.code]),
        SHEET: judging_sheet(entries[: settings.judging_size]),
    }
    return settings.write("extract_mwe", results, found.tally, **matching_record(settings))


def extracted(
    text: TaggedText, patterns: Sequence[Group], extent: Extent, min_count: int, stages: SparkStages
) -> Extraction:
    if not text.parts:
        raise LexrelError("The corpus has no sentences. Check the path and corpus_format=.")
    keys = {"patterns": list(map(str, patterns)), "match": extent}
    work = [
        (
            Stage("expression_matches", 1, keys, {"part": part.sha256}),
            partial(match_part, part, patterns, extent),
        )
        for part in text.parts
    ]
    matches = stages.build("Matching", work)
    if not any(each.totals["matches"] for each in matches):
        log.warning("The patterns match nothing. Check that language= is that of the text.")
    parts = list(map(Matched, text.parts, text.firsts.tolist(), matches))
    owners = math.ceil(sum(each.totals["matches"] for each in matches) / MATCHES_PER_OWNER) or 1
    sharing = {"owners": owners, "min_count": min_count}
    inputs = {"matches": joint_fingerprint(matches)}
    work = [
        (
            Stage("candidates", 1, sharing | {"owner": owner}, inputs),
            partial(measure_owned, parts, owner, owners, min_count),
        )
        for owner in range(owners)
    ]
    measured = stages.build("Measuring", work)
    candidates, occurrences = (
        pa.concat_tables(each.read(table) for each in measured)
        for table in ("candidates", "occurrences")
    )
    return Extraction(
        candidates.sort_by("expression"),
        occurrences.sort_by([("sentence", "ascending"), ("expression", "ascending")]),
        RunStats().plus([*matches, *measured]),
    )


def matching_record(settings: PatternSettings) -> dict[str, list[str]]:
    """For ``run.json``, so that an evaluation can run the same patterns on its gold text."""
    return {"patterns_run": list(map(str, settings.source_patterns))}
