"""Counts of Hearst pairs, and the scores that Roller, Kiela and Nickel (2018) derive from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from lexrel_dist.vectors.pmi import association

Measure = Literal["count", "ppmi", "spmi"]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]

_DECIMALS = 12
_PAIRS_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class PairCounts:
    """A square matrix over ``terms``, with hyponyms as rows and hypernyms as columns."""

    terms: pa.Array
    matrix: csr_array
    rank: int
    checksum: str

    @classmethod
    def of(cls, counts: Mapping[tuple[str, str], int], rank: int, checksum: str) -> "PairCounts":
        pairs = sorted(counts)
        terms = pa.array([term for pair in pairs for term in pair]).dictionary_encode()
        rows, columns = terms.indices.to_numpy().reshape(-1, 2).T
        values = np.array([counts[pair] for pair in pairs], float)
        matrix = csr_array((values, (rows, columns)), shape=(len(terms.dictionary),) * 2)
        return cls(terms.dictionary, matrix, rank, checksum)

    def find(self, terms: pa.ChunkedArray) -> Indices:
        """The index of each term, in any letter case, or -1."""
        return (
            pc.index_in(pc.utf8_lower(terms.cast(pa.string())), self.terms).fill_null(-1).to_numpy()
        )

    def values(self, measure: Measure, hyponyms: Indices, hypernyms: Indices) -> Floats:
        if measure == "spmi":
            left, right = self._factors
            products = np.empty(len(hyponyms))
            for start in range(0, len(products), _PAIRS_AT_ONCE):
                part = slice(start, start + _PAIRS_AT_ONCE)
                products[part] = np.einsum("ij,ij->i", left[hyponyms[part]], right[hypernyms[part]])
            # Rounded, or the noise in what should be 0 would rank pairs.
            return products.round(_DECIMALS) + 0
        matrix = self.matrix if measure == "count" else self._ppmi
        return matrix[hyponyms, hypernyms] if len(hyponyms) else np.zeros(0)

    @cached_property
    def _ppmi(self) -> csr_array:
        cells, matrix = self.matrix.tocoo(), self.matrix
        margins = matrix.sum(axis=1)[cells.row], matrix.sum(axis=0)[cells.col]
        pmi = np.log(association(cells.data, *margins, matrix.sum()))
        return csr_array((np.maximum(pmi, 0), cells.coords), shape=matrix.shape)

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """Truncated SVD, which gives a pair that was never seen the evidence of similar ones."""
        if not self._ppmi.count_nonzero():
            return np.zeros((len(self.terms), 1)), np.zeros((len(self.terms), 1))
        if self.rank >= len(self.terms):
            return self._ppmi.toarray(), np.eye(len(self.terms))
        left, weights, right = svds(self._ppmi, self.rank, rng=np.random.default_rng(0))
        return left * weights, right.T
