"""Word lists: a user's, with or without a count after each entry, or a language's own."""

import re
from itertools import zip_longest

import wordfreq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.delimited import Row
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, read_rows

_NUMBER = r"-?\d[\d.,]*(?:e-?\d+)?"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
WORD_HEADINGS = {"word", "words", "term", "terms", "palavra", "palavras", "termo", "termos"}
COUNT_HEADINGS = {"count", "freq", "frequency", "contagem", "frequencia"}
PATTERN_HEADINGS = {"pattern", "patterns", "padrao", "padroes"}
_LINES_BEFORE_HEADER = 5


def read_words(source: Location, encoding: str = "utf-8") -> list[str]:
    """Read the distinct words of a vocabulary, without a count before or after each."""
    words, is_one_column = _read_entries(source, encoding)
    # "catch 22" is an entry, unless the other lines end in a number too.
    for count in (f" {_NUMBER}$", f"^{_NUMBER} "):
        if is_one_column and _most_match(count, words):
            words = [re.sub(count, "", word) for word in words]
    return list(dict.fromkeys(words))


def read_terms(source: Location, encoding: str | None = "utf-8") -> list[str]:
    """Read the distinct entries of a list, in order and as they are written."""
    terms, _ = _read_entries(source, encoding)
    return list(dict.fromkeys(terms))


def commonest_words(language: str, count: int) -> list[str]:
    """Return a language's ``count`` most frequent words, according to wordfreq."""
    if language not in wordfreq.available_languages():
        raise LexrelError(f"There is no built-in list of common words for '{language}'.")
    return wordfreq.top_n_list(language, count)


def _read_entries(source: Location, encoding: str | None) -> tuple[list[str], bool]:
    """Return the entries of a list, and whether the file has just that one column.

    They are in the column headed "word" or "term", or else in the first that is not all numbers.
    """

    def read(delimiter: str | None) -> list[Row]:
        rows = read_rows(source, encoding, delimiter)
        return [row for row in rows if not row.cells[0].startswith("# ")]

    rows = read(None)
    start, column = _find_header(rows)
    header_has_columns = start > 0 and len(rows[start - 1].cells) > 1
    if rows and rows[0].line == 0:  # Line 0 holds the names of a Parquet file's columns.
        start = 1
    elif not header_has_columns and not _is_a_table(rows[start:]):
        rows = read("\t")  # Commas and semicolons are then part of the entries.
    table = [row.cells for row in rows[start:]]
    columns = [list(filter(None, cells)) for cells in zip_longest(*table)]
    if column is None:
        column = next((i for i, cells in enumerate(columns) if _non_numbers(cells)), 0)
    if not any(columns[column : column + 1]):
        raise LexrelError(f"{source} has no words. Put one on each line.")
    return columns[column], sum(map(bool, columns)) == 1


def _find_header(rows: list[Row]) -> tuple[int, int | None]:
    """Return the row at which the entries start, and their column if a header names it."""
    for index, row in enumerate(rows[:_LINES_BEFORE_HEADER]):
        parts = " ".join(row.cells).split()
        if _non_numbers(parts) != parts:  # "word 12" is an entry with its count.
            continue
        column = next((i for i, c in enumerate(row.cells) if fold(c) in WORD_HEADINGS), None)
        words = set(map(fold, parts))
        names_counts = words & WORD_HEADINGS and words & COUNT_HEADINGS
        # Further down a plain list, "word" is an entry.
        is_at_top = index == 0 or (index == 1 and row.line > rows[0].line + 1)
        is_first_row = row.filled > 1 and all(above.filled == 1 for above in rows[:index])
        has_counts = not COUNT_HEADINGS.isdisjoint(map(fold, row.cells))
        if (
            (names_counts and (is_at_top or row.filled > 1))
            or (column is not None and (is_at_top or is_first_row))
            or (has_counts and is_first_row)
        ):
            return index + 1, column
    return 0, None


def _is_a_table(rows: list[Row]) -> bool:
    """Tell whether rows with no header are rightly split into columns.

    It takes a column of numbers to show that. Otherwise "Paris, Texas" is one entry.
    """
    wide = [row.cells for row in rows if row.filled > 1]
    counted = sum(any(map(_IS_NUMBER, cells[1:])) for cells in wide)
    numbered = sum(bool(_IS_NUMBER(cells[0])) for cells in wide)
    return not wide or counted > len(rows) / 2 or numbered >= 0.9 * len(rows)


def _non_numbers(cells: list[str]) -> list[str]:
    """Return the cells that are neither empty nor numbers."""
    return [cell for cell in cells if cell and not _IS_NUMBER(cell)]


def _most_match(pattern: str, words: list[str]) -> bool:
    """Tell whether the pattern is found in at least nine words out of ten."""
    matches = map(re.compile(pattern).search, words)
    return sum(map(bool, matches)) >= 0.9 * len(words)
