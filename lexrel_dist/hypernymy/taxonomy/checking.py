"""Checking the links of an existing taxonomy."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import networkx as nx
import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import (
    Ranker,
    probability_of,
    sort_best_first,
    split_by_row,
)
from lexrel_dist.hypernymy.taxonomy.offers import Concepts, ParentSearch

UNREADABLE = "not checked, as the model cannot read a label"

# A better parent is sought for so many of the least likely links, and must be this likely.
_MOST_MENDED = 2000
_LEAST_FOR_BETTER = 0.5


@dataclass(frozen=True)
class CheckedLink:
    """How likely a link is, from 0 to 1, and any concept that would be a much likelier parent."""

    score: float
    evidence: str
    better_parent: int | None = None


def check_links(
    ranker: Ranker, labels: Sequence[Sequence[str]], links: Sequence[tuple[int, int]]
) -> list[CheckedLink]:
    """Score each link from child to parent, by the pair of their labels that fits best."""
    concepts = Concepts(labels, links)
    parents = ParentSearch(ranker, concepts)
    row_of = parents.row_of
    pairs = [
        (number, row_of[hyponym], row_of[hypernym])
        for number, (child, parent) in enumerate(links)
        for hyponym, hypernym in product(concepts.keys[child], concepts.keys[parent])
        if hyponym in row_of and hypernym in row_of
    ]
    checked = [CheckedLink(1, UNREADABLE)] * len(links)
    if not pairs:
        return checked
    numbers, rows, columns = np.array(pairs).T
    scores = probability_of(parents.search.score(rows, columns))
    order = sort_best_first(numbers, scores)
    best = np.array([order[each.start] for each in split_by_row(numbers, len(links)) if each])
    evidence = parents.search.explain(rows[best], columns[best])

    suspects = best[np.argsort(scores[best])[:_MOST_MENDED]]
    children = sorted({links[number][0] for number in numbers[suspects]})
    offers = parents.make_offers(children, _LEAST_FOR_BETTER)
    graph = nx.DiGraph(links)
    for pair, its_evidence in zip(best, evidence, strict=True):
        child, _ = links[numbers[pair]]
        # An ancestor would add nothing, and a descendant would close a cycle.
        better = (
            offer.parent
            for offer in offers.get(child, ())
            if offer.score >= max(_LEAST_FOR_BETTER, 2 * scores[pair])
            and not _are_in_line(graph, child, offer.parent)
        )
        score = float(scores[pair])
        checked[numbers[pair]] = CheckedLink(score, "; ".join(its_evidence), next(better, None))
    return checked


def _are_in_line(graph: nx.DiGraph, first: int, second: int) -> bool:
    """Tell whether one of two concepts is above the other."""
    if second not in graph:
        return False
    return nx.has_path(graph, first, second) or nx.has_path(graph, second, first)
