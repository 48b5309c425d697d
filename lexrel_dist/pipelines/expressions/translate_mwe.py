"""From a parallel text to a ranked bilingual lexicon of expressions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import pattern_set
from lexrel_dist.mwe.reports.judging_sheet import SHEET, judging_sheet
from lexrel_dist.mwe.reports.lexicon_page import entries_of, lexicon_report
from lexrel_dist.mwe.reports.tbx import tbx_bytes
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.mwe.translation.contextual import Aligner, usual_choices
from lexrel_dist.mwe.translation.idiomaticity import with_bilingual_ranking
from lexrel_dist.mwe.translation.lexicon import Translation, by_share, lexicon_table
from lexrel_dist.mwe.translation.neighbours import translate_by_neighbours
from lexrel_dist.mwe.translation.pairing import pair_candidates
from lexrel_dist.pipelines.corpus_job import RunStats
from lexrel_dist.pipelines.expressions.aligning import similarities_of
from lexrel_dist.pipelines.expressions.extract_mwe import (
    CANDIDATES,
    OCCURRENCES,
    REPORT,
    Extraction,
    PatternSettings,
    extracted,
    matching_record,
)
from lexrel_dist.pipelines.expressions.parallel_text import tagged_sides
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.expressions.train_bivec import BivecSettings, trained_space, vector_files
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.vectors.word_vectors import read_vectors

LEXICON, TBX = "lexicon.tsv", "lexicon.tbx"


@dataclass(frozen=True)
class TranslationSettings(PatternSettings, BivecSettings, ModelSettings):
    method: Literal["contextual", "pairing", "neighbours"]
    layer: PositiveInt | None
    min_similarity: Annotated[float, Field(ge=0, le=1)] | None
    target_patterns: str | tuple[str, ...] | None
    neighbours: PositiveInt
    source_vectors: str | None
    target_vectors: str | None


@dataclass(frozen=True)
class _Work:
    """What a method starts from. Only pairing has the target side's own candidates."""

    settings: TranslationSettings
    source: TaggedText
    target: TaggedText
    instances: list[Occurrence]
    their_candidates: Extraction | None
    given_space: BilingualSpace | None


@dataclass(frozen=True)
class _Translated:
    """Each occurrence, each pair best first, and what the method adds to the results."""

    instances: list[Occurrence]
    best_first: list[Translation]
    files: dict[str, Content] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)
    spare_examples: list[Occurrence] = field(default_factory=list)


def translate_mwe(settings: TranslationSettings) -> tuple[RunStats, pa.Table]:
    """The account of the run, and the lexicon."""
    settings.check_out([LEXICON, TBX, CANDIDATES, OCCURRENCES, REPORT, SHEET])
    ours, theirs, space = settings.source_patterns, _their_patterns(settings), _space(settings)
    with open_stages(settings) as stages:
        source, target = tagged_sides(settings, stages)
        found = extracted(source, ours, settings.match, settings.min_count, stages)
        other = extracted(target, theirs, settings.match, 1, stages) if theirs else None
    numbers = found.occurrences["sentence"]
    sides = source.sentences(numbers), target.sentences(numbers)
    work = _Work(
        settings, source, target, Occurrence.all_of(found.occurrences, *sides), other, space
    )
    return _write(_METHODS[settings.method](work), found, settings)


def _contextual(work: _Work) -> _Translated:
    settings = work.settings
    layer, least = usual_choices(settings.masked_model)
    layer = settings.layer or layer
    least = least if settings.min_similarity is None else settings.min_similarity
    cosines, model = similarities_of(work.instances, work.source, layer, settings)
    aligner = Aligner(least, settings.target_language.particles)
    instances = aligner.translate(work.instances, cosines)
    record = model | {"layer": layer, "min_similarity": least}
    return _Translated(instances, by_share(instances), record=record)


def _neighbours(work: _Work) -> _Translated:
    (space, files), settings = _vectors(work), work.settings
    particles = settings.target_language.particles
    instances = translate_by_neighbours(work.instances, space, settings.neighbours, particles)
    return _Translated(instances, by_share(instances), files)


