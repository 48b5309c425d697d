"""Extracting candidate expressions from a corpus, with their association measures."""

from collections.abc import Sequence

from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.extraction.occurrences import Occurrence, take_first_occurrences
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.mwe.reports.judging_sheet import SHEET, judging_sheet
from lexrel_dist.mwe.reports.lexicon_page import EXAMPLES, build_entries, render_lexicon_report
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extraction import extract_candidates, warn_if_empty
from lexrel_dist.pipelines.expressions.tagged_text import tag_corpus
from lexrel_dist.pipelines.text_jobs import RunStats, open_text_runner, write_with_stats
from lexrel_dist.settings.expressions import ExtractionSettings, PatternSettings
from lexrel_dist.text.splits import Reading

CANDIDATES, OCCURRENCES, REPORT = "candidates.tsv", "occurrences.tsv", "report.html"


def extract_mwe(context: RunContext[ExtractionSettings]) -> RunStats:
    """Write the ranked candidates, their occurrences, the report and the judging sheet."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out([CANDIDATES, OCCURRENCES, REPORT, SHEET], files)
    patterns = read_source_patterns(settings)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    with open_text_runner(context, files) as runner:
        text = tag_corpus(files, reading, settings.language, runner)
        found = extract_candidates(
            text, patterns, settings.match, settings.min_count, runner, settings.language
        )
    warn_if_empty(found, text, settings.language, settings.min_count)

    ranked = found.candidates.sort_by([(settings.rank_by, "descending")])
    shown = ranked[: settings.report_size]
    rows = take_first_occurrences(found.occurrences, shown["expression"], EXAMPLES)
    entries = build_entries(shown, Occurrence.all_of(rows, text.sentences(rows["sentence"])))
    title = f"Expressions in {name_of_text(files)}"
    results = {
        CANDIDATES: tsv_bytes(ranked),
        OCCURRENCES: tsv_bytes(found.occurrences.drop_columns("words")),
        REPORT: render_lexicon_report(title, entries, len(ranked), [settings.language.code]),
        SHEET: judging_sheet(entries[: settings.judging_size]),
    }
    # The patterns are recorded so that an evaluation can run them on its gold text.
    return write_with_stats(context, results, found.stats, patterns_run=list(map(str, patterns)))


def read_source_patterns(settings: PatternSettings) -> list[Group]:
    """Return the patterns that ``patterns=`` names."""
    return load_patterns(settings.patterns, settings.language.presets(), settings.encoding)


def name_of_text(files: Sequence[Location]) -> str:
    """Return the name of the first file or, if it is one of many, that of its folder."""
    return files[0].name if len(files) <= 2 else files[0].parent.name
