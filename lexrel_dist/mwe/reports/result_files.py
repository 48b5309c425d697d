"""All the files that an expression job writes for people, in one language or two."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.decisions.applying import Reviewed
from lexrel_dist.mwe.extraction.collector import pause_collector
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


class _Examples(list[Occurrence]):
    """A few occurrences that stand for more: ``len`` gives the number of them all."""

    def __init__(self, examples: Sequence[Occurrence], count: int) -> None:
        super().__init__(examples)
        self._count = count

    def __len__(self) -> int:
        return self._count


@pause_collector()
def render_review_files(
    reviewed: Reviewed,
    instances: Sequence[Occurrence],
    *,
    total: int,
    title: str,
    codes: Sequence[str],
    report_size: int,
    judging_size: int,
    accepted_only: bool = False,
    weak_confidence: float = 0,
    method: str = "",
    spare_examples: Sequence[Occurrence] = (),
    untranslated: Mapping[str, int] | None = None,
) -> dict[str, bytes]:
    """Return the report, the judging sheet, the lexicon and the exports, by their file names.

    Args:
        reviewed: The decisions, any lexicon, and the candidates that these files may show.
        instances: The occurrences from which example sentences are chosen.
        total: The number of all the candidates.
        title: The title of the report and the termbase.
        codes: The source language, and the target language if there is a lexicon.
        report_size: How many entries the report shows.
        judging_size: How many undecided entries the sheet lists.
        accepted_only: Whether the termbase and the glossary have accepted entries alone.
        weak_confidence: The confidence below which a translation needs approval to be exported.
        method: The method of translation, which the report names.
        spare_examples: Examples for the translations that none of ``instances`` has.
        untranslated: How many of each expression's occurrences have no translation.
    """
    lexicon = reviewed.lexicon
    is_bilingual = lexicon is not None
    entries = build_entries(reviewed.candidates, lexicon, instances, spare_examples)
    if untranslated:
        entries = [
            replace(each, untranslated=_Examples(each.untranslated, untranslated[each.expression]))
            for each in entries
        ]
    undecided = [entry for entry in entries if entry.status == NEW]
    exported = select_for_export(entries, is_bilingual, weak_confidence, accepted_only)
    if entries and not exported:
        reason = "no entry is accepted" if accepted_only else "no translation is sure enough"
        log.warning("%s is empty, since %s. Accept entries in %s.", TBX, reason, REPORT)
    files = {
        REPORT: render_lexicon_report(
            title,
            entries[:report_size],
            reviewed.decisions,
            reviewed.links,
            total=total,
            codes=codes,
            method=method,
            weak_confidence=weak_confidence,
        ),
        SHEET: render_judging_sheet(undecided[:judging_size], is_bilingual),
        TBX: render_tbx(title, exported, codes),
    }
    if lexicon is not None:
        files[LEXICON] = tsv_bytes(lexicon)
        files[GLOSSARY] = render_glossary(exported)
    return files
