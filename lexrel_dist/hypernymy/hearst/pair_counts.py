"""Counts of Hearst pairs, and the scores that Roller, Kiela and Nickel (2018) derive from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy  # Its parts load on first use.
from numpy.typing import NDArray

from lexrel_dist.files.columns import code_column
from lexrel_dist.text.morphology import Morphology
from lexrel_dist.vectors.pmi import association

# "as_hypernym" is how often a pair's hypernym is that of any term.
Measure = Literal["count", "ppmi", "spmi", "as_hypernym"]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]

_DECIMALS = 12
_PAIRS_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Counts as a square matrix over ``terms``, with hyponyms as rows and hypernyms as columns.

    ``rank`` is that of the SVD that smooths them, and ``checksum`` identifies their file.
    """

    terms: pa.Array
    matrix: "scipy.sparse.csr_array"
    rank: int
    checksum: str
    morphology: Morphology

    @classmethod
    def of(
        cls, counts: Mapping[tuple[str, str], int], rank: int, checksum: str, morphology: Morphology
    ) -> "PairCounts":
        """Build the matrix from the count of each hyponym with each hypernym."""
        pairs = sorted(counts)
        terms = pa.array([term for pair in pairs for term in pair]).dictionary_encode()
        rows, columns = terms.indices.to_numpy().reshape(-1, 2).T
        values = np.array([counts[pair] for pair in pairs], float)
        matrix = scipy.sparse.csr_array(
            (values, (rows, columns)), shape=(len(terms.dictionary),) * 2
        )
        return cls(terms.dictionary, matrix, rank, checksum, morphology)

    def smooth(self) -> None:
        """Compute the SVD now, so that the workers get it with the counts."""
        _ = self._factors

    def find(self, terms: pa.ChunkedArray) -> Indices:
        """Return the index of each term, in any letter case, or -1 if it was not counted.

        A phrase that was not counted as it stands finds another form of itself, as
        "insuficiência cardíaca" finds its lemmas.
        """
        distinct = code_column(terms)
        lowered = pc.utf8_lower(distinct.dictionary.cast(pa.string()))
        indices = pc.index_in(lowered, self.terms).fill_null(-1).to_numpy().copy()
        is_phrase = np.asarray(pc.match_substring(lowered, " ").fill_null(False))
        missing = np.flatnonzero((indices < 0) & is_phrase)
        for row, phrase in zip(missing, lowered.take(missing).to_pylist(), strict=True):
            indices[row] = self._index_by_key.get(self.morphology.make_key(phrase), -1)
        return indices[distinct.indices.to_numpy()]

    def values(self, measure: Measure, hyponyms: Indices, hypernyms: Indices) -> Floats:
        """Return the ``measure`` of each pair, whose terms are given by their indices."""
        if measure == "as_hypernym":
            return self.matrix.sum(axis=0)[hypernyms]
        if measure == "spmi":
            left, right = self._factors
            products = np.empty(len(hyponyms))
            for start in range(0, len(products), _PAIRS_AT_ONCE):
                part = slice(start, start + _PAIRS_AT_ONCE)
                products[part] = np.einsum("ij,ij->i", left[hyponyms[part]], right[hypernyms[part]])
            # Unrounded, the noise in what should be 0 would rank pairs. Adding 0 turns -0 into 0.
            return products.round(_DECIMALS) + 0
        matrix = self.matrix if measure == "count" else self._ppmi
        return matrix[hyponyms, hypernyms] if len(hyponyms) else np.zeros(0)

    @cached_property
    def _index_by_key(self) -> dict[str, int]:
        """The index of each phrase by its key. Of several with one key, the commonest wins."""
        totals = self.matrix.sum(axis=0) + self.matrix.sum(axis=1)
        terms = self.terms.to_pylist()
        rarest_first = np.argsort(totals, kind="stable").tolist()
        return {self.morphology.make_key(terms[at]): at for at in rarest_first if " " in terms[at]}

    @cached_property
    def _ppmi(self) -> "scipy.sparse.csr_array":
        matrix = self.matrix
        cells = matrix.tocoo()
        hyponym_totals = matrix.sum(axis=1)[cells.row]
        hypernym_totals = matrix.sum(axis=0)[cells.col]
        pmi = np.log(association(cells.data, hyponym_totals, hypernym_totals, matrix.sum()))
        return scipy.sparse.csr_array((np.maximum(pmi, 0), cells.coords), shape=matrix.shape)

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """The factors of PPMI's truncated SVD, which lets unseen pairs borrow from similar ones."""
        if not self._ppmi.count_nonzero():
            return np.zeros((len(self.terms), 1)), np.zeros((len(self.terms), 1))
        if self.rank >= len(self.terms):
            return self._ppmi.toarray(), np.eye(len(self.terms))
        left, weights, right = scipy.sparse.linalg.svds(
            self._ppmi, self.rank, rng=np.random.default_rng(0)
        )
        return left * weights, right.T
