"""Lemmas of two languages in one vector space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from sklearn.preprocessing import normalize

from lexrel_dist.errors import LexrelError
from lexrel_dist.vectors.word_vectors import Matrix, WordVectors


@dataclass(frozen=True, eq=False)
class BilingualSpace:
    source: WordVectors
    target: WordVectors

    def __post_init__(self) -> None:
        if len(sizes := {side.matrix.shape[1] for side in (self.source, self.target)}) > 1:
            raise LexrelError(
                f"The two sides' vectors have {' and '.join(map(str, sizes))} dimensions. Pass "
                "source_vectors= and target_vectors= from one bilingual space."
            )

    def cosines(self, sources: Sequence[str], targets: Sequence[str]) -> Matrix:
        """A row for each source lemma. It is NaN where a lemma has no vector."""
        ours, theirs = self._units
        rows, columns = self.source.rows_of(sources), self.target.rows_of(targets)
        cosines = ours[rows] @ theirs[columns].T
        cosines[rows < 0], cosines[:, columns < 0] = np.nan, np.nan
        return cosines

    def nearest(self, count: int) -> Callable[[str], set[int]]:
        """From a source lemma to the rows of its ``count`` nearest target words."""
        ours, theirs = self._units

        @cache
        def rows_near(lemma: str) -> set[int]:
            (row,) = self.source.rows_of([lemma])
            return set(np.argsort(theirs @ -ours[row])[:count].tolist()) if row >= 0 else set()

        return rows_near

    @cached_property
    def _units(self) -> tuple[Matrix, Matrix]:
        return normalize(self.source.matrix), normalize(self.target.matrix)
