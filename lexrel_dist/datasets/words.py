"""Word lists: a user's, with or without a count after each entry, or a language's own."""

import re

import wordfreq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import Row, fold, read_rows

_NUMBER = r"-?\d[\d.,]*(?:e-?\d+)?"
_WORD_HEADINGS = {"word", "words", "term", "terms", "palavra", "palavras", "termo", "termos"}
_COUNT_HEADINGS = {"count", "freq", "frequency", "contagem", "frequencia"}
_LINES_BEFORE_HEADER = 5


def read_words(source: Location, encoding: str = "utf-8") -> list[str]:
    """The distinct entries, in order, of the column named word or term, or else the first."""
    rows = list(read_rows(source, encoding))
    start, column = _below_header(rows)
    if source.name.lower().endswith(".parquet"):
        start = 1
    rows = [row for row in rows[start:] if not row.cells[0].startswith("# ")]
    for index in range(max((len(row.cells) for row in rows), default=0)):
        words = [word for row in rows if (word := "".join(row.cells[index : index + 1]))]
        if index == column or (column is None and words and not _mostly(f"^{_NUMBER}$", words)):
            break
    else:
        words = []
    if not words:
        raise LexrelError(f"{source} has no words. Put one on each line.")
    # "catch 22" is an entry, unless the other lines end in a number too.
    for count in (f" {_NUMBER}$", f"^{_NUMBER} "):
        if _mostly(count, words):
            words = [re.sub(count, "", word) for word in words]
    return list(dict.fromkeys(words))


def commonest_words(language: str, count: int) -> list[str]:
    if language not in wordfreq.available_languages():
        raise LexrelError(f"There is no built-in list of common words for '{language}'.")
    return wordfreq.top_n_list(language, count)


def _below_header(rows: list[Row]) -> tuple[int, int | None]:
    """Where the entries start, and which column the header names."""
    for index, row in enumerate(rows[:_LINES_BEFORE_HEADER]):
        cells = [fold(cell) for cell in row.cells]
        column = next((i for i, cell in enumerate(cells) if cell in _WORD_HEADINGS), None)
        words = {fold(word) for word in " ".join(row.cells).split()}
        # Further down a plain list, "word" is an entry.
        is_set_off = index == 0 or row.line > rows[index - 1].line + 1
        has_counts = any(re.fullmatch(_NUMBER, cell) for cell in " ".join(row.cells).split())
        names_counts = words & _WORD_HEADINGS and words & _COUNT_HEADINGS
        if not has_counts and (names_counts or (column is not None and is_set_off)):
            return index + 1, column
    return 0, None


def _mostly(pattern: str, words: list[str]) -> bool:
    return sum(map(bool, map(re.compile(pattern).search, words))) > 0.6 * len(words)
