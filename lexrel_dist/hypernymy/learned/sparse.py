"""Building and reading the sparse matrices that link terms and synsets."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.models.tokenizer import Ints


def make_sparse(
    entries: Mapping[tuple[int, int], float], shape: tuple[int, int], dtype: type
) -> csr_array:
    """Return a matrix that has these values at these places."""
    rows, columns = np.array(list(entries), np.int64).reshape(-1, 2).T
    return csr_array((np.array(list(entries.values()), dtype), (rows, columns)), shape=shape)


def make_link_matrix(links: Iterable[tuple[int, int]], rows: int, columns: int) -> csr_array:
    """Return a matrix with a one at each link."""
    return make_sparse(dict.fromkeys(sorted(links), 1), (rows, columns), np.float32)


def look_up_entries(matrix: csr_array, rows: Ints, columns: Ints) -> np.ndarray:
    """Return the entry at each row and the column beside it."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)
