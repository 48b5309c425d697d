"""Reading the value of ``patterns=``, which is a list, one pattern, or a file of patterns."""

import re
from collections.abc import Callable, Iterator, Sequence

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.column_choices import Columns
from lexrel_dist.files.header_search import split_header
from lexrel_dist.files.headers import Layout
from lexrel_dist.files.headings import fold
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import is_csv, read_rows
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.text.word_lists import PATTERN_HEADINGS

# A comment, or the empty cells that a spreadsheet adds.
_NOT_THE_PATTERN = re.compile(r"(^|\s)#.*|[,;]+$")
_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")
_PATTERNS = Layout(
    conventions=[{"pattern": PATTERN_HEADINGS}],
    positions=("pattern",),
    is_value=lambda cell: {"x", "y"} <= set(re.findall(r"\w+", cell.lower())),
)

# Turns a path into its location, its encoding, and what the user has said of its columns.
UserTable = Callable[[str], tuple[Location, str, Columns]]


def read_patterns(given: str | Sequence[str] | None, user_table: UserTable) -> Sequence[str] | None:
    """Return the text of each pattern."""
    if not isinstance(given, str):
        return given
    if not (Location.parse(given).is_file() or _LOOKS_LIKE_A_FILE.fullmatch(given)):
        return (given,)
    source, encoding, columns = user_table(given)
    patterns = []
    for number, text in _read_pattern_lines(source, encoding, columns):
        try:
            patterns.append(str(Pattern.parse(text)))
        except LexrelError as error:
            raise LexrelError(f"{source}, line {number}: {error}") from error
    if not patterns:
        raise LexrelError(f"{source} has no patterns. Put one, such as 'x is a y', on each line.")
    return patterns


def _read_pattern_lines(
    source: Location, encoding: str, columns: Columns
) -> Iterator[tuple[int, str]]:
    """Yield each row's pattern. Patterns hold commas, so only a CSV file is split at them."""
    separator = None if is_csv(source) else "\t"
    table = read_rows(source, encoding, separator)
    uncommented = (row for row in table if not next(filter(None, row.cells)).startswith("#"))
    header, rows = split_header(source, uncommented, _PATTERNS, columns)
    for row in rows:
        cell = row.cell(header.roles["pattern"]) if header.roles else next(filter(None, row.cells))
        text = _NOT_THE_PATTERN.sub("", cell)
        # A heading is never a pattern, so its repeats in joined lists are beyond doubt.
        if text and fold(text) not in PATTERN_HEADINGS:
            yield row.line, text
