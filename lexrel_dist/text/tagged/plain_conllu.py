"""Reading regular CoNLL-U by whole columns, many times as fast as ``columns`` reads its lines.

``columns`` defines the format and words its errors. This reader gives the same sentences for text
that has the standard columns and nothing amiss, and declines any other.
"""

from typing import Any

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.files.text import MAX_LINE_LENGTH
from lexrel_dist.text.tagged.columns import LONGEST_SENTENCE
from lexrel_dist.text.tagged.sentences import SCHEMA, Sentences

# Cells of ASCII and Latin-1 letters with no space at an edge, which cleaning leaves as they are.
_CLEAN_CELL = r"(?:_|[!-^`-~À-ÿ]+(?: [!-^`-~À-ÿ]+)*)"
_CLEAN_WORD = rf"^(?:{_CLEAN_CELL}\t){{5}} ?$"
_NO_SPACE = np.frombuffer(b"SpaceAfter=No", np.uint8)
_TAB, _NEWLINE, _RETURN, _SPACE, _HASH, _DASH, _DOT, _ZERO, _NINE = b"\t\n\r #-.09"
_COLUMNS, _LAST_CELL_READ = 10, 5


def read_plain_conllu(content: bytes) -> Sentences | None:
    """Return the sentences of some UTF-8 text that ends in an empty line, or ``None``.

    >>> read_plain_conllu(b"1\\tCats\\tcat\\tNOUN\\t_\\t_\\t_\\t_\\t_\\t_\\n\\n").print_all()
    ['Cats ']
    """
    if b"global.columns" in content or not _is_utf8(content):
        return None
    is_regular, ids, last_words, cells, offsets, starts = _scan(np.frombuffer(content, np.uint8))
    if not is_regular or not len(ids):
        return None
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(cells)]
    words = pa.Array.from_buffers(pa.string(), len(ids), buffers).dictionary_encode()
    form, lemma, upos, xpos, features, space = _split_cells(words.dictionary)
    kinds = words.indices.to_numpy()
    texts = pc.binary_join_element_wise(form, space, "")

    is_blank = np.asarray(pc.or_(pc.equal(upos, "SPACE"), _is_invisible(form)))[kinds]
    is_word = last_words == 0
    if (is_blank & ~is_word).any():
        return None
    # A word may print nothing, or have a space added to what it prints.
    spaced = pc.binary_join_element_wise(form, "", " ")
    texts = pa.concat_arrays([texts, spaced, pa.array([""])])
    printed = _choose_texts(kinds, ids, last_words, is_blank, starts, len(form))
    is_kept = is_word & ~is_blank
    kinds = kinds[is_kept]
    fields = [
        form.take(kinds),
        pc.if_else(_is_missing(lemma), form, lemma).take(kinds),
        pc.if_else(_is_missing(upos), xpos, upos).take(kinds),
        texts.take(printed[is_kept]),
        pa.array(ids[is_kept]),
        pa.repeat("", len(kinds)),
        pc.utf8_trim(features, "_").take(kinds),
    ]
    bounds = np.append(0, np.cumsum(is_kept))[starts].astype(np.int32)
    return Sentences(pa.table([pa.ListArray.from_arrays(bounds, each) for each in fields], SCHEMA))


def _is_utf8(content: bytes) -> bool:
    try:
        pa.array([content], pa.large_binary()).cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True


def _split_cells(words: pa.Array) -> list[pa.Array]:
    """Return the clean cells of each distinct word, and then the space that follows it."""
    needs_cleaning = pc.invert(pc.match_substring_regex(words, _CLEAN_WORD))
    cleaned = [_clean_cells(word) for word in words.filter(needs_cleaning).to_pylist()]
    words = pc.replace_with_mask(words, needs_cleaning, pa.array(cleaned, pa.string()))
    cells = pc.split_pattern(words, "\t")
    return [pc.list_element(cells, at) for at in range(_LAST_CELL_READ + 1)]


def _clean_cells(word: str) -> str:
    *cells, space = normalise_characters(word).split("\t")
    return "\t".join([*(cell.strip() for cell in cells), space])


def _is_missing(cells: pa.Array) -> pa.Array:
    return pc.is_in(cells, pa.array(["_", ""]))


def _is_invisible(forms: pa.Array) -> pa.Array:
    """Tell which clean forms are blank. Cleaning has removed all else that is invisible."""
    return pc.match_substring_regex(forms, r"^[\s\pZ\x{200c}\x{200d}]*$")


