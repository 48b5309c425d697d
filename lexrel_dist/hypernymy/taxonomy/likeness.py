"""How alike concepts are, and what the parents of a term's nearest neighbours say of its own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array

from lexrel_dist.hypernymy.discovery.mix import Matrix
from lexrel_dist.hypernymy.learned.sparse import (
    Vectors,
    look_up_entries,
    multiply_pairs,
    normalise_rows,
)
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.vectors.units import scale_to_unit

_NEIGHBOURS = 24
_SCORES_AT_ONCE = 2**24
# The mean is taken with so many zeros, so that a short list is hardly centred.
_ZEROS_IN_MEAN = 20
# The temperatures of a soft maximum of cosines, and of the neighbours' votes.
_SHARP, _MILD = 0.03, 0.1


def centre(vectors: Matrix) -> Matrix:
    """Return unit vectors, without the direction that all of them share. Zeros stay zeros."""
    units = scale_to_unit(vectors)
    is_known = units.any(1, keepdims=True)
    mean = units.sum(0) / np.float32(is_known.sum() + _ZEROS_IN_MEAN)
    return scale_to_unit(units - mean * is_known)


@dataclass(frozen=True)
class Neighbours:
    """The concepts that are nearest to some terms in one space. A row is a term's.

    Attributes:
        queries, vectors: The unit vectors of the terms, and of all the concepts.
        cosines: Those of each term's nearest concepts, among which it is not itself.
        best: The greatest of each row.
    """

    queries: Vectors
    vectors: Vectors
    cosines: csr_array
    best: Matrix

    @classmethod
    def find(cls, terms: Ints, queries: Vectors, vectors: Vectors) -> "Neighbours":
        """Search all the vectors for the ``queries``, which are those of the concepts ``terms``."""
        size = vectors.shape[0]
        count = min(_NEIGHBOURS, size)
        tops = [block.topk(count) for block in _compare(terms, queries, vectors)]
        values, columns = (torch.cat(side).numpy() for side in zip(*tops, strict=True))
        values = values.clip(0)
        bounds = count * np.arange(len(terms) + 1)
        cosines = csr_array((values.flatten(), columns.ravel(), bounds), (len(terms), size))
        cosines.eliminate_zeros()
        return cls(queries, vectors, cosines, values[:, 0])

    def vote(self, parents: csr_array) -> csr_array:
        """Return the share of each term's neighbours under each concept. Near ones count most."""
        return normalise_rows(self._soften(_MILD)) @ parents

    def describe(
        self, rows: Ints, columns: Ints, parents: csr_array
    ) -> Iterable[tuple[str, np.ndarray]]:
        """Yield the features of pairs of a term and a candidate."""
        cosines = multiply_pairs(self.queries, rows, self.vectors, columns)
        yield "likeness", cosines
        yield "likeness, less the best", cosines - self.best[rows]
        sums = look_up_entries(self._soften(_SHARP) @ parents, rows, columns)
        yield "likeness to its nearest child", _SHARP * np.log1p(sums)
        votes = self.vote(parents)
        yield "votes of children", np.sqrt(look_up_entries(votes, rows, columns))
        yield "votes of grandchildren", np.sqrt(look_up_entries(votes @ parents, rows, columns))

    def _soften(self, temperature: float) -> csr_array:
        weights = self.cosines.copy()
        weights.data = np.exp(weights.data / temperature)
        return weights


def _compare(terms: Ints, queries: Vectors, vectors: Vectors) -> Iterator[torch.Tensor]:
    """Yield the cosines of blocks of terms with all the concepts, and 0 for a term with itself."""
    step = max(1, _SCORES_AT_ONCE // vectors.shape[0])
    transposed = vectors.T.tocsr() if isinstance(vectors, csr_array) else vectors.T
    for start in range(0, len(terms), step):
        block = queries[start : start + step] @ transposed
        block = block.toarray() if isinstance(block, csr_array) else block
        block[np.arange(len(block)), terms[start : start + step]] = 0
        yield torch.from_numpy(block)
