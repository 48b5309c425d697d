"""From a parallel text to a ranked bilingual lexicon of expressions."""

from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.files.writing import stream_tsv
from lexrel_dist.keys import keys_of, report_idle_keys
from lexrel_dist.mwe.decisions.applying import apply_decisions
from lexrel_dist.mwe.extraction.candidates import warn_if_empty
from lexrel_dist.mwe.extraction.occurrences import add_places
from lexrel_dist.mwe.patterns.pattern_sets import (
    PatternSet,
    choose_patterns,
    choose_target_preset,
    load_patterns,
)
from lexrel_dist.mwe.reports.result_files import (
    BILINGUAL_FILES,
    CANDIDATES,
    OCCURRENCES,
    count_decisions,
    render_review_files,
)
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.mwe.translation.compounds import CompoundCutter
from lexrel_dist.mwe.translation.contextual import Aligner
from lexrel_dist.mwe.translation.lexicon import (
    WEAK_CONFIDENCE,
    count_untranslated,
    count_untranslated_by_expression,
)
from lexrel_dist.mwe.translation.methods import Contextual, Method, Neighbours, Pairing, StoredSpace
from lexrel_dist.mwe.translation.parallel_blocks import ParallelText
from lexrel_dist.mwe.translation.stages import TARGETS, read_examples
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extraction import (
    add_likeness,
    define_terms,
    extract_candidates,
    order_entries,
    return_to_blocks,
)
from lexrel_dist.pipelines.expressions.parallel_text import pair_files, tag_sides
from lexrel_dist.pipelines.expressions.result_tables import write_occurrences
from lexrel_dist.pipelines.expressions.review_files import (
    name_of_text,
    read_given_decisions,
    read_given_termbase,
)
from lexrel_dist.pipelines.expressions.term_vectors import choose_encoder, describe_encoder
from lexrel_dist.pipelines.expressions.train_bivec import VECTOR_FILES, train_space, vector_files
from lexrel_dist.pipelines.expressions.translation import (
    FEW_PAIRS,
    build_lexicon,
    choose_word_encoder,
    compare_words,
    translate,
)
from lexrel_dist.pipelines.model_runner import open_model_runner
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.expressions import TranslationSettings
from lexrel_dist.text.parallel.file_pairs import files_of
from lexrel_dist.text.tagged.tagged_text import TaggedText
from lexrel_dist.vectors.word_vectors import read_vectors

_BIVEC_KEYS = [name for name in keys_of(TranslationSettings) if name.startswith("bivec.")]
_TRAINING_KEYS = [*_BIVEC_KEYS, "threads", "checkpoint_seconds"]
_VECTOR_KEYS = ["source_vectors", "target_vectors"]
_IDLE_KEYS = {
    "contextual": [*_TRAINING_KEYS, *_VECTOR_KEYS, "neighbours", "target_patterns"],
    "neighbours": ["layer", "min_similarity", "target_patterns"],
    "pairing": ["layer", "min_similarity", "neighbours"],
}
_MODEL_KEYS = ["model", "device", "precision", "batch_tokens"]
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class _MethodInputs:
    """What a method starts from. Only pairing has patterns for the target side."""

    context: RunContext[TranslationSettings]
    runner: StageRunner
    source: TaggedText
    target: TaggedText
    text: ParallelText
    target_patterns: PatternSet
    given_space: BilingualSpace | None


@dataclass(frozen=True)
class _PreparedMethod:
    """A method, the text with all that the method needs, and what it adds to the results."""

    method: Method
    text: ParallelText
    files: dict[str, Content] = field(default_factory=dict)
    record: dict[str, Any] = field(default_factory=dict)


