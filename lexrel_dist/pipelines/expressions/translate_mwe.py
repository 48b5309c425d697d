"""From a parallel text to a ranked bilingual lexicon of expressions."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.keys import keys_of, report_idle_keys
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.mwe.decisions.applying import apply_decisions
from lexrel_dist.mwe.decisions.reading import Statement
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.mwe.reports.result_files import BILINGUAL_FILES, render_result_files
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.mwe.translation.contextual import Aligner, choose_alignment_defaults
from lexrel_dist.mwe.translation.lexicon import (
    WEAK_CONFIDENCE,
    Translation,
    rank_by_share,
    rank_by_votes,
)
from lexrel_dist.mwe.translation.neighbours import translate_by_neighbours
from lexrel_dist.mwe.translation.pairing import pair_candidates
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.empty_results import suspect_language
from lexrel_dist.pipelines.expressions.aligning import compare_words
from lexrel_dist.pipelines.expressions.extraction import (
    Extraction,
    extract_candidates,
)
from lexrel_dist.pipelines.expressions.extractor import Extractor
from lexrel_dist.pipelines.expressions.parallel_text import files_of, pair_files, tag_sides
from lexrel_dist.pipelines.expressions.review_files import name_of_text, read_given_decisions
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.expressions.train_bivec import VECTOR_FILES, train_space, vector_files
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.expressions import TranslationSettings
from lexrel_dist.vectors.word_vectors import read_vectors

log = logging.getLogger(__name__)


_BIVEC_KEYS = [name for name in keys_of(TranslationSettings) if name.startswith("bivec.")]
_TRAINING_KEYS = [*_BIVEC_KEYS, "threads"]
_VECTOR_KEYS = ["source_vectors", "target_vectors"]
_ENCODER_KEYS = ["model", "layer", "min_similarity", "device", "precision", "batch_tokens"]
_IDLE_KEYS = {
    "contextual": [*_TRAINING_KEYS, *_VECTOR_KEYS, "neighbours", "target_patterns"],
    "neighbours": [*_ENCODER_KEYS, "target_patterns"],
    "pairing": [*_ENCODER_KEYS, "neighbours"],
}


@dataclass(frozen=True)
class _Work:
    """What a method starts from. Only pairing has the target side's own candidates."""

    context: RunContext[TranslationSettings]
    source: TaggedText
    target: TaggedText
    occurrences: list[Occurrence]
    target_candidates: Extraction | None
    given_space: BilingualSpace | None


@dataclass(frozen=True)
class _Translated:
    """Each occurrence, each pair best first, and what the method adds to the results."""

    occurrences: list[Occurrence]
    best_first: list[Translation]
    files: dict[str, Content] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)
    spare_examples: list[Occurrence] = field(default_factory=list)


def translate_mwe(context: RunContext[TranslationSettings]) -> tuple[RunStats, pa.Table]:
    """Write the lexicon and all that goes with it. Return the run's counts, and the lexicon."""
    settings = context.settings
    report_idle_keys(settings, _IDLE_KEYS[settings.method], f"method={settings.method}")
    file_pairs = pair_files(context)
    files = files_of(file_pairs)
    trains_vectors = settings.method != "contextual" and not settings.source_vectors
    context.check_out([*BILINGUAL_FILES, *(VECTOR_FILES if trains_vectors else ())], files)
    extractor = Extractor.of(settings, settings.language, settings.encoding, is_bilingual=True)
    decisions = read_given_decisions(context)
    target_patterns = _read_target_patterns(settings)
    given_space = _read_given_space(settings)

    with open_text_runner(context, files) as runner:
        source, target = tag_sides(context, file_pairs, runner)
        found = extractor.extract(source, runner)
        in_target = None
        if target_patterns:
            in_target = extract_candidates(
                target, target_patterns, settings.match, 1, runner, settings.target_language
            )
    numbers = found.occurrences["sentence"]
    occurrences = Occurrence.all_of(
        found.occurrences, source.sentences(numbers), target.sentences(numbers)
    )
    work = _Work(context, source, target, occurrences, in_target, given_space)
    translated = _METHODS[settings.method](work)
    translated.record["patterns_run"] = list(map(str, extractor.patterns))
    return _rank_and_write(context, extractor, decisions, translated, found, name_of_text(files))


def _contextual(work: _Work) -> _Translated:
    settings = work.context.settings
    checkpoint = Checkpoint.find(settings.model)
    layer, least = choose_alignment_defaults(checkpoint)
    layer = settings.layer or layer
    least = least if settings.min_similarity is None else settings.min_similarity
    cosines, model = compare_words(work.context, work.occurrences, work.source, checkpoint, layer)
    aligner = Aligner(least, settings.target_language.particles)
    occurrences = aligner.translate(work.occurrences, cosines)
    record = model | {"layer": layer, "min_similarity": least}
    return _Translated(occurrences, rank_by_votes(occurrences), record=record)


def _neighbours(work: _Work) -> _Translated:
    settings = work.context.settings
    space, files = _vectors(work)
    particles = settings.target_language.particles
    occurrences = translate_by_neighbours(work.occurrences, space, settings.neighbours, particles)
    return _Translated(occurrences, rank_by_share(occurrences), files)


