"""The cloze scorer, which asks how likely y is in "x or some other [MASK].", and its control."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.probes import HypernymLogProbability, HypernymPrior, Prober
from lexrel_dist.hypernymy.probing.templates import STAND_IN
from lexrel_dist.hypernymy.scoring import Plan, Scorer, Scores, weighted_sum


@dataclass(frozen=True)
class Cloze(Scorer):
    """The hypernym's log-probability, averaged over the patterns.

    One pass serves all of a hyponym's candidates that have the same number of pieces.
    """

    patterns: tuple[Pattern, ...]

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        probes = [HypernymLogProbability(pattern.with_full_stop()) for pattern in self.patterns]
        return _mean([Plan.probing(probe, pairs) for probe in probes])

    def settings(self) -> dict[str, Any]:
        return {"scorer": "cloze", "patterns": [str(pattern) for pattern in self.patterns]}


@dataclass(frozen=True)
class Prior(Scorer):
    """Cloze that never sees the hyponym. A benchmark on which it does well can be gamed."""

    patterns: tuple[Pattern, ...]

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        return _mean([prior_plan(pattern.with_full_stop(), pairs) for pattern in self.patterns])

    def settings(self) -> dict[str, Any]:
        return {"scorer": "prior", "patterns": [str(pattern) for pattern in self.patterns]}


def prior_plan(pattern: Pattern, pairs: pa.Table) -> Plan:
    """Each distinct hypernym is asked about once."""
    hypernyms = pairs["hypernym"].combine_chunks().dictionary_encode()
    distinct = hypernyms.dictionary
    blind = pa.table({"hyponym": pa.repeat(STAND_IN, len(distinct)), "hypernym": distinct})

    def spread(scores: Sequence[Scores]) -> Scores:
        rows = hypernyms.indices.to_numpy()
        return Scores(scores[0].values[rows], scores[0].reasons.take(rows))

    return Plan.joining([Plan.probing(HypernymPrior(pattern), blind)], spread)


def _mean(plans: Sequence[Plan]) -> Plan:
    return Plan.joining(plans, weighted_sum([1 / len(plans)] * len(plans)))
