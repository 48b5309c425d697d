"""Asking how likely a hypernym is when the hyponym is hidden."""

from collections.abc import Sequence

import pyarrow as pa

from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.probes import HypernymPrior
from lexrel_dist.hypernymy.probing.templates import STAND_IN
from lexrel_dist.hypernymy.scoring import Plan, Scores


def plan_prior(pattern: Pattern, pairs: pa.Table) -> Plan:
    """Plan each pair's score with the hyponym hidden, probing each distinct hypernym once."""
    hypernyms = pairs["hypernym"].combine_chunks().dictionary_encode()
    distinct = hypernyms.dictionary
    blind = pa.table({"hyponym": pa.repeat(STAND_IN, len(distinct)), "hypernym": distinct})

    def spread(scores: Sequence[Scores]) -> Scores:
        rows = hypernyms.indices.to_numpy()
        return Scores(scores[0].values[rows], scores[0].reasons.take(rows))

    return Plan.joining([Plan.probing(HypernymPrior(pattern), blind)], spread)
