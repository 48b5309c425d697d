"""Which capitals belong to a word, and which it has only from its place in the text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.tagged.sentences import Sentences

# A token's case is genuine, or borrowed from its place, or the text does not tell which.
_GENUINE, _BORROWED, _DOUBTFUL = range(3)

_BEFORE_A_CAPITAL = pa.array([*'.!?:…"“«¿¡—\u2013•*', "..."])
# "IP", "pH" and the "T" of "T-cell" are not explained by the start of a sentence.
_PLAIN_CAPITAL = r"^(\p{Lu}\p{Ll}\P{Lu}*|[AEOÀÉY])$"


def restore_case(sentences: Sentences, upos: pa.Array) -> dict[str, pa.Array]:
    """Return the tokens' ``form`` and ``text`` without borrowed capitals, and ``case_is_sure``.

    Where the text does not tell, only a proper noun keeps its capital.
    """
    verdicts = _judge_capitals(sentences)
    is_name = np.asarray(pc.equal(upos, "PROPN"))
    is_lowered = (verdicts == _BORROWED) | ((verdicts == _DOUBTFUL) & ~is_name)
    columns = {"case_is_sure": pa.array(verdicts == _GENUINE)}
    for name in ("form", "text"):
        written = sentences.column(name)
        lowered = pc.utf8_lower(written.filter(is_lowered))
        columns[name] = pc.replace_with_mask(written, is_lowered, lowered)
    return columns


def _judge_capitals(sentences: Sentences) -> NDArray[np.int64]:
    """Judge each token. One that opens a sentence or is in a heading goes by its other uses."""
    encoded = sentences.column("form").dictionary_encode()
    forms = encoded.dictionary
    ids = encoded.indices.to_numpy()
    lengths = np.diff(sentences.starts)
    rows = np.repeat(np.arange(len(sentences)), lengths)

    def matches(pattern: str) -> NDArray[np.bool_]:
        return np.asarray(pc.match_substring_regex(forms, pattern))[ids]

    opens = np.roll(np.asarray(pc.is_in(forms, _BEFORE_A_CAPITAL))[ids], 1)
    # The opening word is the first with a letter, after any bracket or number of a list.
    lettered = np.flatnonzero(matches(r"\pL"))
    opens[lettered[np.diff(rows[lettered], prepend=-1) != 0]] = True
    # A heading has no small letter, and a word too long to be taken for an acronym.
    has_small = np.bincount(rows, matches(r"\p{Ll}"), len(lengths)) > 0
    has_long_word = np.bincount(rows, matches(r"\p{Lu}{6}"), len(lengths)) > 0
    is_suspect = (opens & matches(_PLAIN_CAPITAL)) | (has_long_word & ~has_small)[rows]

    elsewhere = np.bincount(ids[~is_suspect], minlength=len(forms))
    lower_ids = pc.index_in(pc.utf8_lower(forms), forms).fill_null(len(forms)).to_numpy()
    in_lower_case = np.append(elsewhere, 0)[lower_ids]
    verdicts = np.full(len(forms), _DOUBTFUL)
    verdicts[(elsewhere > 0) & (in_lower_case == 0)] = _GENUINE
    verdicts[(elsewhere == 0) & (in_lower_case > 0)] = _BORROWED
    return np.where(is_suspect, verdicts[ids], _GENUINE)
