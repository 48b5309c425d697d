"""How each occurrence of a term is used: its neighbours, its tag and its case."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.tagged.sentences import Sentences

# The words on each side that tell one context from another.
_WINDOW = 2
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def describe_usage(occurrences: pa.Table, sentences: Sentences, first_number: int) -> pa.Table:
    """Return a row for each occurrence in some sentences, which are numbered from ``first_number``.

    ``context`` is a hash of the words around it. ``before`` and ``after`` are the lemmas of the
    nouns or adjectives that carry its phrase on, directly or over a preposition, or else null.
    """
    rows = occurrences["sentence"].to_numpy() - first_number
    starts, stops = sentences.starts[rows], sentences.starts[rows + 1]
    words = occurrences["words"].combine_chunks()
    positions = words.flatten().to_numpy()
    offsets = words.offsets.to_numpy()[:-1] - words.offsets[0].as_py()
    first = starts + np.minimum.reduceat(positions, offsets)
    last = starts + np.maximum.reduceat(positions, offsets)
    tags = sentences.column("upos")
    lemmas = pc.utf8_lower(sentences.column("lemma"))

    def look_up(column: pa.Array, tokens: NDArray[np.int64]) -> pa.Array:
        """Return the column's values at the tokens, or null past the edge of the sentence."""
        return column.take(pa.array(tokens, mask=(tokens < starts) | (tokens >= stops)))

    def has_tag(tokens: NDArray[np.int64], *wanted: str) -> NDArray[np.bool_]:
        return np.asarray(pc.is_in(look_up(tags, tokens), pa.array(wanted)))

    def find_neighbour(edge: NDArray[np.int64], step: int) -> pa.Array:
        tokens = edge + step
        tokens += step * has_tag(tokens, "ADP")
        is_nominal = has_tag(tokens, "NOUN", "PROPN", "ADJ")
        return pc.if_else(is_nominal, look_up(lemmas, tokens), None)

    context = np.zeros(len(rows), np.uint64)
    for distance in range(1, _WINDOW + 1):
        for tokens in (first - distance, last + distance):
            keys = look_up(pa.array(sentences.word_keys), tokens).fill_null(0)
            context = context * _ODD_MULTIPLIER + keys.to_numpy()
    # The last word's case is the term's own, even at the start of a sentence.
    is_capitalised = pc.match_substring_regex(look_up(sentences.column("form"), last), r"^\p{Lu}")
    return pa.table(
        {
            "context": context,
            "before": find_neighbour(first, -1),
            "after": find_neighbour(last, 1),
            "is_verb": has_tag(first, "VERB"),
            "is_adjective": has_tag(first, "ADJ") & (first == last),
            "is_capitalised": is_capitalised,
        }
    )
