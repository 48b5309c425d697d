"""The cloze scorer, which asks how likely y is in "x or some other [MASK].", and its control."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.hypernymy.patterns import Pattern
from lexrel_dist.hypernymy.probes import HypernymLogProbability, HypernymPrior, Probe, Prober
from lexrel_dist.hypernymy.scoring import Plan, weighted_sum
from lexrel_dist.hypernymy.sentences import STAND_IN


@dataclass(frozen=True)
class Cloze:
    """The hypernym's log-probability, averaged over the patterns.

    One pass serves all of a hyponym's candidates that have the same number of pieces.
    """

    patterns: tuple[Pattern, ...]

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        return _mean_over_patterns(HypernymLogProbability, self.patterns, pairs)

    def settings(self) -> dict[str, Any]:
        return {"scorer": "cloze", "patterns": [str(pattern) for pattern in self.patterns]}


@dataclass(frozen=True)
class Prior:
    """Cloze that never sees the hyponym. A benchmark on which it does well can be gamed."""

    patterns: tuple[Pattern, ...]

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        blind = pairs.set_column(0, "hyponym", pa.repeat(STAND_IN, len(pairs)))
        return _mean_over_patterns(HypernymPrior, self.patterns, blind)

    def settings(self) -> dict[str, Any]:
        return {"scorer": "prior", "patterns": [str(pattern) for pattern in self.patterns]}


def _mean_over_patterns(probe: type[Probe], patterns: tuple[Pattern, ...], pairs: pa.Table) -> Plan:
    plans = [Plan.probing(probe(pattern.with_full_stop()), pairs) for pattern in patterns]
    return Plan.joining(plans, weighted_sum([1 / len(plans)] * len(plans)))
