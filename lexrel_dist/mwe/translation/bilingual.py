"""Lemmas of two languages in one vector space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from lexrel_dist.errors import LexrelError
from lexrel_dist.vectors.units import scale_to_unit
from lexrel_dist.vectors.word_vectors import Matrix, WordVectors


@dataclass(frozen=True, eq=False)
class BilingualSpace:
    """The word vectors of two languages, which can be compared with each other."""

    source: WordVectors
    target: WordVectors

    def __post_init__(self) -> None:
        sizes = {side.matrix.shape[1] for side in (self.source, self.target)}
        if len(sizes) > 1:
            raise LexrelError(
                f"The two sides' vectors have {' and '.join(map(str, sizes))} dimensions. Pass "
                "source_vectors= and target_vectors= from one bilingual space."
            )

    def cosines(self, sources: Sequence[str], targets: Sequence[str]) -> Matrix:
        """Return cosines, a row for each source lemma, with NaN where a lemma has no vector."""
        source_units, target_units = self._unit_vectors
        rows = self.source.rows_of(sources)
        columns = self.target.rows_of(targets)
        cosines = source_units[rows] @ target_units[columns].T
        cosines[rows < 0] = np.nan
        cosines[:, columns < 0] = np.nan
        return cosines

    def nearest(self, count: int) -> Callable[[str], set[int]]:
        """Return a function that gives the rows of a source lemma's nearest target words."""
        source_units, target_units = self._unit_vectors

        @cache
        def rows_near(lemma: str) -> set[int]:
            (row,) = self.source.rows_of([lemma])
            if row < 0:
                return set()
            nearest_first = np.argsort(target_units @ -source_units[row])
            return set(nearest_first[:count].tolist())

        return rows_near

    @cached_property
    def _unit_vectors(self) -> tuple[Matrix, Matrix]:
        return scale_to_unit(self.source.matrix), scale_to_unit(self.target.matrix)
