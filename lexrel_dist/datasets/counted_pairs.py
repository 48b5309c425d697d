"""Reading a table of hyponym, hypernym and count."""

import re
from collections import Counter

from lexrel_dist.datasets.headings import find_roles
from lexrel_dist.datasets.words import COUNT_HEADINGS
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, read_rows
from lexrel_dist.files.text import spelled

FILE = "hearst_counts.tsv"
# "2.000" is two thousand to some and two to others.
_COUNT = re.compile(r"(\d{1,18})(?:[.,]00?)?")
_ROWS_BEFORE_HEADER = 5


def read_counted_pairs(source: Location) -> Counter[tuple[str, str]]:
    """Terms are in lower case, and the rows of one pair add up."""
    rows = list(read_rows(source))
    columns, start = [0, 1, 2], 0
    for index, row in enumerate(rows[:_ROWS_BEFORE_HEADER]):
        if (roles := find_roles(row.cells)) and not any(map(_COUNT.fullmatch, row.cells)):
            terms = [roles["hyponym"], roles["hypernym"]]
            others = [i for i, cell in enumerate(row.cells) if cell and i not in terms]
            named = [i for i in others if fold(row.cells[i]) in COUNT_HEADINGS]
            columns, start = [*terms, *(named or others or [2])[:1]], index + 1
            break
    counts: Counter[tuple[str, str]] = Counter()
    for line, cells in rows[start:]:
        hyponym, hypernym, count = (cells[i] if i < len(cells) else "" for i in columns)
        if not (hyponym and hypernym and (whole := _COUNT.fullmatch(count))):
            raise LexrelError(
                f"{source}, line {line}: expected a hyponym, a hypernym and a count in plain "
                f"digits. Pass {FILE} from jobs.count_hearst, or a table like it."
            )
        counts[spelled(hyponym).lower(), spelled(hypernym).lower()] += int(whole[1])
    if not +counts:
        raise LexrelError(f"{source} has no counted pairs. Count a larger corpus.")
    return +counts
