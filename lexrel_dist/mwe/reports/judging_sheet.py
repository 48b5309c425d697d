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
    """Return an Excel workbook with a row for each expression or translation to judge.

    Every cell is written as a string, so that "=1+1" stays text.
    """
    is_bilingual = any(sense.translation for entry in entries for sense in entry.senses)
    headings = [name for name in _WIDTHS if is_bilingual or name not in _TARGET_COLUMNS]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same bytes on every run.
        sheet = book.add_worksheet("judging")
        bold = book.add_format({"bold": True})
        plain = book.add_format({"text_wrap": True, "valign": "top"})
        rows = _build_rows(entries)
        sheet.write_row(0, 0, headings, bold)
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(headings):
            sheet.set_column(column, column, _WIDTHS[name], plain)
            if name in ANSWERS and rows:
                choices = {"validate": "list", "source": list(ANSWERS[name])}
                sheet.data_validation(1, column, len(rows), column, choices)
            for number, row in enumerate(rows, 1):
                if pieces := row.get(name):
                    _write_cell(sheet, (number, column), pieces, plain, bold)
    return file.getvalue()


def _build_rows(entries: Sequence[Entry]) -> list[dict[str, Marked]]:
    rows = []
    for entry in entries:
        translated = [sense for sense in entry.senses if sense.translation]
        for sense in translated[:_TRANSLATIONS_JUDGED] or entry.senses:
            row = {EXPRESSION: [entry.expression], TRANSLATION: [sense.translation]}
            for example in sense.examples[:1]:
                row |= {"sentence": example.source, "translated sentence": example.target}
            rows.append(row)
    return rows


def _write_cell(sheet: Any, cell: tuple[int, int], pieces: Marked, plain: Any, bold: Any) -> None:
    """Write text to a cell, with its highlighted pieces in bold."""
    if sum(map(bool, pieces)) < 2:  # Rich text needs at least two pieces.
        sheet.write_string(*cell, "".join(pieces), plain)
        return
    runs = []
    for index, text in enumerate(pieces):
        if not text:
            continue
        is_highlighted = index % 2 == 1
        if is_highlighted:
            runs.append(bold)
        runs.append(text[:_LONGEST_PIECE])
    sheet.write_rich_string(*cell, *runs, plain)
