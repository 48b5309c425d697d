"""A cleaned corpus as one column of vocabulary indices, in which a mark ends each document."""

from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.words import Documents

END = -1
Tokens = NDArray[np.int32]

_ROWS_BETWEEN_SUMS = 2_000_000


def count_words(documents: Documents) -> pa.Table:
    """Return a table of each ``word`` that occurs in the documents and its ``count``."""
    counts = np.bincount(documents.ids, minlength=len(documents.words))
    return pa.table({"word": documents.words, "count": counts}).filter(counts > 0)


def sum_counts(tables: Iterable[pa.Table]) -> pa.Table:
    """Add up tables of ``word`` and ``count`` as they come, so that few are held at once."""
    held = [pa.schema({"word": pa.string(), "count": pa.int64()}).empty_table()]
    limit = 0
    for table in tables:
        held.append(table)
        if sum(map(len, held)) > limit + _ROWS_BETWEEN_SUMS:
            held = [_sum_by_word(held)]
            limit = 2 * len(held[0])
    return _sum_by_word(held)


def choose_vocabulary(
    counts: pa.Table, stopwords: Collection[str], min_count: int
) -> tuple[pa.Table, dict[str, int]]:
    """Return the kept words, commonest first, and the occurrences dropped for each reason."""
    is_stop = pc.field("word").isin(pa.array(stopwords, pa.string()))
    is_rare = pc.field("count") < min_count
    lost = {"words: stop word": is_stop, "words: rarer than min_count": is_rare & ~is_stop}
    dropped = {
        why: int(counts.filter(rows)["count"].to_numpy().sum()) for why, rows in lost.items()
    }
    kept = counts.filter(~is_stop & ~is_rare)
    return kept.sort_by([("count", "descending"), ("word", "ascending")]), dropped


def encode(documents: Documents, vocabulary: pa.ChunkedArray) -> Tokens:
    """Return the documents as vocabulary indices, with ``END`` after each.

    Words outside the vocabulary are removed, and so is a document that has no word left.
    """
    index_of_word = pc.index_in(documents.words, vocabulary).fill_null(END).to_numpy()
    ids = index_of_word[documents.ids]
    is_known = ids != END
    known_before = np.append(0, np.cumsum(is_known))
    ends = known_before[np.cumsum(documents.lengths)]
    return np.insert(ids[is_known], np.unique(ends[ends > 0]), END)


def decode(tokens: Tokens, vocabulary: pa.Array) -> pa.LargeListArray:
    """Return the list of words of each document. This is the inverse of ``encode``."""
    ends = np.flatnonzero(tokens == END)
    starts = np.append(0, ends - np.arange(len(ends)))
    return pa.LargeListArray.from_arrays(starts, vocabulary.take(tokens[tokens != END]))


def _sum_by_word(tables: list[pa.Table]) -> pa.Table:
    grouped = pa.concat_tables(tables).group_by("word", use_threads=False)
    return grouped.aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})
