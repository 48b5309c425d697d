"""From translated occurrences to each expression's ranked translations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from lexrel_dist.mwe.extraction.occurrences import Occurrence

LEXICON = pa.schema(
    {
        "expression": pa.string(),
        "rank": pa.int64(),
        "translation": pa.string(),
        "count": pa.int64(),
        "score": pa.float64(),
    }
)


class Translation(NamedTuple):
    expression: str
    translation: str
    occurrences: int
    score: float


def by_share(instances: Sequence[Occurrence]) -> list[Translation]:
    """Best first. A score is the share of the expression's occurrences, weighted by strength."""
    totals = Counter(each.expression for each in instances)
    strengths = defaultdict(list)
    for each in instances:
        if each.translated_by:
            strengths[each.expression, each.translation].append(each.strength)
    rows = (Translation(*key, len(s), sum(s) / totals[key[0]]) for key, s in strengths.items())
    return sorted(rows, key=lambda row: (-row.score, row.translation))


def lexicon_table(best_first: Iterable[Translation], expressions: Sequence[str]) -> pa.Table:
    """With the expressions in the order given."""
    place = {expression: index for index, expression in enumerate(expressions)}
    ordered = sorted(best_first, key=lambda row: place[row.expression])
    rows = [
        (row.expression, rank, row.translation, row.occurrences, round(row.score, 6))
        for _, ours in groupby(ordered, lambda row: row.expression)
        for rank, row in enumerate(ours, 1)
    ]
    return pa.table([[row[i] for row in rows] for i in range(len(LEXICON))], LEXICON)
