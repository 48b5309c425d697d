"""Reading the value of ``patterns=``, which is a list, one pattern, or a file of patterns."""

import re
from collections.abc import Callable, Iterator, Sequence

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.text.word_lists import PATTERN_HEADINGS

# A comment, or the empty cells that a spreadsheet adds.
_NOT_THE_PATTERN = re.compile(r"(^|\s)#.*|[,;]+$")
_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")


def read_patterns(
    given: str | Sequence[str] | None, user_file: Callable[[str], tuple[Location, str]]
) -> Sequence[str] | None:
    """Return the text of each pattern. ``user_file`` gives a path's location and encoding."""
    if not isinstance(given, str):
        return given
    if not (Location.parse(given).is_file() or _LOOKS_LIKE_A_FILE.fullmatch(given)):
        return (given,)
    source, encoding = user_file(given)
    patterns = []
    for number, text in _read_pattern_lines(source, encoding):
        try:
            patterns.append(str(Pattern.parse(text)))
        except LexrelError as error:
            raise LexrelError(f"{source}, line {number}: {error}") from error
    if not patterns:
        raise LexrelError(f"{source} has no patterns. Put one, such as 'x is a y', on each line.")
    return patterns


def _read_pattern_lines(source: Location, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each row's first cell. Patterns hold commas, so only a CSV file is split at them."""
    separator = None if is_csv(source) else "\t"
    for line, cells in read_rows(source, encoding, separator):
        first_cell = next(filter(None, cells))
        text = _NOT_THE_PATTERN.sub("", first_cell)
        if text and fold(text) not in PATTERN_HEADINGS:
            yield line, text
