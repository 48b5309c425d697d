"""Extracting candidate expressions from a corpus, for a person to review."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.decisions.applying import apply_decisions
from lexrel_dist.mwe.extraction.occurrences import Occurrence, take_first_occurrences
from lexrel_dist.mwe.reports.entries import EXAMPLES
from lexrel_dist.mwe.reports.result_files import MONOLINGUAL_FILES, render_result_files
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extractor import Extractor
from lexrel_dist.pipelines.expressions.review_files import name_of_text, read_given_decisions
from lexrel_dist.pipelines.expressions.tagged_text import tag_corpus
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.review.decisions import NEW
from lexrel_dist.settings.expressions import ExtractionSettings
from lexrel_dist.text.splits import Reading


def extract_mwe(context: RunContext[ExtractionSettings]) -> RunStats:
    """Write the ranked candidates, their occurrences, the report, the sheet and the termbase."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out(MONOLINGUAL_FILES, files)
    extractor = Extractor.of(settings, settings.language, settings.encoding, is_bilingual=False)
    decisions = read_given_decisions(context)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    with open_text_runner(context, files) as runner:
        text = tag_corpus(files, reading, settings.language, runner)
        found = extractor.extract(text, runner)

    ranked = extractor.rank(found.candidates)
    reviewed = apply_decisions(
        decisions, ranked, found.occurrences.drop_columns("words"), language=settings.language.code
    )
    listed = _choose_listed(reviewed.candidates, max(settings.report_size, settings.judging_size))
    rows = take_first_occurrences(found.occurrences, listed["expression"], EXAMPLES)
    results = render_result_files(
        reviewed,
        listed,
        Occurrence.all_of(rows, text.sentences(rows["sentence"])),
        title=f"Expressions in {name_of_text(files)}",
        codes=[settings.language.code],
        report_size=settings.report_size,
        judging_size=settings.judging_size,
        accepted_only=settings.accepted_only,
    )
    stats = replace(found.stats, kept=found.stats.kept | reviewed.counts)
    # The patterns are recorded so that an evaluation can run them on its gold text.
    patterns = list(map(str, extractor.patterns))
    return write_with_stats(context, results, stats, patterns_run=patterns)


def _choose_listed(candidates: pa.Table, count: int) -> pa.Table:
    """Keep the accepted candidates and the first ``count`` others, of what may be millions."""
    is_new = pc.equal(candidates["status"], NEW).to_numpy()
    return candidates.filter(~is_new | (is_new.cumsum() <= count))
