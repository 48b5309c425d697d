"""Scoring pairs with a trained head."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from lexrel_dist.files.columns import code_column, look_up
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.learned.head import (
    FEATURE_WIDTH,
    Features,
    Head,
    hash_spellings,
    log_odds,
    spelling_clues,
)
from lexrel_dist.hypernymy.learned.weights import Weights
from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.hypernymy.scoring import Floats, Plan, Scorer
from lexrel_dist.models.terms import FAULTS, term_key, vector_matrix
from lexrel_dist.models.tokenizer import Ints

# Every product has one of these shapes, since BLAS rounds differently for different ones.
_TERMS_AT_ONCE = 192
_PAIRS_AT_ONCE = 1536
_DECIMALS = 5


@dataclass(frozen=True)
class Learned(Scorer):
    """Scores a pair by the log-odds that a trained head gives it.

    ``model`` names a copy of the head's encoder, to be loaded in place of the original.
    """

    weights: Weights
    model: str | None = None
    sees_hyponym: bool = True

    runs = "encoder"

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        return self.plan_blocks([pairs], prober)[0]

    def plan_blocks(self, blocks: Sequence[pa.Table], prober: Prober) -> list[Plan]:
        """Encode the distinct terms of all the blocks together, and then score each block."""
        sides = ("hyponym", "hypernym") if self.sees_hyponym else ("hypernym",)
        given_terms: set[str] = set()
        for pairs in blocks:
            for side in sides:
                given_terms.update(code_column(pairs[side]).dictionary.to_pylist())
        keys = {term: term_key(term) for term in given_terms}
        terms = sorted(set(keys.values()))
        encoded = prober.encode_terms(self.weights.encoder.at(self.model), terms)
        described = DescribedTerms(self.weights.head, terms, encoded)
        row_of = {term: described.row_of[key] for term, key in keys.items()}

        plans = []
        for pairs in blocks:
            rows = {side: look_up(pairs[side], row_of) for side in sides}
            if self.sees_hyponym:
                values = described.score(rows["hyponym"], rows["hypernym"])
            else:
                values = described.prior(rows["hypernym"])
            faults = {
                fault.format(side): described.faults[rows[side]] == index
                for index, fault in enumerate(FAULTS)
                for side in sides
            }
            plans.append(Plan.ready(values, faults))
        return plans

    def hypernym_only(self) -> Scorer:
        return replace(self, sees_hyponym=False)

    def calibration(self) -> Calibration:
        return self.weights.calibration

    def settings(self) -> dict[str, Any]:
        encoder = self.weights.encoder
        return {
            "scorer": "learned" if self.sees_hyponym else "learned, hypernym only",
            "weights": self.weights.checksum,
            "encoder": f"{encoder.name}, layer {encoder.layer}",
        }


class DescribedTerms:
    """A head's features of some terms, from which any pair of them can be scored.

    Only the features are kept, at under a kilobyte a term. ``faults`` has for each term an index
    into ``FAULTS``, or -1.
    """

    def __init__(self, head: Head, terms: Sequence[str], encoded: Iterable[pa.Table]) -> None:
        self.row_of = {term: row for row, term in enumerate(terms)}
        self.faults = np.full(len(terms), -1, np.int8)
        self._head = head
        self._spellings = hash_spellings(terms)
        self._features = torch.zeros(len(terms), FEATURE_WIDTH, dtype=torch.float16)
        fault_numbers = {fault: index for index, fault in enumerate(FAULTS)}
        for table in encoded:
            rows = look_up(table["term"], self.row_of)
            self.faults[rows] = look_up(table["reason"].fill_null(""), fault_numbers)
            describe = partial(self._describe, vector_matrix(table))
            self._features[rows] = _compute_in_blocks(describe, len(rows), _TERMS_AT_ONCE)

    def score(self, hyponyms: Ints, hypernyms: Ints) -> Floats:
        """Return the log-odds of each pair of rows."""

        def score_block(block: Ints) -> Tensor:
            x, y = torch.from_numpy(hyponyms[block]), torch.from_numpy(hypernyms[block])
            first, second = (self._features.index_select(0, rows).float() for rows in (x, y))
            spelling = spelling_clues(self._spellings[x], self._spellings[y])
            return self._head.compare(first, second, spelling)

        compared = _compute_in_blocks(score_block, len(hyponyms), _PAIRS_AT_ONCE)
        return log_odds(compared.double()).numpy().round(_DECIMALS)

    def prior(self, hypernyms: Ints) -> Floats:
        """Return the control's score for each row."""
        return Features.of(self._features).prior[hypernyms, 0].double().numpy()

    def _describe(self, vectors: np.ndarray, block: Ints) -> Tensor:
        return self._head.describe(torch.from_numpy(vectors[block])).half()


@torch.no_grad()
def _compute_in_blocks(compute: Callable[[Ints], Tensor], count: int, size: int) -> Tensor:
    """Run ``compute`` on blocks of exactly ``size`` indices, and join the resulting rows.

    The last block is filled up by repeating its last index.
    """
    starts = range(0, count, size)
    blocks = [compute(np.arange(start, start + size).clip(max=count - 1)) for start in starts]
    return torch.cat(blocks)[:count]
