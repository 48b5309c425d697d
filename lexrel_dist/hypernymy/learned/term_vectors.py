"""The vectors that a run has fetched, by term."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.models.runtime import Device
from lexrel_dist.models.terms import EncoderId, vector_matrix


class FetchedVectors:
    """What has been fetched from one encoder. The API keeps it from one call to the next."""

    def __init__(self, encoder: EncoderId) -> None:
        self.encoder = encoder
        self.vectors: dict[str, np.ndarray] = {}
        self.faults: dict[str, str] = {}


class TermVectors:
    """Keeps each term's vector. Terms are as ``term_key`` gives them.

    Attributes:
        faults: For each fetched term that has no vector, the reason, with a place for its role.
    """

    def __init__(
        self, encoder: EncoderId, prober: Prober, fetched: FetchedVectors | None = None
    ) -> None:
        fetched = fetched or FetchedVectors(encoder)
        self.faults = fetched.faults
        self.encoder = encoder
        self._prober = prober
        self._vectors = fetched.vectors

    @property
    def device(self) -> Device:
        """Where a head should read the vectors."""
        return self._prober.device

    def fetch(self, terms: Iterable[str]) -> None:
        """Encode the terms that are new. One large call is quicker than many small ones."""
        missing = sorted(set(terms) - self._vectors.keys())
        if missing:
            self._keep(self._prober.encode_terms(self.encoder, missing))

    def fetch_general(self, words: Iterable[str]) -> None:
        """Encode a list of words that ship with a language, and that are no user's own."""
        listed = sorted(words)
        if not self._vectors.keys() >= set(listed):
            self._keep(self._prober.encode_general_words(self.encoder, listed))

    def _keep(self, tables: Iterable[pa.Table]) -> None:
        for table in tables:
            names = table["term"].to_pylist()
            self._vectors.update(zip(names, vector_matrix(table), strict=True))
            reasons = zip(names, table["reason"].to_pylist(), strict=True)
            self.faults |= {term: reason for term, reason in reasons if reason}

    def make_table(self, terms: Sequence[str]) -> pa.Table:
        """Return fetched terms as the encoder gives them: ``term``, ``vector`` and ``reason``."""
        vectors = [self._vectors[term].tobytes() for term in terms]
        reasons = pa.array([self.faults.get(term) for term in terms], pa.string())
        column = pa.array(vectors, pa.binary(len(vectors[0])))
        return pa.table({"term": terms, "vector": column, "reason": reasons})

    def stack(self, terms: Sequence[str]) -> Tensor:
        """Return a row for each of the terms, which have been fetched."""
        return torch.from_numpy(np.stack([self._vectors[term] for term in terms]))
