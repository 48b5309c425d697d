"""Extracting candidate expressions from a corpus, for a person to review."""

from dataclasses import replace

from lexrel_dist.mwe.decisions.reading import list_link_decisions
from lexrel_dist.mwe.reports.result_files import (
    CANDIDATES,
    MONOLINGUAL_FILES,
    OCCURRENCES,
    render_review_files,
)
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extractor import Extractor, choose_ranking, list_rejected
from lexrel_dist.pipelines.expressions.result_tables import (
    find_examples,
    write_candidates,
    write_occurrences,
)
from lexrel_dist.pipelines.expressions.review_files import name_of_text, read_given_decisions
from lexrel_dist.pipelines.expressions.stored_tables import store_table
from lexrel_dist.pipelines.expressions.tagged_text import tag_corpus
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.expressions import ExtractionSettings
from lexrel_dist.text.splits import Reading


def extract_mwe(context: RunContext[ExtractionSettings]) -> RunStats:
    """Write the ranked candidates, their occurrences, the report, the sheet and the termbase."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out(MONOLINGUAL_FILES, files)
    extractor = Extractor.of(settings, settings.language, settings.encoding, is_bilingual=False)
    statements = read_given_decisions(context)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    with open_text_runner(context, files) as runner:
        found = extractor.extract(tag_corpus(files, reading, settings.language, runner), runner)
        candidates, stats, decisions = found.candidates, found.stats, {}
        column = settings.rank_by
        if column == "auto":  # Only the presets that add a column keep all candidates in one part.
            column = choose_ranking(candidates.parts[0].read())
        if statements:
            reviewed = extractor.review(statements, found.read_candidates())
            candidates, decisions = store_table(reviewed.candidates, runner), reviewed.decisions
            stats = replace(stats, kept=stats.kept | reviewed.counts)
        count = max(settings.report_size, settings.judging_size)
        ranked, listed = write_candidates(candidates, column, count, runner)
        examples = find_examples(found, listed["expression"], runner)
        occurrences = write_occurrences(found, list_rejected(decisions), runner)

    review_files = render_review_files(
        listed,
        None,
        examples,
        decisions,
        list_link_decisions(statements),
        total=sum(part.rows for part in candidates.parts),
        title=f"Expressions in {name_of_text(files)}",
        codes=[settings.language.code],
        report_size=settings.report_size,
        judging_size=settings.judging_size,
        accepted_only=settings.accepted_only,
    )
    results = {CANDIDATES: ranked, OCCURRENCES: occurrences, **review_files}
    # The patterns are recorded so that an evaluation can run them on its gold text.
    patterns = list(map(str, extractor.patterns))
    return write_with_stats(context, results, stats, patterns_run=patterns)
