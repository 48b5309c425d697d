"""Scaling vectors to unit length, without the half second that scikit-learn takes to import."""

from typing import Any

import numpy as np


def scale_to_unit(rows: Any) -> Any:
    """Return a dense or a CSR matrix of floats with each row at unit length. Zeros stay zeros.

    >>> scale_to_unit(np.array([[3.0, 4.0], [0.0, 0.0]])).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    if isinstance(rows, np.ndarray):
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        return rows / np.where(lengths < 10 * np.finfo(rows.dtype).eps, 1, lengths)[:, None]
    scaled = rows.tocsr(copy=True)
    row_of = np.repeat(np.arange(rows.shape[0]), np.diff(scaled.indptr))
    lengths = np.sqrt(np.bincount(row_of, scaled.data**2, rows.shape[0]))
    scaled.data[:] = scaled.data / np.where(lengths, lengths, 1)[row_of]
    return scaled
