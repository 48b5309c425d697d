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
    counts = np.bincount(documents.ids, minlength=len(documents.words))
    return pa.table({"word": documents.words, "count": counts}).filter(counts > 0)


def sum_counts(tables: Iterable[pa.Table]) -> pa.Table:
    """Tables of ``word`` and ``count``, added up as they come so that few are held at once."""
    held, limit = [pa.schema({"word": pa.string(), "count": pa.int64()}).empty_table()], 0
    for table in tables:
        held.append(table)
        if sum(map(len, held)) > limit + _ROWS_BETWEEN_SUMS:
            held = [_summed(held)]
            limit = 2 * len(held[0])
    return _summed(held)


def choose_vocabulary(
    counts: pa.Table, stopwords: Collection[str], min_count: int
) -> tuple[pa.Table, dict[str, int]]:
    """The words that are kept, commonest first, and how many occurrences of the others go."""
    is_stop = pc.field("word").isin(pa.array(stopwords, pa.string()))
    is_rare = pc.field("count") < min_count
    lost = {"words: stop word": is_stop, "words: rarer than min_count": is_rare & ~is_stop}
    dropped = {
        why: int(counts.filter(rows)["count"].to_numpy().sum()) for why, rows in lost.items()
    }
    kept = counts.filter(~is_stop & ~is_rare)
    return kept.sort_by([("count", "descending"), ("word", "ascending")]), dropped


def encode(documents: Documents, vocabulary: pa.ChunkedArray) -> Tokens:
    """Words outside the vocabulary close up, and a document with none left goes."""
    ids = pc.index_in(documents.words, vocabulary).fill_null(END).to_numpy()[documents.ids]
    is_known = ids != END
    ends = np.append(0, np.cumsum(is_known))[np.cumsum(documents.lengths)]
    return np.insert(ids[is_known], np.unique(ends[ends > 0]), END)


def decode(tokens: Tokens, vocabulary: pa.Array) -> pa.LargeListArray:
    """The words of each document."""
    ends = np.flatnonzero(tokens == END)
    starts = np.append(0, ends - np.arange(len(ends)))
    return pa.LargeListArray.from_arrays(starts, vocabulary.take(tokens[tokens != END]))


def _summed(tables: list[pa.Table]) -> pa.Table:
    grouped = pa.concat_tables(tables).group_by("word", use_threads=False)
    return grouped.aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})
