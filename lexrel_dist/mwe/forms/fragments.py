"""Runs of words that open or end with a function word, such as *por meio de* or *of the*.

They have no singular and no infinitive, so they are printed as they were written. Most n-grams are
of this kind, which is why this file works on whole columns.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.text.tagged.tags import FUNCTION_WORDS, VERBS

_CANNOT_OPEN = {*FUNCTION_WORDS, "NUM", "PRON"}
_CANNOT_END = {"CCONJ", "DET", "PUNCT", "SCONJ"}
_ENDS_ONLY_AFTER_A_VERB = {"ADP", "AUX", "PART", "PRON"}


def find_fragments(words: pa.Table, phrases: Phrases) -> NDArray[np.bool_]:
    """Tell which phrases, whose tokens are rows of ``words``, are fragments if they have no gap."""

    def has_tag(tags: set[str]) -> NDArray[np.bool_]:
        return np.asarray(pc.is_in(words["upos"], pa.array(tags)))

    first, last = phrases.first, phrases.last
    ends_badly = has_tag(_ENDS_ONLY_AFTER_A_VERB)[last] & ~has_tag(VERBS)[first]
    ends_badly |= has_tag(_CANNOT_END)[last]
    # Taggers take the letter of "vitamina A" for an article.
    ends_badly &= ~np.asarray(pc.utf8_is_upper(words["form"]))[last]
    return has_tag(_CANNOT_OPEN)[first] | ends_badly


def print_fragments(words: pa.Table, phrases: Phrases) -> pa.Array:
    """Return each fragment as it was written, less the part of a contraction that is outside it."""
    form, text, lemma, upos = (
        words[name].combine_chunks() for name in ("form", "text", "lemma", "upos")
    )
    # The later words of a contraction have no text of their own.
    is_silent = pc.equal(text, "")
    as_first = pc.if_else(is_silent, pc.binary_join_element_wise(form, "", " "), text)
    is_preposition = pc.equal(upos, "ADP")
    bare = pc.replace_substring_regex(pc.utf8_lower(lemma.filter(is_preposition)), r"\b[ +].*", "")
    as_last = pc.replace_with_mask(pc.if_else(is_silent, text, form), is_preposition, bare)
    alone = pc.replace_with_mask(form, is_preposition, bare)

    spellings = pa.concat_arrays([text, as_first, as_last, alone])
    chosen = phrases.tokens.copy()
    chosen[phrases.offsets[:-1]] += len(words)
    chosen[phrases.offsets[1:] - 1] += 2 * len(words)
    return pc.utf8_trim_whitespace(pc.binary_join(phrases.nest(spellings.take(chosen)), ""))
