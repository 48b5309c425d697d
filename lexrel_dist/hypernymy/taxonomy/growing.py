"""Growing a tree: each term gets a direct parent, and all are chosen together."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from lexrel_dist.hypernymy.discovery.ranker import Ranker
from lexrel_dist.hypernymy.discovery.search import Discovery
from lexrel_dist.hypernymy.discovery.vocabulary import choose_candidates
from lexrel_dist.hypernymy.taxonomy.arborescence import choose_edges
from lexrel_dist.hypernymy.taxonomy.offers import Concepts, Offer, ParentSearch

NO_BETTER_PARENT = "no better parent"

# Rather than take a link that is less likely than this, a term goes without a parent.
_LEAST_FOR_TERM = 0.3
# The top of a branch takes a weaker one, so that the tree has few roots.
_LEAST_FOR_BRANCH = 0.15
# With a root, everything must hang somewhere, and even a weak guess beats the root itself.
_LEAST_WITH_ROOT = 0.001
# A general word is added only if it is so much likelier than any parent that the term has.
_COST_OF_ADDING = 1.5
_WEIGHT_OF_VOTES = 0.2
_SUGGESTIONS = 4
_MOST_CLIMBS = 5
_FEW_ROOTS = 3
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
    least_of = dict.fromkeys(orphans, _LEAST_FOR_TERM if root is None else _LEAST_WITH_ROOT)
    if adds_words and orphans:
        least_of |= _climb(ranker, concepts, least_of)
    offers = ParentSearch(ranker, concepts).make_offers(least_of, root)
    chosen = _choose_parents(offers, least_of, standing, root, len(concepts))
    added = range(len(labels), len(concepts))
    return _collect_growth(concepts, offers, chosen, standing, added)


def _climb(ranker: Ranker, concepts: Concepts, orphans: Mapping[int, float]) -> dict[int, float]:
    """Add a general word for each concept that it suits better than any there, and go on up.

    Returns:
        The added words and the other tops of branches, with the least score of a link for each.
    """
    branches: dict[int, float] = {}
    climbing = orphans
    without_parent: set[int] = set()
    parents = {parent for each in concepts.parents.values() for parent in each}
    for _ in range(_MOST_CLIMBS):
        suggestions = _suggest_words(ranker, concepts, list(climbing))
        offers = ParentSearch(ranker, concepts).make_offers(climbing)
        wanted = []
        for child, least in climbing.items():
            likely = [offer for offer in offers[child] if offer.score >= least]
            to_beat = max((_odds(offer.score) * _COST_OF_ADDING for offer in likely), default=0)
            scores = suggestions[child].items()
            words = {word: _odds(p) for word, p in scores if p >= least and _odds(p) > to_beat}
            if words:
                wanted.append(words)
            elif likely:
                parents.add(likely[0].parent)
            elif child not in branches:
                without_parent.add(child)
        tops = [concepts.add(word) for word in _choose_words(wanted)]
        tops += sorted(without_parent & parents - branches.keys())
        climbing = dict.fromkeys(tops, _LEAST_FOR_BRANCH)
        branches |= climbing
        if len(tops) <= _FEW_ROOTS:
            break
    return branches


def _choose_words(wanted: Sequence[Mapping[str, float]]) -> list[str]:
    """Choose one word for each concept, by its odds, leaning to those that serve others too."""
    votes = Counter(word for odds in wanted for word in odds)
    chosen = set()
    for odds in wanted:
        merits = {word: odds[word] * votes[word] ** _WEIGHT_OF_VOTES for word in odds}
        chosen.add(max(merits, key=merits.__getitem__))
    return sorted(chosen)


def _suggest_words(
    ranker: Ranker,
    concepts: Concepts,
    children: Sequence[int],
) -> dict[int, dict[str, float]]:
    """Discover each child's hypernyms that are no concept yet, with their probabilities."""
    terms = [concepts.keys[child][0] for child in children]
    candidates = choose_candidates(ranker, terms, None, set(ranker.language.stopwords()))
    rows = Discovery(ranker, candidates, _SUGGESTIONS, _LEAST_FOR_BRANCH).run(terms)
    found = defaultdict(dict[str, float])
    for row in rows.filter(rows["reason"].is_null()).to_pylist():
        if not ranker.rules.find_singular(row["hypernym"], concepts.named):
            found[row["term"]][row["hypernym"]] = math.exp(row["score"])
    return {
        child: {
            word: p for word, p in found[term].items() if (child, word) not in concepts.rejected
        }
        for child, term in zip(children, terms, strict=True)
    }


def _odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-6)


def _choose_parents(
    offers: dict[int, list[Offer]],
    least_of: Mapping[int, float],
    standing: Sequence[tuple[int, int]],
    root: int | None,
    count: int,
) -> dict[int, Offer | None]:
    """Take at most one offer for each orphan. If there is a root, it takes the others."""
    top_of, pinned = _find_tops(standing, offers.keys())
    fallback = None if root is None else Offer(root, 0, 0, NO_BETTER_PARENT)
    # The node after the last concept stands for the top, and for all that is already in place.
    top = count
    edges: list[tuple[int, int, float, Offer | None]] = []
    for orphan, its_offers in offers.items():
        least = least_of[orphan]
        likely = [offer for offer in its_offers if offer.score >= least]
        # Where a cycle must be broken, the concept that is least sure of its parent gives way.
        loss = math.log(likely[0].score / least) + 1 if likely else 0
        edges.append(
            (orphan, top, min((each.weight for each in likely), default=0) - loss, fallback)
        )
        for offer in likely:
            above = top_of.get(offer.parent, top)
            is_safe = offer.parent not in top_of or (above != orphan and orphan not in pinned)
            if is_safe:
                edges.append((orphan, above, offer.weight, offer))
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
