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
    """A vocabulary, whose lines may also be a word and a count with just a space between."""
    words, is_one_column = _entries(source, encoding)
    # "catch 22" is an entry, unless the other lines end in a number too.
    for count in (f" {_NUMBER}$", f"^{_NUMBER} "):
        if is_one_column and _mostly(count, words):
            words = [re.sub(count, "", word) for word in words]
    return list(dict.fromkeys(words))


def read_terms(source: Location, encoding: str | None = "utf-8") -> list[str]:
    """The distinct entries, in order and as they are written."""
    return list(dict.fromkeys(_entries(source, encoding)[0]))


def commonest_words(language: str, count: int) -> list[str]:
    if language not in wordfreq.available_languages():
        raise LexrelError(f"There is no built-in list of common words for '{language}'.")
    return wordfreq.top_n_list(language, count)


def _entries(source: Location, encoding: str | None) -> tuple[list[str], bool]:
    """The column named word or term, or else the first of words; and whether it is the only one."""

    def read(delimiter: str | None) -> list[Row]:
        rows = read_rows(source, encoding, delimiter)
        return [row for row in rows if not row.cells[0].startswith("# ")]

    start, column = _below_header(rows := read(None))
    if rows and rows[0].line == 0:  # Parquet's names.
        start = 1
    elif not (start and len(rows[start - 1].cells) > 1) and not _is_a_table(rows[start:]):
        rows = read("\t")
    table = [row.cells for row in rows[start:]]
    columns = [list(filter(None, cells)) for cells in zip_longest(*table)]
    if column is None:
        column = next((i for i, cells in enumerate(columns) if _texts(cells)), 0)
    if not any(columns[column : column + 1]):
        raise LexrelError(f"{source} has no words. Put one on each line.")
    return columns[column], sum(map(bool, columns)) == 1


def _below_header(rows: list[Row]) -> tuple[int, int | None]:
    """Where the entries start, and which column the header names."""
    for index, row in enumerate(rows[:_LINES_BEFORE_HEADER]):
        parts = " ".join(row.cells).split()
        if _texts(parts) != parts:  # "word 12" is an entry with its count.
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
    """With no header and no numbers to make it one, "Paris, Texas" is one entry."""
    wide = [row.cells for row in rows if row.filled > 1]
    counted = sum(any(map(_IS_NUMBER, cells[1:])) for cells in wide)
    numbered = sum(bool(_IS_NUMBER(cells[0])) for cells in wide)
    return not wide or counted > len(rows) / 2 or numbered >= 0.9 * len(rows)


def _texts(cells: list[str]) -> list[str]:
    """The cells that are neither empty nor numbers."""
    return [cell for cell in cells if cell and not _IS_NUMBER(cell)]


def _mostly(pattern: str, words: list[str]) -> bool:
    return sum(map(bool, map(re.compile(pattern).search, words))) >= 0.9 * len(words)
