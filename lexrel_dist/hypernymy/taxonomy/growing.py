"""Growing a tree: each term gets a direct parent, and all are chosen together."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import Ranker
from lexrel_dist.hypernymy.taxonomy.arborescence import choose_edges
from lexrel_dist.hypernymy.taxonomy.general_words import add_parents, gather_under_roots
from lexrel_dist.hypernymy.taxonomy.offers import NO_BETTER_PARENT, Concepts, Offer, ParentSearch

# Rather than take a link that is less likely than this, a term goes without a parent.
_LEAST_WITHOUT_ROOT = 0.3
# With a root, everything must hang somewhere, and even a weak guess beats the root itself.
_LEAST_WITH_ROOT = 0.001
# However direct a link would be, it is not taken if another parent is so much likelier.
_LEAST_SHARE_OF_LIKELIEST = 0.125
_ALTERNATIVES = 5


@dataclass(frozen=True)
class ProposedLink:
    """A link between two concepts' indices. ``score`` is from 0 to 1."""

    child: int
    parent: int
    score: float
    evidence: str
    alternatives: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Growth:
    """New links, and the orphans that have neither a parent nor a child.

    ``added`` are general words, whose indices follow those of the given concepts.
    """

    added: list[str]
    links: list[ProposedLink]
    unplaced: list[int]


def grow_tree(
    ranker: Ranker,
    labels: Sequence[Sequence[str]],
    orphans: Sequence[int],
    standing: Sequence[tuple[int, int]],
    rejected: Collection[tuple[int, str]],
    root: int | None,
    adds_words: bool,
    barred: Collection[str] = (),
) -> Growth:
    """Find a parent for each of the ``orphans``.

    Args:
        ranker: The evidence.
        labels: Each concept's labels, with the preferred one first.
        orphans: The concepts that need a parent.
        standing: The links from child to parent that are kept. They have no cycle.
        rejected: Children, each with a label that its parent must not have.
        root: The concept that everything must hang under, if any.
        adds_words: Whether general words may be added where the concepts lack them.
        barred: The words that must not be added.
    """
    concepts = Concepts(labels, standing, rejected, barred)
    orphans = [orphan for orphan in orphans if orphan != root]
    least = _LEAST_WITHOUT_ROOT if root is None else _LEAST_WITH_ROOT
    if adds_words and orphans:
        add_parents(ranker, concepts, orphans, least)
        orphans = [*orphans, *range(len(labels), len(concepts))]
    offers = ParentSearch(ranker, concepts).make_offers(orphans, least, root)
    if root is not None:
        offers |= {twin: [] for twin in _find_twins(ranker, concepts, root) if twin in offers}
    tops = _find_tops(standing, orphans)
    tree = _make_tree(standing, _choose_parents(offers, tops, set(), root, least))
    if not nx.is_directed_acyclic_graph(tree):
        # A link to a concept with several tops was taken for a link to just one of them. That is
        # safe if those tops stay where they are.
        pinned = {orphan for above in tops.values() if len(above) > 1 for orphan in above}
        tree = _make_tree(standing, _choose_parents(offers, tops, pinned, root, least))
    if adds_words and orphans:
        _remove_idle_words(tree, len(labels))
        gather_under_roots(ranker, concepts, tree, set(orphans))
        _remove_idle_words(tree, len(labels))
    return _collect_growth(tree, concepts, offers, len(labels))


def _find_twins(ranker: Ranker, concepts: Concepts, root: int) -> list[int]:
    """Return the root's singular or plural, which belongs under no other concept."""
    are_twins = ranker.rules.inflections.differ_in_number
    name = concepts.keys[root][0]
    return [at for at, keys in enumerate(concepts.keys) if are_twins(name, keys[0])]


def _make_tree(standing: Sequence[tuple[int, int]], chosen: dict[int, Offer | None]) -> nx.DiGraph:
    tree = nx.DiGraph(standing)
    tree.add_nodes_from(chosen)
    for child, offer in chosen.items():
        if offer:
            tree.add_edge(child, offer.parent, offer=offer)
    return tree


def _choose_parents(
    offers: dict[int, list[Offer]],
    tops: dict[int, set[int]],
    pinned: set[int],
    root: int | None,
    least: float,
) -> dict[int, Offer | None]:
    """Take at most one offer for each orphan. If there is a root, it takes the others."""
    fallback = None if root is None else Offer(root, 0, 0, NO_BETTER_PARENT)
    # The node after the last orphan stands for the top, and for all that is already in place.
    top = 1 + max(offers, default=0)
    edges: list[tuple[int, int, float, Offer | None]] = []
    for orphan, its_offers in offers.items():
        likeliest = max((offer.score for offer in its_offers), default=0)
        floor = max(least, _LEAST_SHARE_OF_LIKELIEST * likeliest)
        likely = [offer for offer in its_offers if offer.score >= floor]
        # Where a cycle must be broken, the concept that is least sure of its parent gives way.
        loss = math.log(likely[0].score / least) + 1 if likely else 0
        edges.append(
            (orphan, top, min((each.weight for each in likely), default=0) - loss, fallback)
        )
        for offer in likely:
            above = tops.get(offer.parent)
            if not above:
                edges.append((orphan, top, offer.weight, offer))
            elif orphan not in above and orphan not in pinned:
                edges.append((orphan, min(above), offer.weight, offer))
    if not edges:
        return {}
    children, parents, weights, taken = zip(*edges, strict=True)
    chosen = choose_edges(np.array(children), np.array(parents), np.array(weights))
    return {children[edge]: taken[edge] for edge in chosen}


def _find_tops(
    standing: Sequence[tuple[int, int]], orphans: Collection[int]
) -> dict[int, set[int]]:
    """Return the orphans that each concept hangs under. For cycles, a link to it leads to them."""
    graph = nx.DiGraph(standing)
    tops = defaultdict(set)
    for orphan in orphans:
        for below in {orphan} | (nx.ancestors(graph, orphan) if orphan in graph else set()):
            tops[below].add(orphan)
    return dict(tops)


def _remove_idle_words(tree: nx.DiGraph, first_added: int) -> None:
    """Remove each added word that has no child, or that is a top above one added word alone."""

    def is_idle(word: int) -> bool:
        children = list(tree.predecessors(word))
        tops_one_word = len(children) == 1 and children[0] >= first_added and not tree.succ[word]
        return not children or tops_one_word

    while idle := [node for node in tree if node >= first_added and is_idle(node)]:
        tree.remove_nodes_from(idle)


def _collect_growth(
    tree: nx.DiGraph, concepts: Concepts, offers: dict[int, list[Offer]], first_added: int
) -> Growth:
    """List the proposed links, with new numbers for the added words that are left."""
    added = sorted(node for node in tree if node >= first_added)
    index_of = {old: new for new, old in enumerate([*range(first_added), *added])}
    links = []
    for child, parent, offer in tree.edges(data="offer"):
        if offer:
            others = (each.parent for each in offers.get(child, ()) if each.parent != parent)
            alternatives = [index_of[each] for each in others if each in index_of][:_ALTERNATIVES]
            ends = index_of[child], index_of[parent]
            links.append(ProposedLink(*ends, offer.score, offer.evidence, alternatives))
    unplaced = [each for each in offers if each < first_added and not tree.degree(each)]
    return Growth([concepts.keys[word][0] for word in added], links, unplaced)
