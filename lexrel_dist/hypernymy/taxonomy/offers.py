"""The parents that each concept could take, among the other concepts or among general words."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import (
    Ranker,
    probability_of,
    sort_best_first,
    split_by_row,
)
from lexrel_dist.models.terms import term_key

# Chosen by benchmarks/choose_mix.py.
DIRECTNESS = 0.5

_SHORTLIST = 12
_OFFERS = 6


class Offer(NamedTuple):
    """A possible parent. ``weight`` decides among offers, and ``score`` is shown, from 0 to 1."""

    parent: int
    weight: float
    score: float
    evidence: str


class Concepts:
    """Concepts by index, each with the keys of its labels. The first is the preferred one."""

    def __init__(
        self,
        labels: Sequence[Sequence[str]],
        links: Sequence[tuple[int, int]] = (),
        rejected: Collection[tuple[int, str]] = (),
    ) -> None:
        self.keys: list[list[str]] = []
        self.named: dict[str, list[int]] = {}
        self.parents = defaultdict(list)
        self.rejected = {(child, term_key(label)) for child, label in rejected}
        for names in labels:
            self.add(*names)
        for child, parent in links:
            self.parents[child].append(parent)

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, *labels: str) -> int:
        """Add a concept, and return its index."""
        keys = list(dict.fromkeys(map(term_key, labels))) or [""]
        for key in keys:
            self.named.setdefault(key, []).append(len(self.keys))
        self.keys.append(keys)
        return len(self.keys) - 1

    def is_rejected(self, child: int, parent: int) -> bool:
        return any((child, key) in self.rejected for key in self.keys[parent])


def offer_parents(
    ranker: Ranker, concepts: Concepts, children: Sequence[int], weigh_hubs=False
) -> dict[int, list[Offer]]:
    """Return each child's likeliest parents among the concepts, best first."""
    offers: dict[int, list[Offer]] = {child: [] for child in children}
    ranker.vectors.fetch(concepts.named)
    candidates = [key for key in concepts.named if key not in ranker.vectors.faults]
    variants = {concepts.keys[child][0]: concepts.keys[child][1:] for child in children}
    terms = [term for term in variants if term not in ranker.vectors.faults]
    if not terms:
        return offers
    search = ranker.search(terms, candidates, DIRECTNESS, variants)
    rows, columns = search.shortlist(_SHORTLIST)
    logits = search.score(rows, columns)
    evidence = search.explain(rows, columns)
    scores = probability_of(logits)
    order = sort_best_first(rows, logits)
    places = dict(zip(terms, split_by_row(rows, len(terms)), strict=True))
    for child in children:
        for pair in order[places.get(concepts.keys[child][0], range(0))]:
            for parent in concepts.named[candidates[columns[pair]]]:
                if (
                    parent != child
                    and not concepts.is_rejected(child, parent)
                    and all(parent != o.parent for o in offers[child])
                ):
                    offers[child].append(
                        Offer(
                            parent,
                            np.log(scores[pair]),
                            round(scores[pair], 3),
                            "; ".join(evidence[pair]),
                        )
                    )
        del offers[child][_OFFERS:]
    return offers


def offer_words(
    ranker: Ranker, concepts: Concepts, children: Sequence[int]
) -> dict[int, list[tuple[str, float]]]:
    return {child: [] for child in children}
