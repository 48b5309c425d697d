"""Reading the value of ``counts=`` as the table that the ranker takes."""

from collections.abc import Callable

import pyarrow as pa

from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.hearst.count_files import FILE, read_counted_pairs


def read_count_table(
    path: str, choose_columns: Callable[[Location], Columns] = lambda _: NOT_GIVEN
) -> pa.Table:
    """Read the ``out`` of ``jobs.count_hearst``, or its file, as hyponym, hypernym and count."""
    file = Location.parse(path).or_inside(FILE)
    counts = read_counted_pairs(file, choose_columns(file))
    hyponyms, hypernyms = zip(*counts, strict=True)
    return pa.table({"hyponym": hyponyms, "hypernym": hypernyms, "count": list(counts.values())})
