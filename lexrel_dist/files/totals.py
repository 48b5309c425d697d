"""The row of totals that a spreadsheet's user adds under a column of counts."""

import logging
import math
from collections.abc import Iterable, Sequence

from lexrel_dist.files.delimited import Row
from lexrel_dist.files.headers import show_row
from lexrel_dist.files.headings import fold, names
from lexrel_dist.files.locations import Location

log = logging.getLogger(__name__)

_TOTALS = names("total totals grandtotal totalgeral sum soma")


def is_total_row(source: Location, last: Row, columns: Iterable[tuple[int, Sequence[str]]]) -> bool:
    """Tell whether a last row is named "Total" and has the sum of one of the numbered columns."""
    if _TOTALS.isdisjoint(map(fold, last.cells)):
        return False
    is_total = any(_is_sum(last.cell(column), cells) for column, cells in columns)
    if is_total:
        log.info("%s: skipped the total on line %d (%s).", source.name, last.line, show_row(last))
    return is_total


def _is_sum(total: str, cells: Sequence[str]) -> bool:
    """Tell whether a cell is the sum of others, whichever mark groups their digits."""
    if total.upper().startswith(("=SUM(", "=SUBTOTAL(")):
        return True
    for grouping in ",.":
        try:
            whole, *parts = (
                float(cell.replace(grouping, "").replace(",", ".")) for cell in (total, *cells)
            )
        except ValueError:
            continue
        if math.isclose(whole, sum(parts)):
            return True
    return False
