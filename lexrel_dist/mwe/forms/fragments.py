"""Runs of words that open or end with a function word, such as *por meio de* or *of the*.

They have no singular and no infinitive, so they are printed as they were written. Most n-grams are
of this kind, which is why this file works on whole columns.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.tagged.tags import FUNCTION_WORDS, VERBS

_CANNOT_OPEN = {*FUNCTION_WORDS, "NUM", "PRON"}
_CANNOT_END = {"CCONJ", "DET", "PUNCT", "SCONJ"}
_ENDS_ONLY_AFTER_A_VERB = {"ADP", "AUX", "PART", "PRON"}


def find_fragments(tokens: pa.Table, places: pa.ListArray) -> NDArray[np.bool_]:
    """Tell which occurrences are fragments. ``places`` has each one's rows in ``tokens``."""
    rows = places.flatten().to_numpy()
    offsets = places.offsets.to_numpy()
    first, last = rows[offsets[:-1]], rows[offsets[1:] - 1]

    def has_tag(at: NDArray[np.int64], tags: set[str]) -> NDArray[np.bool_]:
        return np.asarray(pc.is_in(tokens["upos"], pa.array(tags)))[at]

    ends_badly = has_tag(last, _ENDS_ONLY_AFTER_A_VERB) & ~has_tag(first, VERBS)
    ends_badly |= has_tag(last, _CANNOT_END)
    # Taggers take the letter of "vitamina A" for an article.
    ends_badly &= ~np.asarray(pc.utf8_is_upper(tokens["form"].take(last)))
    owner = pc.list_parent_indices(places).to_numpy()
    is_apart = (np.diff(rows) != 1) & (np.diff(owner) == 0)
    has_gap = np.bincount(owner[1:], is_apart, len(places)) > 0
    return (has_tag(first, _CANNOT_OPEN) | ends_badly) & ~has_gap


def print_fragments(tokens: pa.Table, places: pa.ListArray) -> pa.Array:
    """Return each fragment as it was written, less the part of a contraction that is outside it."""
    if not len(places):
        return pa.array([], pa.string())
    words = tokens.select(["form", "text", "lemma", "upos"]).take(places.flatten())
    form, text, lemma, upos = (column.chunk(0) for column in words)
    offsets = places.offsets.to_numpy()
    is_first = np.zeros(len(words), bool)
    is_first[offsets[:-1]] = True
    is_last = np.roll(is_first, -1)
    # The later words of a contraction have no text of their own.
    is_silent = np.asarray(pc.equal(text, ""))
    text = pc.if_else(is_first & is_silent, pc.binary_join_element_wise(form, "", " "), text)
    text = pc.if_else(is_last & ~is_silent, form, text)
    is_preposition = is_last & np.asarray(pc.equal(upos, "ADP"))
    bare = pc.replace_substring_regex(pc.utf8_lower(lemma.filter(is_preposition)), r"\b[ +].*", "")
    text = pc.replace_with_mask(text, is_preposition, bare)
    return pc.utf8_trim_whitespace(pc.binary_join(pa.ListArray.from_arrays(offsets, text), ""))
