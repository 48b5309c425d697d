"""Counting the pairs that Hearst patterns find in a corpus."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.hearst.count_files import EXAMPLES, FILE
from lexrel_dist.hypernymy.hearst.grammar import Grammar
from lexrel_dist.hypernymy.hearst.stages import (
    COUNT_COLUMNS,
    EXAMPLE_COLUMNS,
    FindHearstMatches,
    HearstBlock,
    SumHearstMatches,
    WriteHearstFiles,
    sample_pairs,
    share_rows,
)
from lexrel_dist.language import Language
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.corpus.documents import select_documents
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import HearstSettings
from lexrel_dist.store.parts import JoinedFile, Stored
from lexrel_dist.text.language_check import check_language

log = logging.getLogger(__name__)


def count_hearst(context: RunContext[HearstSettings]) -> RunStats:
    """Write the count of each pair, and some of its sentences."""
    settings = context.settings
    _require_grammar(settings.language)
    files = context.list_text_files(settings.corpus)
    context.check_out([FILE, EXAMPLES], files)
    with open_text_runner(context, files) as runner:
        sums, stats = build_hearst_counts(settings, files, runner)
        sorting = WriteHearstFiles(sums.parts, sums.fingerprint, sample_pairs(sums))
        written = runner.group("Sorting", sorting)
        counts = JoinedFile(written.parts_of("counts"), _header(COUNT_COLUMNS))
        examples = JoinedFile(written.parts_of("examples"), _header(EXAMPLE_COLUMNS))
    return write_with_stats(context, {FILE: counts, EXAMPLES: examples}, stats)


def build_hearst_counts(
    settings: HearstSettings, files: Sequence[Location], runner: StageRunner
) -> tuple[Stored, RunStats]:
    """Return the stored sums of the pairs in the files, with some sentences of each."""
    language = settings.language
    grammar, tagger = _require_grammar(language), language.require_tagger()
    tagger.versions()  # A missing tagger is named now, and not after the corpus is read.
    selection = select_documents(settings, files, runner)
    blocks = selection.blocks
    parts = [part.raw for block in blocks for part in block.parts]
    if settings.check_language:
        check_language(parts, language.code, runner.store)
    reading = language.morphology, language.sentences, grammar, tagger
    finding = [
        [FindHearstMatches(part, rows, *reading) for rows in share_rows(part)] for part in parts
    ]
    by_part = runner.build_together("Tagging", finding)
    matches, found = iter(by_part), list(chain.from_iterable(by_part))
    matched = [
        HearstBlock(block, list(islice(matches, len(block.parts))), places)
        for block, places in zip(blocks, selection.find_places(files), strict=True)
    ]
    sums = runner.group("Adding up", SumHearstMatches(matched, settings.examples))
    dropped = sum((Counter(each.dropped) for each in found), selection.dropped)
    stats = RunStats({"words": sum(block.words for block in blocks)}, dropped).plus([sums])
    if not stats.kept["pairs"]:
        log.warning(
            "No pair was found in %d word(s). %d sentence(s) had a pattern's words, but none had "
            "noun phrases around them.",
            stats.kept["words"],
            sum(each.totals["sentences"] for each in found),
        )
    return sums, stats


def _require_grammar(language: Language) -> Grammar:
    if not language.hearst:
        raise LexrelError(
            f"The language '{language.code}' has no Hearst grammar. Add a hearst key to "
            "its file: see docs/reference/patterns.md."
        )
    return language.hearst


def _header(columns: Sequence[str]) -> bytes:
    return ("\t".join(columns) + "\n").encode()