def _pairing(work: _Work) -> _Translated:
    assert work.target_candidates
    (space, files), theirs = _vectors(work), work.target_candidates
    lines = {each.number: each.target for each in work.occurrences}
    beside = theirs.occurrences.filter(pc.field("sentence").isin(pa.array(lines, pa.int64())))
    # A single word has no t-score, and counts as no more associated than by chance.
    known = theirs.candidates["t"].fill_null(0).to_pylist()
    t_scores = dict(zip(theirs.candidates["expression"].to_pylist(), known, strict=True))
    targets = Occurrence.all_of(beside, lines)
    occurrences, pairs, examples = pair_candidates(work.occurrences, targets, t_scores, space)
    return _Translated(occurrences, pairs, files, spare_examples=examples)


_METHODS: dict[str, Callable[[_Work], _Translated]] = {
    "contextual": _contextual,
    "neighbours": _neighbours,
    "pairing": _pairing,
}


def _vectors(work: _Work) -> tuple[BilingualSpace, dict[str, Content]]:
    if work.given_space:
        return work.given_space, {}
    space = train_space(work.context, work.source, work.target)
    return space, vector_files(space)


def _read_given_space(settings: TranslationSettings) -> BilingualSpace | None:
    ours, theirs = settings.source_vectors, settings.target_vectors
    if not (ours or theirs):
        return None
    if not (ours and theirs):
        raise LexrelError("Pass both source_vectors= and target_vectors=, or neither.")
    report_idle_keys(settings, _TRAINING_KEYS, "a run that is given its vectors")
    return BilingualSpace(
        read_vectors(Location.parse(ours).or_inside("source_vectors.txt")),
        read_vectors(Location.parse(theirs).or_inside("target_vectors.txt")),
    )


def _read_target_patterns(settings: TranslationSettings) -> list[Group]:
    """By default the paper's, which take any verb; for other kinds, the preset of the same name."""
    if settings.method != "pairing":
        return []
    presets, ours = settings.target_language.presets(), settings.patterns
    is_verbal = ours == "light_verbs" or not (ours in presets or str(ours).endswith("grams"))
    same = "paper" if is_verbal else ours
    return load_patterns(settings.target_patterns or same, presets, settings.encoding)


def _rank_and_write(
    context: RunContext[TranslationSettings],
    extractor: Extractor,
    decisions: list[Statement],
    result: _Translated,
    found: Extraction,
    name: str,
) -> tuple[RunStats, pa.Table]:
    settings = context.settings
    occurrences = result.occurrences
    codes = [settings.language.code, settings.target_language.code]
    ranked, lexicon = extractor.build_lexicon(
        found.candidates,
        occurrences,
        result.best_first,
        settings.target_language,
        result.spare_examples,
    )
    reviewed = apply_decisions(
        decisions, ranked, _with_targets(found.occurrences, occurrences), lexicon, language=codes[0]
    )
    files = render_result_files(
        reviewed,
        reviewed.candidates,
        occurrences,
        title=f"Expressions in {name}, {' → '.join(codes)}",
        codes=codes,
        report_size=settings.report_size,
        judging_size=settings.judging_size,
        accepted_only=settings.accepted_only,
        weak_confidence=WEAK_CONFIDENCE,
        method=settings.method,
        spare_examples=result.spare_examples,
    )
    final: pa.Table = reviewed.lexicon
    counts = _count_untranslated(occurrences, settings) | {"translations": len(final)}
    stats = replace(found.stats, kept=found.stats.kept | counts | reviewed.counts)
    particles = settings.target_language.particles
    record = result.record | {"particles": [*particles.always, *particles.sometimes]}
    return write_with_stats(context, {**files, **result.files}, stats, **record), final


def _count_untranslated(
    occurrences: list[Occurrence], settings: TranslationSettings
) -> dict[str, int]:
    """Count the occurrences that have no translation, and warn if that is all of them."""
    skipped = sum(each.is_skipped for each in occurrences)
    silent = sum(not each.translated_by for each in occurrences) - skipped
    if occurrences and silent + skipped == len(occurrences):
        log.warning(
            "None of the %d occurrence(s) has a translation.%s",
            silent,
            _explain_silence(occurrences, settings),
        )
    counts = {"occurrences with no translation": silent}
    if skipped:
        counts["occurrences not aligned, as their expression had enough"] = skipped
    return counts


def _explain_silence(occurrences: list[Occurrence], settings: TranslationSettings) -> str:
    """Return a sentence on why no occurrence was translated."""
    targets = ["".join(token.text for token in each.target) for each in occurrences]
    if not any(targets):
        return " Their sentences are empty on the target side."
    doubt = suspect_language(targets, settings.target_language, "target_language")
    return doubt or " Check that the two sides match line for line."


def _with_targets(rows: pa.Table, occurrences: list[Occurrence]) -> pa.Table:
    tokens = [[each.target[at] for at in sorted(each.translated_by)] for each in occurrences]
    words, places = (
        pa.array([" ".join(str(getattr(t, key)) for t in some) for some in tokens], pa.string())
        for key in ("form", "place")
    )
    aligned = ["no" if each.is_skipped else "yes" for each in occurrences]
    table = (
        rows.drop_columns("words")
        .add_column(3, "target_words", words)
        .append_column("target_positions", places)
        .append_column("aligned", pa.array(aligned, pa.string()))
    )
    # Both sides' positions stay side by side, before any probability.
    return table.select(sorted(table.column_names, key=lambda name: name == "probability"))
