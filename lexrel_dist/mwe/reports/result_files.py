"""All the files that an expression job writes for people, in one language or two."""

import logging
from collections.abc import Sequence

import pyarrow as pa

from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.decisions.applying import Reviewed
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.reports.entries import build_entries
from lexrel_dist.mwe.reports.exports import render_glossary, render_tbx, select_for_export
from lexrel_dist.mwe.reports.judging_sheet import render_judging_sheet
from lexrel_dist.mwe.reports.lexicon_page import render_lexicon_report
from lexrel_dist.review.decisions import NEW

log = logging.getLogger(__name__)

CANDIDATES, OCCURRENCES, LEXICON = "candidates.tsv", "occurrences.tsv", "lexicon.tsv"
REPORT, SHEET, TBX, GLOSSARY = "report.html", "judging.xlsx", "lexicon.tbx", "glossary.tsv"
MONOLINGUAL_FILES = (CANDIDATES, OCCURRENCES, REPORT, SHEET, TBX)
BILINGUAL_FILES = (*MONOLINGUAL_FILES, LEXICON, GLOSSARY)


def render_result_files(
    reviewed: Reviewed,
    listed: pa.Table,
    instances: Sequence[Occurrence],
    *,
    title: str,
    codes: Sequence[str],
    report_size: int,
    judging_size: int,
    accepted_only: bool = False,
    weak_confidence: float = 0,
    method: str = "",
    spare_examples: Sequence[Occurrence] = (),
) -> dict[str, bytes]:
    """Return the tables, the report, the judging sheet and the exports, by their file names.

    Args:
        reviewed: The final tables and the decisions, from ``apply_decisions``.
        listed: Those of its candidates that the report, the sheet and the exports may show.
        instances: The occurrences from which example sentences are chosen.
        title: The title of the report and the termbase.
        codes: The source language, and the target language if there is a lexicon.
        report_size: How many entries the report shows.
        judging_size: How many undecided entries the sheet lists.
        accepted_only: Whether the termbase and the glossary have accepted entries alone.
        weak_confidence: The confidence below which a translation needs approval to be exported.
        method: The method of translation, which the report names.
        spare_examples: Examples for the translations that none of ``instances`` has.
    """
    is_bilingual = reviewed.lexicon is not None
    entries = build_entries(listed, reviewed.lexicon, instances, spare_examples)
    undecided = [entry for entry in entries if entry.status == NEW]
    exported = select_for_export(entries, is_bilingual, weak_confidence, accepted_only)
    if entries and not exported:
        reason = "no entry is accepted" if accepted_only else "no translation is sure enough"
        log.warning("%s is empty, since %s. Accept entries in %s.", TBX, reason, REPORT)
    files = {
        CANDIDATES: tsv_bytes(reviewed.candidates),
        OCCURRENCES: tsv_bytes(reviewed.occurrences),
        REPORT: render_lexicon_report(
            title,
            entries[:report_size],
            reviewed.decisions,
            reviewed.links,
            total=len(reviewed.candidates),
            codes=codes,
            method=method,
            weak_confidence=weak_confidence,
        ),
        SHEET: render_judging_sheet(undecided[:judging_size], is_bilingual),
        TBX: render_tbx(title, exported, codes),
    }
    if reviewed.lexicon is not None:
        files[LEXICON] = tsv_bytes(reviewed.lexicon)
        files[GLOSSARY] = render_glossary(exported)
    return files
