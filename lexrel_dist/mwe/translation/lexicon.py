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
    """One translation of an expression, with how often it occurs and its score."""

    expression: str
    translation: str
    occurrences: int
    score: float


def rank_by_share(instances: Sequence[Occurrence]) -> list[Translation]:
    """Rank translations by their share of the expression's occurrences, best first.

    Each occurrence is weighted by its ``strength``.
    """
    totals = Counter(each.expression for each in instances)
    strengths = defaultdict(list)
    for each in instances:
        if each.translated_by:
            strengths[each.expression, each.translation].append(each.strength)
    rows = []
    for (expression, translation), weights in strengths.items():
        share = sum(weights) / totals[expression]
        rows.append(Translation(expression, translation, len(weights), share))
    return sorted(rows, key=lambda row: (-row.score, row.translation))


def build_lexicon_table(best_first: Iterable[Translation], expressions: Sequence[str]) -> pa.Table:
    """Return the ranked translations as a table, in the order of ``expressions``."""
    place = {expression: index for index, expression in enumerate(expressions)}
    ordered = sorted(best_first, key=lambda row: place[row.expression])
    rows = [
        (row.expression, rank, row.translation, row.occurrences, round(row.score, 6))
        for _, group in groupby(ordered, lambda row: row.expression)
        for rank, row in enumerate(group, 1)
    ]
    columns = [[row[i] for row in rows] for i in range(len(LEXICON))]
    return pa.table(columns, LEXICON)
