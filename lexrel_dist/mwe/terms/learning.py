"""The probability that a candidate is a term, and what a reviewer's decisions add to it.

A logistic regression over each term's vector, words and length corrects the log-odds that its
termhood gives. ``mwe/reports/lexicon_order.js`` fits the same model as a person works.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy  # Its parts load on first use.
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from lexrel_dist.mwe.terms.likeness import TermSpace
from lexrel_dist.mwe.terms.termhood import Floats

# Counts grow with a text, so the same termhood says less in a larger one. benchmarks/terms.py
# fits these.
SLOPE, PER_LOG_TOKEN, INTERCEPT = 0.9, -0.3, 0.7
# Each weight has a standard normal prior, so a feature's scale says how soon it is trusted.
SCALES = {"code": 2 / 127, "word": 0.6, "length": 0.5, "longest": 3}
# What is learned counts for (k + 2) / (k + 12), where the rarer answer was given k times.
DAMPING = (2, 12)
# What is learned from so many known terms counts for half.
_HALF_TRUSTED = 30


def estimate_log_odds(termhood: Floats, tokens: int) -> Floats:
    """Return the log-odds of being a term, in a text of so many tokens."""
    return SLOPE * termhood + PER_LOG_TOKEN * math.log(max(tokens, 1)) + INTERCEPT


@dataclass(frozen=True, eq=False)
class Learner:
    """Learns what to add to the log-odds of some ``expressions``, which are known by their rows."""

    expressions: pa.Array
    space: TermSpace

    def learn_from_termbase(self, log_odds: Floats, rows: Sequence[int]) -> Floats:
        """Return each expression's gain from being like the known terms at ``rows``."""
        return (
            self.fit(log_odds, rows, [True] * len(rows)) * len(rows) / (len(rows) + _HALF_TRUSTED)
        )

    def learn_from_decisions(
        self, log_odds: Floats, rows: Sequence[int], are_terms: Sequence[bool]
    ) -> Floats:
        """Return each expression's gain. It stays small until both answers have been given."""
        rarer = min(sum(are_terms), len(are_terms) - sum(are_terms))
        return self.fit(log_odds, rows, are_terms) * (rarer + DAMPING[0]) / (rarer + DAMPING[1])

    def fit(self, log_odds: Floats, rows: Sequence[int], are_terms: Sequence[bool]) -> Floats:
        """Return each expression's gain, given whether those at ``rows`` are terms.

        The gains average zero, as the rows are no fair sample: a person may mark only the bad
        entries, and a termbase has only good ones.
        """
        if not len(rows):
            return np.zeros(len(log_odds))
        features, offsets = self._features[np.asarray(rows)], log_odds[np.asarray(rows)]
        used = np.unique(features.indices)
        features, labels = features[:, used], np.asarray(are_terms, float)

        def measure_loss(weights: Floats) -> tuple[float, Floats]:
            logits = features @ weights + offsets
            loss = np.logaddexp(0, logits).sum() - labels @ logits + weights @ weights / 2
            return loss, features.T @ (expit(logits) - labels) + weights

        weights = np.zeros(self._features.shape[1])
        weights[used] = scipy.optimize.minimize(
            measure_loss, weights[used], jac=True, method="L-BFGS-B", options={"ftol": 1e-14}
        ).x
        gains: Floats = self._features @ weights
        return gains - np.average(gains, weights=expit(log_odds))

    @cached_property
    def places(self) -> NDArray[np.integer]:
        """Each expression's row in the space's ``codes``."""
        return self.space.find(self.expressions)

    @cached_property
    def _features(self) -> sparse.csr_array:
        words = pc.split_pattern_regex(pc.utf8_lower(self.expressions), "[ -]")
        offsets, ids = words.offsets.to_numpy(), words.values.dictionary_encode().indices.to_numpy()
        lengths = np.diff(offsets).clip(max=SCALES["longest"]).astype(int)
        # A phrase's first word and its last also count in those places.
        as_edge, one_each = SCALES["word"] * (lengths > 1), np.arange(len(lengths) + 1)
        columns = [
            sparse.csr_array(SCALES["code"] * self.space.codes)[self.places],
            sparse.csr_array((np.full(len(ids), SCALES["word"]), ids, offsets)),
            sparse.csr_array((as_edge, ids[offsets[:-1]], one_each)),
            sparse.csr_array((as_edge, ids[offsets[1:] - 1], one_each)),
            sparse.csr_array(SCALES["length"] * np.eye(lengths.max() + 1))[lengths],
            sparse.csr_array(np.ones((len(lengths), 1))),
        ]
        return sparse.hstack(columns, format="csr")