def translate_mwe(context: RunContext[TranslationSettings]) -> tuple[RunStats, pa.Table]:
    """Write the lexicon and all that goes with it. Return the run's counts, and the lexicon."""
    settings = context.settings
    language, codes = settings.language, [settings.language.tag, settings.target_language.tag]
    languages = language, settings.target_language
    file_pairs = pair_files(context)
    files = files_of(file_pairs)
    trains_vectors = settings.method != "contextual" and not settings.source_vectors
    context.check_out([*BILINGUAL_FILES, *(VECTOR_FILES if trains_vectors else ())], files)
    presets = language.presets()
    patterns = choose_patterns(settings.patterns, presets, settings.encoding, settings.rank_by)
    _report_idle_keys(context, patterns.finds_terms)
    decisions = read_given_decisions(context)
    termbase = read_given_termbase(context, language, settings.target_language)
    target_patterns = _read_target_patterns(settings)
    given_space = _read_given_space(settings)

    with open_text_runner(context, files, parses=bool(patterns.light_verbs)) as runner:
        source, target = tag_sides(context, file_pairs, runner)
        found = extract_candidates(
            source, patterns, language, runner, extent=settings.match, min_count=settings.min_count
        )
        warn_if_empty(found.stats.kept, source, settings.min_count)
        text = ParallelText.of(found.blocks, found.fingerprint, target)
        inputs = _MethodInputs(context, runner, source, target, text, target_patterns, given_space)
        prepared = _PREPARERS[settings.method](inputs)
        votes, forms = translate(prepared.text, prepared.method, settings.target_language, runner)
        found = add_likeness(found, choose_encoder(context, settings.model), runner)
        column = "bilingual" if settings.rank_by == "auto" else settings.rank_by
        # Terms have no probability yet, and are ranked again when they do.
        first_order = "bilingual" if found.space else column
        candidates, translations = build_lexicon(found, votes, forms, first_order, languages)
        reviewed = apply_decisions(
            decisions,
            define_terms(candidates, found, language.morphology),
            translations,
            codes=codes,
            morphology=language.morphology,
            termbase=termbase,
        )
        reviewed, order, limit = order_entries(reviewed, found, column, settings.max_terms)
        lexicon: pa.Table = reviewed.lexicon
        kept = found.stats.kept | count_untranslated(found.stats.kept["occurrences"], votes.totals)
        kept["translations"] = len(lexicon)
        if not context.has_out:
            kept |= count_decisions(reviewed, settings.accepted_only, WEAK_CONFIDENCE, limit=limit)
            return write_with_stats(context, {}, replace(found.stats, kept=kept)), lexicon
        targets = return_to_blocks(votes, "targets", TARGETS, runner)
        translated = replace(found, fingerprint=votes.fingerprint)
        occurrences = write_occurrences(
            translated, source.places, reviewed.rejected, runner, targets
        )

    examples, spare_examples = (add_places(each, source.places) for each in read_examples(votes))
    review_files, decided = render_review_files(
        reviewed,
        examples,
        total=len(reviewed.candidates),
        title=f"Expressions in {name_of_text(files, sides=2)}, {' → '.join(codes)}",
        codes=codes,
        report_size=settings.report_size,
        judging_size=settings.judging_size,
        endings=tuple(end for each in languages for end in each.morphology.plural_endings),
        accepted_only=settings.accepted_only,
        weak_confidence=WEAK_CONFIDENCE,
        method=settings.method,
        spare_examples=spare_examples,
        untranslated=count_untranslated_by_expression(candidates, votes.read("voters")),
        limit=limit,
        order=order,
        export_codes=[source.tag, target.tag],
    )
    stats = replace(found.stats, kept=kept | decided)
    particles = settings.target_language.particles
    record = describe_encoder(context, settings.model, found.space) | prepared.record
    record |= {
        "patterns_run": list(map(str, patterns.patterns)),
        "particles": [*particles.always, *particles.sometimes],
    }
    starts = range(0, len(reviewed.candidates) + 1, _ROWS_AT_ONCE)
    ranked = stream_tsv(reviewed.candidates.slice(start, _ROWS_AT_ONCE) for start in starts)
    results = {CANDIDATES: ranked, OCCURRENCES: occurrences, **review_files, **prepared.files}
    return write_with_stats(context, results, stats, **record), lexicon


def _prepare_contextual(inputs: _MethodInputs) -> _PreparedMethod:
    context = inputs.context
    with open_model_runner(context) as models:
        encoder = choose_word_encoder(context, models)
        model_runner = models.stages(FEW_PAIRS, encoder.runtime.shards_at_once)
        text = compare_words(inputs.text, encoder, inputs.runner, model_runner)
    source, target = context.settings.language, context.settings.target_language
    cutter = CompoundCutter(target.morphology, source.phrase_head)
    aligner = Aligner(
        encoder.min_similarity, target.particles, cutter if target.linking_elements else None
    )
    return _PreparedMethod(Contextual(aligner), text, record=encoder.record)


def _prepare_neighbours(inputs: _MethodInputs) -> _PreparedMethod:
    settings = inputs.context.settings
    space, files = _store_vectors(inputs)
    method = Neighbours(space, settings.neighbours, settings.target_language.particles)
    return _PreparedMethod(method, inputs.text, files)


def _prepare_pairing(inputs: _MethodInputs) -> _PreparedMethod:
    settings = inputs.context.settings
    in_target = extract_candidates(
        inputs.target,
        inputs.target_patterns,
        settings.target_language,
        inputs.runner,
        extent=settings.match,
        min_count=1,
    )
    space, files = _store_vectors(inputs)
    text = inputs.text.beside(in_target.blocks, in_target.fingerprint)
    return _PreparedMethod(Pairing(space, in_target.candidates), text, files)


_PREPARERS = {
    "contextual": _prepare_contextual,
    "neighbours": _prepare_neighbours,
    "pairing": _prepare_pairing,
}


def _store_vectors(inputs: _MethodInputs) -> tuple[StoredSpace, dict[str, Content]]:
    """Return the vectors that were given, or else train some and return their files too."""
    if inputs.given_space:
        return StoredSpace.of(inputs.given_space, inputs.runner.store), {}
    space = train_space(inputs.context, inputs.source, inputs.target)
    return StoredSpace.of(space, inputs.runner.store), vector_files(space)


def _report_idle_keys(context: RunContext[TranslationSettings], finds_terms: bool) -> None:
    method = context.settings.method
    # An object of the API has one model for all its calls, whichever of them use it.
    model_is_idle = method != "contextual" and not context.is_api_call
    idle = [*(_MODEL_KEYS if model_is_idle else ()), *_IDLE_KEYS[method]]
    idle = [name for name in idle if not (finds_terms and name == "model")]
    report_idle_keys(context.settings, idle, f"method={method}")


def _read_given_space(settings: TranslationSettings) -> BilingualSpace | None:
    source, target = settings.source_vectors, settings.target_vectors
    if not (source or target):
        return None
    if not (source and target):
        raise LexrelError("Pass both source_vectors= and target_vectors=, or neither.")
    report_idle_keys(settings, _TRAINING_KEYS, "a run that is given its vectors")
    return BilingualSpace(
        read_vectors(Location.parse(source).or_inside("source_vectors.txt")),
        read_vectors(Location.parse(target).or_inside("target_vectors.txt")),
    )


def _read_target_patterns(settings: TranslationSettings) -> PatternSet:
    if settings.method != "pairing":
        return PatternSet([])
    presets = settings.target_language.presets()
    given = settings.target_patterns or choose_target_preset(settings.patterns, presets)
    return PatternSet(load_patterns(given, presets, settings.encoding))
