"""The contrast scorer: evidence that x is a kind of y, less evidence of some other relation."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.hypernymy.cues import Cue
from lexrel_dist.hypernymy.probes import Prober
from lexrel_dist.hypernymy.scoring import Plan, weighted_sum


@dataclass(frozen=True)
class Contrast:
    """A sum of cues. Each is a cloze pass, so cost follows distinct terms and not pairs."""

    cues: tuple[Cue, ...]

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        plans = [cue.plan(pairs, prober) for cue in self.cues]
        return Plan.joining(plans, weighted_sum([1] * len(plans)))

    def settings(self) -> dict[str, Any]:
        return {"scorer": "contrast", "cues": [str(cue) for cue in self.cues]}
