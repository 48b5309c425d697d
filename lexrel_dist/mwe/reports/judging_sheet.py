"""A sheet on which a person judges and corrects expressions and their translations."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import xlsxwriter

from lexrel_dist.mwe.reports.entries import Entry, Marked, mark_sides
from lexrel_dist.review.decisions import NEW
from lexrel_dist.review.judgements import ANSWERS, IS_EXPRESSION, IS_RIGHT

_TRANSLATIONS_JUDGED = 3
_WIDTHS = {
    "headword": 26,
    "translation": 26,
    IS_EXPRESSION: 16,
    IS_RIGHT: 16,
    "corrected headword": 24,
    "corrected translation": 24,
    "sentence": 60,
    "translated sentence": 60,
    "expression": 26,
    "translation_lemmas": 26,
    "proposed headword": 26,
    "proposed translation": 26,
}
_TO_FILL_IN = (IS_EXPRESSION, IS_RIGHT, "corrected headword", "corrected translation")
# These copies show whether someone has typed a correction over the first two columns.
_HIDDEN = ("proposed headword", "proposed translation")
_LONGEST_PIECE = 1000


def render_judging_sheet(entries: Sequence[Entry], is_bilingual: bool) -> bytes:
    """Return an Excel workbook with a row for each expression or translation to judge.

    Every cell is written as a string, so that "=1+1" stays text.
    """
    headings = [name for name in _WIDTHS if is_bilingual or "translat" not in name]
    rows = [row for entry in entries for row in _build_rows(entry)]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same bytes on every run.
        sheet = book.add_worksheet("judging")
        bold = book.add_format({"bold": True})
        tinted = book.add_format({"bold": True, "bg_color": "#FDF0B8"})
        plain = book.add_format({"text_wrap": True, "valign": "top"})
        # The format for text keeps Excel from taking a correction for a date or a formula.
        typed = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        sheet.freeze_panes(1, 1)
        for column, name in enumerate(headings):
            is_to_fill_in = name in _TO_FILL_IN
            sheet.write_string(0, column, name, tinted if is_to_fill_in else bold)
            style = typed if is_to_fill_in else plain
            sheet.set_column(column, column, _WIDTHS[name], style, {"hidden": name in _HIDDEN})
            if name in ANSWERS and rows:
                choices = {"validate": "list", "source": list(ANSWERS[name])}
                sheet.data_validation(1, column, len(rows), column, choices)
            for number, row in enumerate(rows, 1):
                if pieces := row.get(name):
                    _write_cell(sheet, (number, column), pieces, plain, bold)
    return file.getvalue()


def _build_rows(entry: Entry) -> list[dict[str, Marked]]:
    """Return a row for each of the entry's best undecided translations, or else for the entry."""
    headword = [entry.term.text]
    start = {"headword": headword, "proposed headword": headword, "expression": [entry.expression]}
    undecided = [sense for sense in entry.senses if sense.status == NEW]
    rows = []
    for sense in undecided[:_TRANSLATIONS_JUDGED]:
        row = start | {
            "translation": [sense.term.text],
            "proposed translation": [sense.term.text],
            "translation_lemmas": [sense.lemmas],
        }
        if sense.examples:
            row["sentence"], row["translated sentence"] = mark_sides(sense.examples[0])
        rows.append(row)
    if not rows and entry.first_occurrence:
        start["sentence"], start["translated sentence"] = mark_sides(entry.first_occurrence)
    return rows or [start]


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