@numba.njit(cache=True)
def _choose_texts(
    kinds: Any, ids: Any, last_words: Any, is_blank: Any, starts: Any, count: int
) -> NDArray[np.int32]:
    """Return what each line prints: one of ``count`` texts, of as many with a space, or nothing."""
    nothing = 2 * count
    printed = kinds.copy()
    for sentence in range(len(starts) - 1):
        contraction, contraction_end, previous = nothing, 0, -1
        for line in range(starts[sentence], starts[sentence + 1]):
            if last_words[line]:
                contraction, contraction_end = kinds[line], last_words[line]
            elif not is_blank[line]:
                if ids[line] <= contraction_end:
                    printed[line] = contraction
                contraction, previous = nothing, line
            elif previous >= 0 and printed[previous] < count:
                printed[previous] += count
    return printed


@numba.njit(cache=True)
def _scan(text: Any) -> tuple[bool, Any, Any, Any, Any, Any]:
    """Find the lines of words and of contractions, and tell whether the text is regular.

    For each such line, return its ID, the end of its range or 0, and the bytes of its cells from
    FORM to FEATS with any space after the word. Return also the line at which each sentence starts.
    """
    most = len(text) // _COLUMNS + 2
    ids, last_words = np.empty(most, np.int32), np.empty(most, np.int32)
    offsets, starts = np.zeros(most, np.int32), np.zeros(most, np.int32)
    cells = np.empty(len(text), np.uint8)
    lines = sentences = words = filled = at = 0
    is_regular = True
    while is_regular and at < len(text):
        opening = at
        if text[at] == _NEWLINE:
            is_regular = 0 < lines - starts[sentences] <= LONGEST_SENTENCE
            sentences += 1
            starts[sentences] = lines
            words = 0
        elif text[at] == _HASH:
            while text[at] != _NEWLINE:
                is_regular &= text[at] != _RETURN and text[at] != 0
                at += 1
        else:
            number, at = _read_number(text, at)
            mark, last_word = text[at], 0
            if mark in (_DASH, _DOT):
                last_word, at = _read_number(text, at + 1)
                is_regular &= last_word > 0
            else:
                words += 1
                is_regular &= number == words
            is_regular &= number >= 0 and text[at] == _TAB
            first_cell, tabs, cells_end, misc, misc_end = at + 1, 0, 0, 0, 0
            while text[at] != _NEWLINE:
                if text[at] == _TAB:
                    tabs += 1
                    if tabs == _LAST_CELL_READ + 1:
                        cells_end = at + 1
                    elif tabs == _COLUMNS - 1:
                        misc = at + 1
                    elif tabs == _COLUMNS:
                        misc_end = at
                elif text[at] < _SPACE:
                    is_regular = False
                at += 1
            is_regular &= tabs >= _COLUMNS - 1
            if is_regular and mark != _DOT:
                for place in range(first_cell, cells_end):
                    cells[filled] = text[place]
                    filled += 1
                if not _forbids_space(text, misc, misc_end or at):
                    cells[filled] = _SPACE
                    filled += 1
                ids[lines], last_words[lines] = number, last_word
                lines += 1
                offsets[lines] = filled
        is_regular &= at - opening < MAX_LINE_LENGTH
        at += 1
    is_regular &= starts[sentences] == lines
    found = ids[:lines], last_words[:lines], cells, offsets[: lines + 1], starts[: sentences + 1]
    return (is_regular, *found)


@numba.njit(cache=True, inline="always")
def _read_number(text: Any, start: int) -> tuple[int, int]:
    """Return the number of one to nine digits at ``start``, or else -1, and where it ends."""
    number, at = 0, start
    while _ZERO <= text[at] <= _NINE and at - start < 9:
        number = number * 10 + text[at] - _ZERO
        at += 1
    return (number if at > start else -1), at


@numba.njit(cache=True, inline="always")
def _forbids_space(text: Any, start: int, stop: int) -> bool:
    """Tell whether the bytes of a MISC cell have ``SpaceAfter=No``."""
    for at in range(start, stop - len(_NO_SPACE) + 1):
        same = 0
        while same < len(_NO_SPACE) and text[at + same] == _NO_SPACE[same]:
            same += 1
        if same == len(_NO_SPACE):
            return True
    return False
