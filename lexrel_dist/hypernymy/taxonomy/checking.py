"""Checking the links of an existing taxonomy."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product

import networkx as nx
import numpy as np
from scipy.special import expit

from lexrel_dist.hypernymy.discovery.mix import Features, weigh_features
from lexrel_dist.hypernymy.discovery.ranker import sort_best_first, split_by_row
from lexrel_dist.hypernymy.learned.near.head import Goal
from lexrel_dist.hypernymy.learned.sparse import multiply_pairs
from lexrel_dist.hypernymy.taxonomy.concepts import Edge
from lexrel_dist.hypernymy.taxonomy.evidence import Evidence
from lexrel_dist.hypernymy.taxonomy.offers import ParentSearch
from lexrel_dist.models.tokenizer import Ints

UNREADABLE = "not checked, as a concept is deprecated, or has no noun that the model can read"

# A better parent is sought only for this many of the least likely links.
_MOST_MENDED = 2000
# It must have this probability, and this multiple of the present parent's.
_LEAST_FOR_BETTER = 0.2
_MARGIN_FOR_BETTER = 2


@dataclass(frozen=True)
class CheckedLink:
    """How likely a link is, from 0 to 1, and any concept that would be a much likelier parent."""

    score: float
    evidence: str
    better_parent: int | None = None


def check_links(parents: ParentSearch, unchecked: Collection[Edge] = ()) -> list[CheckedLink]:
    """Score each link that stands, by the pair of its labels that fits best."""
    evidence = parents.evidence
    links, keys, row_of = evidence.concepts.links, evidence.concepts.keys, evidence.row_of
    pairs = [
        (number, row_of[hyponym], row_of[hypernym])
        for number, (child, parent) in enumerate(links)
        if (child, parent) not in unchecked
        for hyponym, hypernym in product(keys[child], keys[parent])
        if hyponym in row_of and hypernym in row_of
    ]
    checked = [CheckedLink(1, UNREADABLE)] * len(links)
    if not pairs:
        return checked
    numbers, rows, columns = np.array(pairs).T
    features = describe_links(evidence, np.array(links)[numbers], rows, columns)
    scores = expit(weigh_features(evidence.ranker.mix.link, features))
    order = sort_best_first(numbers, scores)
    best = np.array([order[each.start] for each in split_by_row(numbers, len(links)) if each])
    explanations = evidence.search.explain(rows[best], columns[best])

    suspects = best[np.argsort(scores[best])[:_MOST_MENDED]]
    offers = parents.rank_again(sorted({links[number][0] for number in numbers[suspects]})).parents
    graph = nx.DiGraph(links)
    for pair, explanation in zip(best, explanations, strict=True):
        child, parent = links[numbers[pair]]
        its_offers = offers.get(child, ())
        present = next((offer.score for offer in its_offers if offer.concept == parent), 0)
        # An ancestor would add nothing, and a descendant would close a cycle.
        better = (
            offer.concept
            for offer in its_offers
            if offer.score >= max(_LEAST_FOR_BETTER, _MARGIN_FOR_BETTER * present)
            and not _are_in_line(graph, child, offer.concept)
        )
        score = float(scores[pair])
        checked[numbers[pair]] = CheckedLink(score, "; ".join(explanation), next(better, None))
    return checked


def describe_links(evidence: Evidence, links: Ints, rows: Ints, columns: Ints) -> Features:
    """Return the features of links, each with a label of its child and one of its parent."""
    ranker, meanings = evidence.ranker, evidence.meanings
    # All of a rare word's logits are low, so a link is weighed against the word's best answer.
    search, general = (
        evidence.search,
        ranker.search([evidence.labels[0]], list(ranker.general_words)),
    )
    queries = search.queries[Goal.NEAR].vectors
    best = general.find_top_keys(queries, 1)[:, 0]
    children, parents = links.T
    sisters = evidence.standing.T @ meanings
    likeness = multiply_pairs(meanings, children, sisters, parents) - 1
    sizes = evidence.standing.sum(0)[parents]
    features = {
        **search.describe(rows, columns),
        "best logit of a general word": multiply_pairs(
            queries.numpy(), rows, general.keys.numpy(), best[rows]
        ),
        "likeness": multiply_pairs(meanings, children, meanings, parents),
        "likeness to its sisters": likeness / (sizes - 0.5),
    }
    # Where the sisters are few, the other evidence must count for more.
    alone = {f"{name}, over the family's size": each / sizes for name, each in features.items()}
    return features | alone | {"one over the family's size": 1 / sizes}


def _are_in_line(graph: nx.DiGraph, first: int, second: int) -> bool:
    """Tell whether one of two concepts is above the other."""
    if second not in graph:
        return False
    return nx.has_path(graph, first, second) or nx.has_path(graph, second, first)
