"""Scoring with counts of Hearst patterns, alone or beside a language model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.hearst.count_files import FILE, read_counted_pairs
from lexrel_dist.hypernymy.hearst.pair_counts import Measure, PairCounts
from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.hypernymy.scorers.registry import SCORERS, ScorerInputs, register_scorer
from lexrel_dist.hypernymy.scoring import Floats, Plan, Scorer, Scores


@dataclass(frozen=True)
class Counted(Scorer):
    """Scores a pair by a ``measure`` of how often Hearst patterns link its terms in a corpus."""

    measure: Measure
    counts: PairCounts
    sees_hyponym: bool = True

    runs = None

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        hyponyms, hypernyms = (self.counts.find(pairs[side]) for side in ("hyponym", "hypernym"))
        faults = {"hypernym is in no counted pair": hypernyms < 0}
        if not self.sees_hyponym:
            return Plan.ready(self.counts.matrix.sum(axis=0)[hypernyms], faults)
        values = self.counts.values(self.measure, hyponyms, hypernyms)
        return Plan.ready(values, {"hyponym is in no counted pair": hyponyms < 0} | faults)

    def hypernym_only(self) -> Scorer:
        """Return the control, which counts how often the term is a hypernym of anything."""
        return replace(self, measure="count", sees_hyponym=False)

    def settings(self) -> dict[str, Any]:
        name = self.measure if self.sees_hyponym else f"{self.measure}, hypernym only"
        rank = {"svd_rank": self.counts.rank} if self.measure == "spmi" else {}
        return {"scorer": name, "counts": self.counts.checksum} | rank


@dataclass(frozen=True)
class Evidence:
    """One term of the fused score: ``weight`` times log(1 + measure / ``floor``)."""

    measure: Measure
    floor: float
    weight: float = 1
    is_reversed: bool = False

    def of(self, pairs: pa.Table, counts: PairCounts) -> Floats:
        """Return the evidence for each pair, which is 0 where the corpus says nothing."""
        sides = ("hypernym", "hyponym") if self.is_reversed else ("hyponym", "hypernym")
        rows, columns = (counts.find(pairs[side]) for side in sides)
        values = np.maximum(counts.values(self.measure, rows, columns), 0)
        is_counted = (rows >= 0) & (columns >= 0)
        return self.weight * np.log1p(values / self.floor) * is_counted

    def __str__(self) -> str:
        pair = "y, x" if self.is_reversed else "x, y"
        return f"{self.weight:+g} log(1 + {self.measure}({pair}) / {self.floor:g})"


# Chosen by benchmarks/choose_fusion.py.
EVIDENCE = (Evidence("spmi", 0.01, 1.9), Evidence("spmi", 0.01, -2.5, is_reversed=True))


@dataclass(frozen=True)
class Fused(Scorer):
    """Adds the evidence of a corpus's Hearst counts to a model's score."""

    model: Scorer
    counts: PairCounts

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        evidence = np.sum([each.of(pairs, self.counts) for each in EVIDENCE], axis=0)

        def add(scores: Sequence[Scores]) -> Scores:
            return Scores(scores[0].values + evidence, scores[0].reasons)

        return Plan.joining([self.model.plan(pairs, prober)], add)

    def settings(self) -> dict[str, Any]:
        corpus = Counted("spmi", self.counts).settings()
        evidence = list(map(str, EVIDENCE))
        return self.model.settings() | corpus | {"scorer": "fused", "evidence": evidence}


@register_scorer("count", keys=["counts"])
def make_count(inputs: ScorerInputs) -> Scorer:
    return Counted("count", _read_counts(inputs))


@register_scorer("ppmi", keys=["counts"])
def make_ppmi(inputs: ScorerInputs) -> Scorer:
    return Counted("ppmi", _read_counts(inputs))


@register_scorer("spmi", keys=["counts", "svd_rank"])
def make_spmi(inputs: ScorerInputs) -> Scorer:
    return Counted("spmi", _read_counts(inputs))


@register_scorer("fused", keys=["counts", "svd_rank", "model", "patterns", "top_k"])
def make_fused(inputs: ScorerInputs) -> Scorer:
    model = SCORERS[inputs.usual_masked_scorer].make(inputs)
    return Fused(model, _read_counts(inputs))


def _read_counts(inputs: ScorerInputs) -> PairCounts:
    def read(file: Location) -> PairCounts:
        _, _, columns = inputs.user_table(str(file))
        return PairCounts.of(read_counted_pairs(file, columns), inputs.keys.svd_rank, file.sha256())

    return inputs.read_once("counts", "count_hearst", FILE, read)