def _pairing(work: _Work) -> _Translated:
    assert work.their_candidates
    (space, files), theirs = _vectors(work), work.their_candidates
    lines = {each.number: each.target for each in work.instances}
    beside = theirs.occurrences.filter(pc.field("sentence").isin(pa.array(lines, pa.int64())))
    t_scores = dict(
        zip(*theirs.candidates.select(["expression", "t"]).to_pydict().values(), strict=True)
    )
    targets = Occurrence.all_of(beside, lines)
    instances, pairs, examples = pair_candidates(work.instances, targets, t_scores, space)
    return _Translated(instances, pairs, files, spare_examples=examples)


_METHODS: dict[str, Callable[[_Work], _Translated]] = {
    "contextual": _contextual,
    "neighbours": _neighbours,
    "pairing": _pairing,
}


def _vectors(work: _Work) -> tuple[BilingualSpace, dict[str, Content]]:
    if work.given_space:
        return work.given_space, {}
    space = trained_space(work.source, work.target, work.settings)
    return space, vector_files(space)


def _space(settings: TranslationSettings) -> BilingualSpace | None:
    ours, theirs = settings.source_vectors, settings.target_vectors
    if not (ours or theirs):
        return None
    if not (ours and theirs) or settings.method == "contextual":
        raise LexrelError(
            "Pass both source_vectors= and target_vectors=, with method=pairing or "
            "method=neighbours. The contextual method reads no vectors."
        )
    return BilingualSpace(
        read_vectors(Location.parse(ours).or_inside("source_vectors.txt")),
        read_vectors(Location.parse(theirs).or_inside("target_vectors.txt")),
    )


def _their_patterns(settings: TranslationSettings) -> list[Group]:
    """By default the paper's, which take any verb; for other kinds, the preset of the same name."""
    if settings.method != "pairing":
        return []
    presets, ours = settings.target_language.presets(), settings.patterns
    is_verbal = ours == "light_verbs" or not (ours in presets or str(ours).endswith("grams"))
    same = "paper" if is_verbal else ours
    return pattern_set(settings.target_patterns or same, presets, settings.encoding)


def _write(
    result: _Translated, found: Extraction, settings: TranslationSettings
) -> tuple[RunStats, pa.Table]:
    instances, codes = result.instances, [settings.language.code, settings.target_language.code]
    ranked = with_bilingual_ranking(found.candidates, instances)
    lexicon = lexicon_table(result.best_first, ranked["expression"].to_pylist())
    entries = entries_of(ranked[: settings.report_size], instances, lexicon, result.spare_examples)
    title = f"Expressions in {settings.name}, {' → '.join(codes)}"
    files = {
        LEXICON: tsv_bytes(lexicon),
        TBX: tbx_bytes(lexicon, codes),
        CANDIDATES: tsv_bytes(ranked),
        OCCURRENCES: tsv_bytes(_with_targets(found.occurrences, instances)),
        REPORT: lexicon_report(title, entries, len(ranked), codes, settings.method),
        SHEET: judging_sheet(entries[: settings.judging_size]),
        **result.files,
    }
    silent = sum(not each.translated_by for each in instances)
    counts = {"occurrences with no translation": silent, "translations": len(lexicon)}
    tally = replace(found.tally, kept=found.tally.kept | counts)
    particles = settings.target_language.particles
    record = matching_record(settings) | result.record
    record["particles"] = [*particles.always, *particles.sometimes]
    return settings.write("translate_mwe", files, tally, **record), lexicon


def _with_targets(occurrences: pa.Table, instances: list[Occurrence]) -> pa.Table:
    tokens = [[each.target[at] for at in sorted(each.translated_by)] for each in instances]
    words, places = (
        pa.array([" ".join(str(getattr(t, key)) for t in some) for some in tokens], pa.string())
        for key in ("form", "place")
    )
    return (
        occurrences.drop_columns("words")
        .add_column(3, "target_words", words)
        .append_column("target_positions", places)
    )
