"""Reading the files of ``count_hearst``, or any table of hyponym, hypernym and count."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.header_search import split_header
from lexrel_dist.files.headers import Header, advise, is_number, show_row, unclear_header
from lexrel_dist.files.headings import COUNT
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import read_rows
from lexrel_dist.files.text import normalise_term
from lexrel_dist.files.totals import is_total_row
from lexrel_dist.hypernymy.datasets.pair_layout import PAIRS, TERMS

FILE, EXAMPLES = "hearst_counts.tsv", "hearst_examples.tsv"
# "2.000" is two thousand to some and two to others.
_COUNT = re.compile(r"(\d{1,18})(?:[.,]00?)?")
_COUNTED_PAIRS = replace(
    PAIRS, positions=(*TERMS, "count"), optional={"count": COUNT}, is_value=is_number
)


class Example(NamedTuple):
    """A sentence in which a Hearst pattern joins two terms."""

    hyponym: str
    hypernym: str
    sentence: str


def read_count_table(
    path: str, choose_columns: Callable[[Location], Columns] = lambda _: NOT_GIVEN
) -> pa.Table:
    """Read the ``out`` of ``jobs.count_hearst``, or its file, as hyponym, hypernym and count."""
    file = Location.parse(path).or_inside(FILE)
    counts = read_counted_pairs(file, choose_columns(file))
    hyponyms, hypernyms = zip(*counts, strict=True)
    return pa.table({"hyponym": hyponyms, "hypernym": hypernyms, "count": list(counts.values())})


def read_examples_beside(path: str) -> Iterator[Example]:
    """Yield any sentences that ``count_hearst`` has written beside these counts."""
    file = Location.parse(path).or_inside(FILE).parent / EXAMPLES
    for row in read_rows(file) if file.is_file() else ():
        if row.line > 1:
            yield Example(row.cell(0), row.cell(1), row.cell(3))


def read_counted_pairs(source: Location, columns: Columns = NOT_GIVEN) -> Counter[tuple[str, str]]:
    """Return the count of each pair, in lower case. Rows of the same pair are added up."""
    header, rows = split_header(source, read_rows(source), _COUNTED_PAIRS, columns)
    counts: Counter[tuple[str, str]] = Counter()
    indices = _list_columns(source, header)
    normalise = cache(lambda term: normalise_term(term).lower())  # Most terms recur.
    for row, following in pairwise(chain(rows, [None])):
        assert row
        if not following and counts:
            count_column = (indices[2], [str(counts.total())])
            if is_total_row(source, row, [count_column]):
                break
        hyponym, hypernym, count = map(row.cell, indices)
        whole_number = _COUNT.fullmatch(count)
        if not (hyponym and hypernym and whole_number):
            raise LexrelError(
                f"{source}, line {row.line}: expected a hyponym, a hypernym and a count in plain "
                f"digits, but found ({show_row(row)}). Pass {FILE} from jobs.count_hearst, or "
                f"name the columns as in {advise(source, 'hyponym=1,hypernym=2,count=3')}."
            )
        counts[normalise(hyponym), normalise(hypernym)] += int(whole_number[1])
    counts = +counts  # This drops the pairs whose count is zero.
    if not counts:
        raise LexrelError(f"{source} has no counted pairs. Count a larger corpus.")
    return counts


def _list_columns(source: Location, header: Header) -> list[int]:
    """Return the columns of the hyponym, the hypernym and the count."""
    roles = header.roles
    if header.row and roles and "count" not in roles:
        # Beside the two terms, a single further column can only be the count.
        others = [i for i, cell in enumerate(header.row.cells) if cell and i not in roles.values()]
        if len(others) > 1:
            raise unclear_header(source, header.row, _COUNTED_PAIRS, "cannot find the count")
        roles = roles | {"count": others[0] if others else 2}
    return [roles.get(role, index) for index, role in enumerate(_COUNTED_PAIRS.positions)]
