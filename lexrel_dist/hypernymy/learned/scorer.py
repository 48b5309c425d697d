"""Scoring pairs with a trained head."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.files.columns import code_column, look_up
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.learned.weights import Weights
from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.hypernymy.probing.questions import Request, TermVector
from lexrel_dist.hypernymy.scoring import Plan, Scorer, Scores
from lexrel_dist.models.runtime import Device
from lexrel_dist.models.terms import FAULTS, term_keys
from lexrel_dist.models.tokenizer import Ints

_FAULT_NUMBERS = {fault: number for number, fault in enumerate(FAULTS)}


@dataclass(frozen=True)
class TermFeatures(TermVector):
    """A head's features of a term. They are half the size of its vector, and make pairs cheap."""

    weights: Weights

    def refine(self, answers: pa.Table, device: Device) -> pa.Table:
        from lexrel_dist.hypernymy.learned.described import describe_terms  # It imports PyTorch.

        return describe_terms(self.weights.head, answers, device)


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
        question = TermFeatures(self.weights.encoder.at(self.model), self.weights)
        roles = ("hyponym", "hypernym") if self.sees_hyponym else ("hypernym",)
        columns = [code_column(pairs[role]) for role in roles]

        def finish(answers: Sequence[pa.Table]) -> Scores:
            from lexrel_dist.hypernymy.learned import described  # It imports PyTorch.

            rows = [column.indices.to_numpy() for column in columns]
            sides = [described.Side(*each) for each in map(_follow_codes, answers, rows)]
            if self.sees_hyponym:
                values = described.score_pairs(self.weights.head, sides[0], sides[1], prober.device)
            else:
                values = described.score_hypernyms(*sides)
            return Scores.of(values, _list_faults(roles, answers, rows))

        terms = [pa.table({"term": term_keys(column.dictionary)}) for column in columns]
        return Plan([Request(question, rows) for rows in terms], finish)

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


def _follow_codes(answers: pa.Table, rows: Ints) -> tuple[pa.Table, Ints]:
    """Point the rows at the dictionaries of the answers' columns, so that nothing is copied."""
    coded = {name: answers[name].chunk(0) for name in ("features", "spelling")}
    described = pa.table({name: column.dictionary for name, column in coded.items()})
    return described, coded["features"].indices.to_numpy()[rows]


def _list_faults(
    roles: Sequence[str], answers: Sequence[pa.Table], rows: Sequence[Ints]
) -> dict[str, np.ndarray]:
    """Tell, for each fault that a term may have in each role, which pairs have it."""
    numbers = {
        role: look_up(described["reason"].fill_null(""), _FAULT_NUMBERS).astype(np.int8)[its_rows]
        for role, described, its_rows in zip(roles, answers, rows, strict=True)
    }
    return {
        fault.format(role): numbers[role] == number
        for fault, number in _FAULT_NUMBERS.items()
        for role in roles
    }
