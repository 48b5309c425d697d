"""The vectors that a run has fetched, by term."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.models.terms import EncoderId, vector_matrix


class TermVectors:
    """Keeps each term's vector. Terms are as ``term_key`` gives them.

    Attributes:
        faults: For each fetched term that has no vector, the reason, with a place for its role.
    """

    def __init__(self, encoder: EncoderId, prober: Prober) -> None:
        self.faults: dict[str, str] = {}
        self._encoder = encoder
        self._prober = prober
        self._vectors: dict[str, np.ndarray] = {}

    def fetch(self, terms: Iterable[str]) -> None:
        """Encode the terms that are new. One large call is quicker than many small ones."""
        missing = sorted(set(terms) - self._vectors.keys())
        if not missing:
            return
        for table in self._prober.encode_terms(self._encoder, missing):
            names = table["term"].to_pylist()
            self._vectors.update(zip(names, vector_matrix(table), strict=True))
            reasons = zip(names, table["reason"].to_pylist(), strict=True)
            self.faults |= {term: reason for term, reason in reasons if reason}

    def stack(self, terms: Sequence[str]) -> Tensor:
        """Return a row for each of the terms, which have been fetched."""
        return torch.from_numpy(np.stack([self._vectors[term] for term in terms]))
