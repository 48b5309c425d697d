"""Pointwise mutual information, and DIVE's filter on it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]


def association(joint: Numbers, first: Numbers, second: Numbers, total: float) -> Numbers:
    """Return how many times more often two things occur together than by chance.

    PMI is the logarithm of this ratio. It is computed in floating point, since the products
    overflow even 64-bit integers.
    """
    return (joint * float(total)) / (first.astype(np.float64) * second)
