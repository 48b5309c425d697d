"""From the occurrences of expressions to their counts and association measures."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.mwe.extraction.measures import MEASURES, CandidateCounts, Floats
from lexrel_dist.text.tagged.sentences import Sentences

Keys = NDArray[np.uint64]
# How often the corpus has each key, as words (distance 0) or as pairs of words that far apart.
Counter = Callable[[Keys, int], Floats]

CANDIDATES = pa.schema(
    {"expression": pa.string(), "count": pa.int64()} | dict.fromkeys(MEASURES, pa.float64())
)
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def describe(matches: pa.Table, sentences: Sentences) -> pa.Table:
    """Adds to ``find_matches`` what later steps need, so that they can leave the text alone."""
    words = matches["words"].combine_chunks()
    match = pc.list_parent_indices(words).to_numpy()
    tokens = words.flatten().to_numpy() + sentences.starts[matches["row"].to_numpy()][match]
    in_order = tokens[np.lexsort((tokens, match))]

    def listed(values: Any) -> pa.ListArray:
        return pa.ListArray.from_arrays(words.offsets, values)

    def joined(name: str) -> pa.Array:
        return pc.binary_join(listed(sentences.column(name).take(in_order).cast(pa.string())), " ")

    is_apart = (np.diff(tokens) != 1) & (np.diff(match) == 0)
    columns = {
        "keys": listed(sentences.word_keys[tokens]),
        "has_gap": np.bincount(match[1:], is_apart, len(matches)) > 0,
        "source_words": joined("form"),
        "source_positions": joined("place"),
    }
    return pa.table(dict(zip(matches.column_names, matches.columns, strict=True)) | columns)


def keys_apart(sentences: Sentences, distance: int) -> Keys:
    """Return the key of each pair of words that are so far apart in one sentence."""
    keys = sentences.word_keys
    row = np.repeat(np.arange(len(sentences)), np.diff(sentences.starts))
    return _pair_key(keys[:-distance], keys[distance:])[row[:-distance] == row[distance:]]


def totals_of(wanted: Keys, counted: Iterable[tuple[Keys, Any]]) -> Floats:
    """For each wanted key, the sum of its counts in some lists of keys with their counts."""
    distinct, index = np.unique(wanted, return_inverse=True)
    totals = np.zeros(len(distinct))
    for keys, counts in counted if len(distinct) else ():
        at = np.searchsorted(distinct, keys).clip(max=len(distinct) - 1)
        totals += np.bincount(at, counts * (distinct[at] == keys), len(distinct))
    return totals[index]


def frequent(occurrences: pa.Table, min_count: int) -> pa.Table:
    ids = occurrences["expression"].combine_chunks().dictionary_encode().indices.to_numpy()
    return occurrences.filter(np.bincount(ids)[ids] >= min_count)


def measure(occurrences: pa.Table, count: Counter, size: int) -> pa.Table:
    """A row for each expression. Where its words' tags vary, each word counts under them all."""
    expressions = occurrences["expression"].combine_chunks().dictionary_encode()
    ids, lengths = expressions.indices.to_numpy(), pc.list_value_length(occurrences["keys"])
    observed = np.bincount(ids)
    # Tagged input may have a lemma with a space, so that one string stands for two lengths.
    longest = np.zeros(len(observed), int)
    np.maximum.at(longest, ids, lengths)
    values = {name: np.zeros(len(observed)) for name in MEASURES}
    for length in np.unique(longest):
        ours = (longest[ids] == length) & (lengths.to_numpy() == length)
        rows, candidate = np.unique(ids[ours], return_inverse=True)
        counts = _counts(occurrences.filter(ours), candidate, observed[rows], count, size)
        for name, function in MEASURES.items():
            values[name][rows] = function(counts)
    measures = [pa.array(column, from_pandas=True) for column in values.values()]
    return pa.table([expressions.dictionary, observed, *measures], CANDIDATES)


def _counts(
    occurrences: pa.Table, candidate: Any, observed: Any, count: Counter, size: int
) -> CandidateCounts:
    slots = pc.list_flatten(occurrences["keys"]).to_numpy().reshape(len(occurrences), -1).T

    def margin(keys: Keys, distance: int) -> Floats:
        table = pa.table({"candidate": candidate, "key": keys})
        distinct = table.group_by(["candidate", "key"], use_threads=False).aggregate([])
        counts = count(distinct["key"].to_numpy(), distance)
        return np.bincount(distinct["candidate"], counts).astype(np.float64)

    has_gap = np.bincount(candidate, occurrences["has_gap"].to_numpy()) > 0
    pairs = np.full((len(observed), 3), np.nan)
    if len(slots) == 3 and not has_gap.all():
        for column, (a, b) in enumerate([(0, 1), (0, 2), (1, 2)]):
            pairs[~has_gap, column] = margin(_pair_key(slots[a], slots[b]), b - a)[~has_gap]
    words = np.stack([margin(keys, 0) for keys in slots], axis=1)
    return CandidateCounts(observed.astype(float), words, pairs, size)


def _pair_key(first: Keys, second: Keys) -> Keys:
    return first * _ODD_MULTIPLIER + second
