"""Association measures, as functions of counts. To add one, list it in ``MEASURES``."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CandidateCounts:
    """A row for each candidate, all of one length, in a corpus of ``size`` tokens.

    ``pairs`` counts words 0 and 1, 0 and 2, and 1 and 2 at their distances, and is NaN unless
    the candidate is three words that never have a gap.
    """

    observed: Floats
    words: Floats
    pairs: Floats
    size: int

    @cached_property
    def expected(self) -> Floats:
        return self.size * (self.words / self.size).prod(axis=1)


def mle(counts: CandidateCounts) -> Floats:
    return counts.observed / counts.size


def pmi(counts: CandidateCounts) -> Floats:
    return np.log2(counts.observed / counts.expected)


def t_score(counts: CandidateCounts) -> Floats:
    return (counts.observed - counts.expected) / np.sqrt(counts.observed)


def dice(counts: CandidateCounts) -> Floats:
    return counts.words.shape[1] * counts.observed / counts.words.sum(axis=1)


def log_likelihood(counts: CandidateCounts) -> Floats:
    """G² in natural logarithms, over the table of each word being there or not."""
    length, words = counts.words.shape[1], counts.words.T
    if length > 3:
        return np.full(len(counts.observed), np.nan)
    # Along each axis, 0 is "this word or any other" and 1 is "this word".
    table = np.empty((2,) * length + counts.observed.shape)
    pairs = {(1, 1, 0): 0, (1, 0, 1): 1, (0, 1, 1): 2}
    for cell in product((0, 1), repeat=length):
        if sum(cell) == 1:
            table[cell] = words[cell.index(1)]
        elif cell in pairs:
            table[cell] = counts.pairs[:, pairs[cell]]
        else:
            table[cell] = counts.observed if all(cell) else counts.size
    for axis in range(length):  # Now 0 is "any other word".
        along = np.moveaxis(table, axis, 0)
        along[0] -= along[1]
    total = np.zeros(len(counts.observed))
    for cell in product((0, 1), repeat=length):
        shares = np.where(np.array(cell)[:, None], words, counts.size - words) / counts.size
        # Across gaps, one token can be in two occurrences, which can take a cell below zero.
        observed, expected = table[cell].clip(0), counts.size * shares.prod(axis=0)
        total += xlogy(observed, observed / np.where(expected > 0, expected, 1))
    return 2 * total


MEASURES: dict[str, Callable[[CandidateCounts], Floats]] = {
    "mle": mle,
    "pmi": pmi,
    "t": t_score,
    "dice": dice,
    "ll": log_likelihood,
}
