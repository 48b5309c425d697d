"""Reading a table of hyponym, hypernym and count."""

import re
from collections import Counter

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, read_rows, split_header
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.datasets.headings import find_roles
from lexrel_dist.text.word_lists import COUNT_HEADINGS

FILE = "hearst_counts.tsv"
# "2.000" is two thousand to some and two to others.
_COUNT = re.compile(r"(\d{1,18})(?:[.,]00?)?")


def read_counted_pairs(source: Location) -> Counter[tuple[str, str]]:
    """Return the count of each pair, in lower case. Rows of the same pair are added up."""
    header, rows = split_header(read_rows(source), _find_columns)
    counts: Counter[tuple[str, str]] = Counter()
    columns = header.columns if header else range(3)
    for row in rows:
        hyponym, hypernym, count = map(row.cell, columns)
        whole_number = _COUNT.fullmatch(count)
        if not (hyponym and hypernym and whole_number):
            raise LexrelError(
                f"{source}, line {row.line}: expected a hyponym, a hypernym and a count in plain "
                f"digits. Pass {FILE} from jobs.count_hearst, or a table like it."
            )
        pair = (normalise_term(hyponym).lower(), normalise_term(hypernym).lower())
        counts[pair] += int(whole_number[1])
    counts = +counts  # This drops the pairs whose count is zero.
    if not counts:
        raise LexrelError(f"{source} has no counted pairs. Count a larger corpus.")
    return counts


def _find_columns(cells: list[str]) -> list[int]:
    """Return the columns of the hyponym, the hypernym and the count, or [] for a row of data."""
    roles = find_roles(cells)
    if not roles or any(map(_COUNT.fullmatch, cells)):
        return []
    terms = [roles["hyponym"], roles["hypernym"]]
    others = [i for i, cell in enumerate(cells) if cell and i not in terms]
    named = [i for i in others if fold(cells[i]) in COUNT_HEADINGS]
    count_columns = named or others or [2]
    return [*terms, count_columns[0]]
