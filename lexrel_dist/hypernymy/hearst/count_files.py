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
    """Terms are in lower case, and the rows of one pair add up."""
    header, rows = split_header(read_rows(source), _named_columns)
    counts: Counter[tuple[str, str]] = Counter()
    for row in rows:
        hyponym, hypernym, count = map(row.cell, header.columns if header else range(3))
        if not (hyponym and hypernym and (whole := _COUNT.fullmatch(count))):
            raise LexrelError(
                f"{source}, line {row.line}: expected a hyponym, a hypernym and a count in plain "
                f"digits. Pass {FILE} from jobs.count_hearst, or a table like it."
            )
        counts[normalise_term(hyponym).lower(), normalise_term(hypernym).lower()] += int(whole[1])
    if not +counts:
        raise LexrelError(f"{source} has no counted pairs. Count a larger corpus.")
    return +counts


def _named_columns(cells: list[str]) -> list[int]:
    if not (roles := find_roles(cells)) or any(map(_COUNT.fullmatch, cells)):
        return []
    terms = [roles["hyponym"], roles["hypernym"]]
    others = [i for i, cell in enumerate(cells) if cell and i not in terms]
    named = [i for i in others if fold(cells[i]) in COUNT_HEADINGS]
    return [*terms, (named or others or [2])[0]]
