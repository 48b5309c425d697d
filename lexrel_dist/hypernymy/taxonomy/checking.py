"""Checking the links of an existing taxonomy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import Ranker, probability_of
from lexrel_dist.hypernymy.taxonomy.offers import DIRECTNESS, Concepts


@dataclass(frozen=True)
class CheckedLink:
    """How likely a link is, from 0 to 1, and any concept that would be a much likelier parent."""

    score: float
    evidence: str
    better_parent: int | None = None


def check_links(
    ranker: Ranker, labels: Sequence[Sequence[str]], links: Sequence[tuple[int, int]]
) -> list[CheckedLink]:
    """Score each link from child to parent."""
    if not links:
        return []
    concepts = Concepts(labels, links)
    terms = list(concepts.named)
    row_of = {term: row for row, term in enumerate(terms)}
    search = ranker.search(terms, terms, DIRECTNESS)
    rows, columns = np.array([[row_of[concepts.keys[end][0]] for end in link] for link in links]).T
    scores = probability_of(search.score(rows, columns))
    evidence = map("; ".join, search.explain(rows, columns))
    return list(map(CheckedLink, scores.round(3).tolist(), evidence))
