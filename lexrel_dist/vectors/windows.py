"""Counting the words that occur near each other.

A task owns some words, scans the corpus for them, and so ends with their whole rows: nothing
is shuffled, and the counts do not depend on how the words are shared out.
"""

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexrel_dist.text.encoded import END, Tokens

Longs = NDArray[np.int64]


def count_windows(tokens: Tokens, frequencies: Longs, owned: Longs, window: int) -> csr_array:
    """Return a matrix whose row i counts the words within ``window`` places of ``owned[i]``.

    A window never crosses the end of a document. ``frequencies`` are those of the whole corpus, of
    which ``tokens`` may be a section.
    """
    room = np.append(0, np.cumsum(np.minimum(frequencies[owned], len(tokens))))
    places, ends = _find_places(tokens, len(frequencies), owned, room)
    occurrences = ends - room[:-1]
    most_cells = np.minimum(occurrences * 2 * window, len(frequencies)).sum()
    # The bound is loose, but pages that are never written take no memory.
    contexts = np.empty(most_cells, np.int32)
    counts = np.empty(most_cells, np.int64)
    starts = _count_contexts(tokens, len(frequencies), places, room, ends, window, contexts, counts)
    cells = counts[: starts[-1]], contexts[: starts[-1]], starts
    return csr_array(cells, shape=(len(owned), len(frequencies)))


@numba.njit(cache=True)
def _find_places(tokens: Tokens, size: int, owned: Longs, room: Longs) -> tuple[Longs, Longs]:
    """Return ``places`` and ``ends``: owned word i occurs at ``places[room[i]:ends[i]]``."""
    row_of = np.full(size + 1, -1, np.int32)  # The spare last entry answers for END.
    row_of[owned] = np.arange(len(owned))
    places = np.empty(room[-1], np.int64)
    ends = room[:-1].copy()
    for place in range(len(tokens)):
        row = row_of[tokens[place]]
        if row >= 0:
            places[ends[row]] = place
            ends[row] += 1
    return places, ends


@numba.njit(cache=True)
def _count_contexts(
    tokens: Tokens,
    size: int,
    places: Longs,
    room: Longs,
    ends: Longs,
    window: int,
    contexts: Tokens,
    counts: Longs,
) -> Longs:
    """Fill ``contexts`` and ``counts`` row by row, and return where each row starts."""
    totals = np.zeros(size, np.int64)
    # A bit for each context that was seen: reading the bits gives them in order, with no sort.
    seen = np.zeros(size // 64 + 1, np.uint64)
    starts = np.zeros(len(ends) + 1, np.int64)
    cell = 0
    one = np.uint64(1)
    for row in range(len(ends)):
        for place in places[room[row] : ends[row]]:
            for step, reach in ((-1, place), (1, len(tokens) - 1 - place)):
                for distance in range(1, min(window, reach) + 1):
                    context = tokens[place + step * distance]
                    if context == END:
                        break
                    totals[context] += 1
                    seen[context >> 6] |= one << np.uint64(context & 63)
        for block in range(len(seen)):
            while seen[block]:
                bit: int = trailing_zeros(seen[block])  # type: ignore[call-arg]
                context = 64 * block + np.int64(bit)
                contexts[cell] = context
                counts[cell] = totals[context]
                totals[context] = 0
                seen[block] &= seen[block] - one
                cell += 1
        starts[row + 1] = cell
    return starts
