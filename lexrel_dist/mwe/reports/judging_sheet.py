"""A sheet on which a person judges expressions and their translations."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import xlsxwriter

from lexrel_dist.mwe.reports.lexicon_page import Entry, Marked
from lexrel_dist.review.judgements import (
    ANSWERS,
    EXPRESSION,
    IS_EXPRESSION,
    IS_RIGHT,
    TRANSLATION,
)

SHEET = "judging.xlsx"
_TRANSLATIONS_JUDGED = 3
_WIDTHS = {
    EXPRESSION: 26,
    TRANSLATION: 26,
    IS_EXPRESSION: 18,
    IS_RIGHT: 18,
    "sentence": 70,
    "translated sentence": 70,
}
_TARGET_COLUMNS = (TRANSLATION, IS_RIGHT, "translated sentence")
_LONGEST_PIECE = 1000


def judging_sheet(entries: Sequence[Entry]) -> bytes:
    """Every cell is written as a string, so that "=1+1" stays text."""
    is_bilingual = any(sense.translation for entry in entries for sense in entry.senses)
    headings = [name for name in _WIDTHS if is_bilingual or name not in _TARGET_COLUMNS]
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same bytes on every run.
        sheet, bold = book.add_worksheet("judging"), book.add_format({"bold": True})
        plain = book.add_format({"text_wrap": True, "valign": "top"})
        rows = _rows(entries)
        sheet.write_row(0, 0, headings, bold)
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(headings):
            sheet.set_column(column, column, _WIDTHS[name], plain)
            if name in ANSWERS and rows:
                choices = {"validate": "list", "source": list(ANSWERS[name])}
                sheet.data_validation(1, column, len(rows), column, choices)
            for number, row in enumerate(rows, 1):
                if pieces := row.get(name):
                    _write(sheet, (number, column), pieces, plain, bold)
    return file.getvalue()


def _rows(entries: Sequence[Entry]) -> list[dict[str, Marked]]:
    rows = []
    for entry in entries:
        translated = [sense for sense in entry.senses if sense.translation]
        for sense in translated[:_TRANSLATIONS_JUDGED] or entry.senses:
            row = {EXPRESSION: [entry.expression], TRANSLATION: [sense.translation]}
            for example in sense.examples[:1]:
                row |= {"sentence": example.source, "translated sentence": example.target}
            rows.append(row)
    return rows


def _write(sheet: Any, cell: tuple[int, int], pieces: Marked, plain: Any, bold: Any) -> None:
    texts = [(i % 2, text[:_LONGEST_PIECE]) for i, text in enumerate(pieces) if text]
    if len(texts) < 2:
        sheet.write_string(*cell, "".join(pieces), plain)
    else:
        runs = [part for is_lit, text in texts for part in ([bold, text] if is_lit else [text])]
        sheet.write_rich_string(*cell, *runs, plain)
