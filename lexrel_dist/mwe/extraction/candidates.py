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
    """Add to the result of ``find_matches`` all that later steps need from the text.

    The new columns are the words' keys, whether there is a gap between the words, and their forms
    and positions in the order of the sentence.
    """
    words = matches["words"].combine_chunks()
    match = pc.list_parent_indices(words).to_numpy()
    sentence_starts = sentences.starts[matches["row"].to_numpy()]
    tokens = words.flatten().to_numpy() + sentence_starts[match]
    in_order = tokens[np.lexsort((tokens, match))]

    def per_match(values: Any) -> pa.ListArray:
        return pa.ListArray.from_arrays(words.offsets, values)

    def join_field(name: str) -> pa.Array:
        values = sentences.column(name).take(in_order).cast(pa.string())
        return pc.binary_join(per_match(values), " ")

    is_apart = (np.diff(tokens) != 1) & (np.diff(match) == 0)
    columns = {
        "keys": per_match(sentences.word_keys[tokens]),
        "has_gap": np.bincount(match[1:], is_apart, len(matches)) > 0,
        "source_words": join_field("form"),
        "source_positions": join_field("place"),
    }
    return pa.table(dict(zip(matches.column_names, matches.columns, strict=True)) | columns)


def compute_pair_keys(sentences: Sentences, distance: int) -> Keys:
    """Return the key of each pair of words that are ``distance`` apart in one sentence."""
    keys = sentences.word_keys
    row = np.repeat(np.arange(len(sentences)), np.diff(sentences.starts))
    in_one_sentence = row[:-distance] == row[distance:]
    return _pair_key(keys[:-distance], keys[distance:])[in_one_sentence]


def sum_key_counts(wanted: Keys, counted: Iterable[tuple[Keys, Any]]) -> Floats:
    """Return the total count of each wanted key over batches of keys and their counts."""
    distinct, index = np.unique(wanted, return_inverse=True)
    totals = np.zeros(len(distinct))
    if not len(distinct):
        return totals
    for keys, counts in counted:
        at = np.searchsorted(distinct, keys).clip(max=len(distinct) - 1)
        totals += np.bincount(at, counts * (distinct[at] == keys), len(distinct))
    return totals[index]


def frequent(occurrences: pa.Table, min_count: int) -> pa.Table:
    """Keep the occurrences of the expressions that occur at least ``min_count`` times."""
    ids = occurrences["expression"].combine_chunks().dictionary_encode().indices.to_numpy()
    return occurrences.filter(np.bincount(ids)[ids] >= min_count)


def measure(occurrences: pa.Table, count: Counter, size: int) -> pa.Table:
    """Return a row for each expression, with its count and its association measures.

    ``count`` looks up frequencies in the corpus, which has ``size`` tokens. If a word's tag varies
    between occurrences, the word is counted under all those tags.
    """
    expressions = occurrences["expression"].combine_chunks().dictionary_encode()
    ids = expressions.indices.to_numpy()
    lengths = pc.list_value_length(occurrences["keys"])
    observed = np.bincount(ids)
    # Tagged input may have a lemma with a space, so that one string stands for two lengths.
    # Only the longer occurrences are measured, since only their words are counted.
    longest = np.zeros(len(observed), int)
    np.maximum.at(longest, ids, lengths)
    values = {name: np.zeros(len(observed)) for name in MEASURES}
    for length in np.unique(longest):
        has_length = (longest[ids] == length) & (lengths.to_numpy() == length)
        rows, candidate = np.unique(ids[has_length], return_inverse=True)
        counts = _gather_counts(occurrences.filter(has_length), candidate, count, size)
        for name, function in MEASURES.items():
            values[name][rows] = function(counts)
    measures = [pa.array(column, from_pandas=True) for column in values.values()]
    return pa.table([expressions.dictionary, observed, *measures], CANDIDATES)


def _gather_counts(
    occurrences: pa.Table, candidate: Any, count: Counter, size: int
) -> CandidateCounts:
    """Look up the frequencies of the words and word pairs of candidates of one length."""
    slots = pc.list_flatten(occurrences["keys"]).to_numpy().reshape(len(occurrences), -1).T

    def margin(keys: Keys, distance: int) -> Floats:
        """Return, for each candidate, the summed frequency of its distinct keys."""
        table = pa.table({"candidate": candidate, "key": keys})
        distinct = table.group_by(["candidate", "key"], use_threads=False).aggregate([])
        counts = count(distinct["key"].to_numpy(), distance)
        return np.bincount(distinct["candidate"], counts).astype(np.float64)

    observed = np.bincount(candidate)
    has_gap = np.bincount(candidate, occurrences["has_gap"].to_numpy()) > 0
    pairs = np.full((len(observed), 3), np.nan)
    if len(slots) == 3 and not has_gap.all():
        for column, (first, second) in enumerate([(0, 1), (0, 2), (1, 2)]):
            pair_keys = _pair_key(slots[first], slots[second])
            pairs[~has_gap, column] = margin(pair_keys, second - first)[~has_gap]
    words = np.stack([margin(keys, 0) for keys in slots], axis=1)
    return CandidateCounts(observed.astype(float), words, pairs, size)


def _pair_key(first: Keys, second: Keys) -> Keys:
    return first * _ODD_MULTIPLIER + second
