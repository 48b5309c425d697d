"""Growing a tree: each term gets a direct parent, and all are chosen together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import Ranker
from lexrel_dist.hypernymy.taxonomy.arborescence import choose_edges
from lexrel_dist.hypernymy.taxonomy.offers import Concepts, Offer, offer_parents, offer_words

NO_BETTER_PARENT = "no better parent"

# A term is left without a parent, or directly under the root, rather than take a weaker link.
_LEAST_WITH_ROOT = 0.05
_LEAST_WITHOUT_ROOT = 0.25
# A general word is added only if it beats the term's best parent in the list by this factor.
_COST_OF_ADDING = 1.3
_MOST_CLIMBS = 5
_FEW_ROOTS = 5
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
    """
    concepts = Concepts(labels, standing, rejected)
    orphans = [orphan for orphan in orphans if orphan != root]
    if adds_words:
        _climb(ranker, concepts, orphans)
    added = range(len(labels), len(concepts))
    offers = offer_parents(ranker, concepts, [*orphans, *added], weigh_hubs=root is not None)
    chosen = _choose_parents(offers, standing, root, len(concepts))
    return _collect_growth(concepts, offers, chosen, standing, added)


def _climb(ranker: Ranker, concepts: Concepts, orphans: Sequence[int]) -> None:
    """Add a general word for each concept that it suits better than any there, and go on up."""
    for _ in range(_MOST_CLIMBS):
        words = offer_words(ranker, concepts, orphans)
        parents = offer_parents(ranker, concepts, orphans)
        wanted = {}
        for orphan in orphans:
            best = parents[orphan][0].score if parents[orphan] else 0
            least = max(_LEAST_WITHOUT_ROOT, best * _COST_OF_ADDING)
            wanted[orphan] = {word: score for word, score in words[orphan] if score >= least}
        # Of the words that would do, a concept takes one that serves others too.
        votes = Counter(word for scores in wanted.values() for word in scores)
        taken = {
            max(scores, key=lambda word: scores[word] * votes[word] ** 0.1)
            for scores in wanted.values()
            if scores
        }
        orphans = [concepts.add(word) for word in sorted(taken)]
        if len(orphans) <= _FEW_ROOTS:
            return


def _choose_parents(
    offers: dict[int, list[Offer]],
    standing: Sequence[tuple[int, int]],
    root: int | None,
    count: int,
) -> dict[int, Offer | None]:
    """Take at most one offer for each orphan. With a root, it takes the others."""
    top_of, pinned = _find_tops(standing, offers.keys())
    least = _LEAST_WITHOUT_ROOT if root is None else _LEAST_WITH_ROOT
    edges: list[tuple[int, int, float, Offer | None]] = []
    for orphan, its_offers in offers.items():
        to_root = None if root is None else Offer(root, 0, 0, NO_BETTER_PARENT)
        to_root = next((offer for offer in its_offers if offer.parent == root), to_root)
        # The node after the last concept stands for everything that is already in place.
        edges.append((orphan, count, np.log(least), to_root))
        for offer in its_offers if orphan not in pinned else ():
            top = top_of.get(offer.parent, count)
            if offer.weight > np.log(least) and top != orphan:
                edges.append((orphan, top, offer.weight, offer))
    if not edges:
        return {}
    children, parents, weights, taken = zip(*edges, strict=True)
    chosen = choose_edges(np.array(children), np.array(parents), np.array(weights))
    return {children[edge]: taken[edge] for edge in chosen}


def _find_tops(
    standing: Sequence[tuple[int, int]], orphans: Collection[int]
) -> tuple[dict[int, int], set[int]]:
    """Return the orphan that each concept hangs under, and the orphans that must stay on top.

    A link to a concept is, as far as cycles go, a link to that orphan. Orphans that share a
    descendant stay on top, so that a link to it is safe.
    """
    graph = nx.DiGraph(standing)
    tops = defaultdict(set)
    for orphan in orphans:
        for below in {orphan} | (nx.ancestors(graph, orphan) if orphan in graph else set()):
            tops[below].add(orphan)
    pinned = {orphan for above in tops.values() if len(above) > 1 for orphan in above}
    return {concept: min(above) for concept, above in tops.items()}, pinned


def _collect_growth(
    concepts: Concepts,
    offers: dict[int, list[Offer]],
    chosen: dict[int, Offer | None],
    standing: Sequence[tuple[int, int]],
    added: range,
) -> Growth:
    """Drop the added words that serve nothing, and number the rest."""
    tree = nx.DiGraph(standing)
    tree.add_nodes_from(chosen)
    tree.add_edges_from((child, offer.parent) for child, offer in chosen.items() if offer)

    def is_idle(word: int) -> bool:
        children = list(tree.predecessors(word))
        tops_one_word = not tree.out_degree(word) and len(children) == 1 and children[0] in added
        return not children or tops_one_word

    while idle := [word for word in added if word in tree and is_idle(word)]:
        tree.remove_nodes_from(idle)
    kept = [word for word in added if word in tree]
    index_of = {old: new for new, old in enumerate([*range(added.start), *kept])}
    links = []
    for child, offer in chosen.items():
        if offer and tree.has_edge(child, offer.parent):
            others = [each.parent for each in offers[child] if each.parent != offer.parent]
            alternatives = [index_of[each] for each in others if each in index_of][:_ALTERNATIVES]
            ends = index_of[child], index_of[offer.parent]
            links.append(ProposedLink(*ends, offer.score, offer.evidence, alternatives))
    unplaced = [each for each in chosen if each not in added and not tree.degree(each)]
    return Growth([concepts.keys[word][0] for word in kept], links, unplaced)
