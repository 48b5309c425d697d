"""Extracting candidate expressions from a corpus, for a person to review."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.keys import report_idle_keys
from lexrel_dist.mwe.decisions.applying import apply_decisions
from lexrel_dist.mwe.extraction.candidates import warn_if_empty
from lexrel_dist.mwe.extraction.occurrences import add_places
from lexrel_dist.mwe.extraction.ranking import rank_candidates
from lexrel_dist.mwe.patterns.pattern_sets import choose_patterns
from lexrel_dist.mwe.reports.result_files import (
    CANDIDATES,
    MONOLINGUAL_FILES,
    OCCURRENCES,
    count_decisions,
    render_review_files,
)
from lexrel_dist.mwe.reports.stages import choose_listed
from lexrel_dist.mwe.reports.table_notes import add_contexts
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extraction import (
    Extraction,
    add_likeness,
    define_terms,
    extract_candidates,
    find_examples,
    order_entries,
)
from lexrel_dist.pipelines.expressions.result_tables import write_candidates, write_occurrences
from lexrel_dist.pipelines.expressions.review_files import (
    name_of_text,
    read_given_decisions,
    read_given_termbase,
)
from lexrel_dist.pipelines.expressions.tagged_text import ReadText, tag_corpus, tag_texts
from lexrel_dist.pipelines.expressions.term_vectors import choose_encoder, describe_encoder
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.review.statuses import KNOWN, NEW
from lexrel_dist.settings.expressions import ExtractionSettings
from lexrel_dist.store.given_tables import store_table
from lexrel_dist.text.corpus.given_lines import store_lines
from lexrel_dist.text.language_check import check_language
from lexrel_dist.text.splits import Reading
from lexrel_dist.text.tagged.tagged_text import TaggedText

# So many of the termbase's undecided entries have a sentence, however small the report is.
_WITH_SENTENCES = 20_000


def extract_mwe(context: RunContext[ExtractionSettings]) -> tuple[RunStats, pa.Table | None]:
    """Write the ranked candidates, their occurrences, the report, the sheet and the termbase.

    Return the run's counts and, for the API, the candidates. A job may have more than one process
    can hold.
    """
    settings = context.settings
    language, codes = settings.language, [settings.language.tag]
    files = [] if context.in_memory else context.list_text_files(settings.corpus)
    context.check_out(MONOLINGUAL_FILES, files)
    presets = language.presets()
    patterns = choose_patterns(settings.patterns, presets, settings.encoding, settings.rank_by)
    if settings.rank_by == "bilingual":
        raise LexrelError("rank_by=bilingual needs translations. Use translate_mwe.")
    # An object of the API has one model for all its calls, whichever of them use it.
    if not (patterns.finds_terms or context.is_api_call):
        report_idle_keys(settings, ["model"], "patterns other than terms")
    decisions = read_given_decisions(context)
    termbase = read_given_termbase(context, language)
    count = max(settings.report_size, settings.judging_size, _WITH_SENTENCES)

    parses = bool(patterns.light_verbs)
    with ThreadPoolExecutor(1) as thread, open_text_runner(context, files, parses=parses) as runner:
        text = _tag_text(context, files, runner)
        found = extract_candidates(
            text, patterns, language, runner, extent=settings.match, min_count=settings.min_count
        )
        warn_if_empty(found.stats.kept, text, settings.min_count)
        found = add_likeness(found, choose_encoder(context, settings.model), runner)
        column = found.best_column if settings.rank_by == "auto" else settings.rank_by
        # A job's candidates stay off the driver, unless they must be looked up.
        are_looked_up = decisions or termbase or found.space
        are_read = are_looked_up or context.is_api_call
        looked_up = found.read_candidates() if are_read else found.candidates.parts[0].read()[:0]
        looked_up = define_terms(looked_up, found, language.morphology)
        reviewed = apply_decisions(
            decisions, looked_up, codes=codes, morphology=language.morphology, termbase=termbase
        )
        reviewed, order, limit = order_entries(reviewed, found, column, settings.max_terms)

        table, further = None, None
        if context.is_api_call or found.space:
            table = rank_candidates(reviewed.candidates, column)
            further = [table.filter(pc.field("status") == NEW)[count:]]
            table = _add_examples(table, found, count, runner) if context.is_api_call else None
        if not context.has_out:
            reviewed = replace(reviewed, candidates=choose_listed(table, count))
            decided = count_decisions(reviewed, settings.accepted_only, 0, further or (), limit)
            stats = replace(found.stats, kept=found.stats.kept | decided)
            return write_with_stats(context, {}, stats), table

        stored = (
            store_table(reviewed.candidates, runner.store) if are_looked_up else found.candidates
        )
        ranked, listed, stored_further = write_candidates(stored, column, count, runner)
        listed = listed.filter(pc.field("status") != KNOWN)
        shown = pa.concat_tables(
            each.select(["expression"]) for each in (listed, reviewed.proposed)
        )
        # The driver renders while the workers write.
        rendering = thread.submit(
            render_review_files,
            replace(reviewed, candidates=listed),
            add_places(find_examples(found, shown["expression"], runner), text.places),
            total=sum(part.rows for part in stored.parts) - len(reviewed.known),
            title=f"Expressions in {name_of_text(files)}",
            codes=codes,
            report_size=settings.report_size,
            judging_size=settings.judging_size,
            endings=language.morphology.plural_endings,
            accepted_only=settings.accepted_only,
            further=further or stored_further,
            limit=limit,
            order=order,
        )
        occurrences = write_occurrences(found, text.places, reviewed.rejected, runner)

    review_files, decided = rendering.result()
    results: dict[str, Content] = {CANDIDATES: ranked, OCCURRENCES: occurrences, **review_files}
    stats = replace(found.stats, kept=found.stats.kept | decided)
    # The patterns are recorded so that an evaluation can run them on its gold text.
    patterns_run = list(map(str, patterns.patterns))
    record = describe_encoder(context, settings.model, found.space)
    return write_with_stats(context, results, stats, patterns_run=patterns_run, **record), table


def _tag_text(
    context: RunContext[ExtractionSettings], files: Sequence[Location], runner: StageRunner
) -> TaggedText:
    """Tag the files, or the lines that the API was given."""
    settings = context.settings
    if not context.in_memory:
        reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
        return tag_corpus(files, reading, settings.language, runner, settings.check_language)
    report_idle_keys(settings, ["corpus_format", "text_field"], "texts that are not in files")
    parts = store_lines(context.in_memory["corpus"], runner.store)
    if settings.check_language:
        check_language(parts, settings.language.code, runner.store)
    (text,) = tag_texts([ReadText(parts, settings.language)], runner)
    return text


def _add_examples(ranked: pa.Table, found: Extraction, count: int, runner: StageRunner) -> pa.Table:
    """Return the candidates with the sentences that the termbase has for the first ``count``."""
    listed = choose_listed(ranked, count)
    return add_contexts(ranked, find_examples(found, listed["expression"], runner, count=1))
