"""Reading a vocabulary: one entry per line, with or without a count after it."""

import re

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, read_rows

_COUNT = re.compile(r" \d+$")
_WORD_HEADINGS = ("word", "term", "palavra", "termo")
_COUNT_HEADINGS = ("count", "frequency", "contagem", "frequencia")


def read_words(source: Location, encoding: str = "utf-8") -> list[str]:
    """The distinct entries of the first column, in their order."""
    rows = [row.cells for row in read_rows(source, encoding)]
    if rows and _is_header(rows[0], source):
        del rows[0]
    words = [cells[0] for cells in rows if cells[0]]
    # "catch 22" is an entry, unless every line ends in a number.
    if all(_COUNT.search(word) for word in words):
        words = [_COUNT.sub("", word) for word in words]
    if not words:
        raise LexrelError(f"{source} has no words. Put one on each line.")
    return list(dict.fromkeys(words))


def _is_header(cells: list[str], source: Location) -> bool:
    if source.name.lower().endswith(".parquet"):
        return True
    first, *rest = map(fold, " ".join(cells).split())
    return first in _WORD_HEADINGS and any(name in _COUNT_HEADINGS for name in rest)
