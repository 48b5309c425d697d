"""Building a taxonomy from terms, a base and people's decisions."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.discovery.ranker import Ranker
from lexrel_dist.hypernymy.taxonomy.checking import check_links
from lexrel_dist.hypernymy.taxonomy.concepts import (
    ADDED,
    BASE,
    ROOT,
    TERM,
    Concept,
    Edge,
    Hierarchy,
    label_key,
)
from lexrel_dist.hypernymy.taxonomy.decisions import DecidedLinks, match_decisions, refuse_cycles
from lexrel_dist.hypernymy.taxonomy.growing import Growth, grow_tree
from lexrel_dist.review.decisions import ACCEPTED, NEW
from lexrel_dist.review.links import IN_BASE, LinkDecision

log = logging.getLogger(__name__)

_UNMET_SHOWN = 5


@dataclass(frozen=True)
class Link:
    """A link of the finished taxonomy.

    ``status`` is ``NEW``, ``ACCEPTED`` or ``IN_BASE``. ``score`` is from 0 to 1, and
    ``alternatives`` are the other parents that a reviewer is offered.
    """

    child: int
    parent: int
    score: float
    evidence: str
    status: str
    alternatives: Sequence[int] = ()


@dataclass(frozen=True)
class Taxonomy:
    """A finished taxonomy.

    Attributes:
        hierarchy: Its concepts, with the unplaced ones too, and what the base's file said.
        links: All its links.
        unplaced: The terms that have neither a parent nor a child, each with the reason.
        decided: The decisions that it follows.
        sentences: For a link, the sentences in which a Hearst pattern joins its words.
    """

    hierarchy: Hierarchy
    links: list[Link]
    unplaced: dict[int, str]
    decided: DecidedLinks
    sentences: Mapping[Edge, list[str]] = field(default_factory=dict)

    def list_least_likely(self, status: str) -> list[Link]:
        """Return the links that have a status, with the lowest scores first."""
        links = (link for link in self.links if link.status == status)
        return sorted(links, key=lambda link: link.score)

    def list_placed(self) -> list[int]:
        """Return the concepts that are in the tree."""
        linked = {end for link in self.links for end in (link.child, link.parent)}
        concepts = enumerate(self.hierarchy.concepts)
        return [at for at, each in concepts if at in linked or each.origin in (BASE, ROOT)]

    def make_hierarchy(self) -> Hierarchy:
        """Return the tree alone, as it is exported."""
        exported = replace(self.hierarchy, concepts=[])
        places = {at: exported.add(self.hierarchy.concepts[at]) for at in self.list_placed()}
        # An earlier run's added word may have lost its last link.
        left_out = self.hierarchy.index_of_id.keys() - exported.index_of_id.keys()
        exported.statements = [
            each
            for each in exported.statements
            if getattr(each.subject, "value", "") not in left_out
        ]
        exported.links = [(places[link.child], places[link.parent]) for link in self.links]
        return exported


class TaxonomyBuilder:
    """Checks all that is given before any model runs, and then builds the taxonomy.

    Args:
        terms: The concepts to place. One whose label the base has is not added again.
        base: An existing taxonomy, which this extends in place, or None.
        base_name: What messages call it.
        root: The label or the identifier of the concept under which everything hangs, or None.
        decisions: What people have decided about links.
        rejected_terms: The terms that people have rejected, which no decision brings back.
    """

    def __init__(
        self,
        terms: Sequence[Concept],
        base: Hierarchy | None = None,
        base_name: str = "The base",
        root: str | None = None,
        decisions: Sequence[LinkDecision] = (),
        rejected_terms: Collection[str] = (),
    ) -> None:
        self._hierarchy = base or Hierarchy()
        self._base_size = len(self._hierarchy.concepts)
        self._base_name = base_name
        self._decisions = decisions
        self._rejected_terms = rejected_terms
        self.terms_in_base = self._add_terms(terms)
        if len(self._hierarchy.concepts) < 2:
            found = "only one" if self._hierarchy.concepts else "none"
            raise LexrelError(
                f"A taxonomy needs at least two terms, but this run has {found}. Give more, or "
                "attach a term to an existing taxonomy with base=. For one term's hypernyms, use "
                "discover_hypernyms."
            )
        self._root = self._find_root(root) if root else None
        self._decided = self._match_decisions()

    def build(self, ranker: Ranker) -> Taxonomy:
        """Give the terms their parents, and score the base's own links."""
        growth = self._grow(ranker)
        # A general word is known only once it is added, and people may have decided its parent.
        while awaited := self._find_awaited_words(growth):
            for word in awaited:
                self._hierarchy.add(Concept([word], ADDED))
            self._decided = self._match_decisions()
            growth = self._grow(ranker)
        for word in growth.added:
            self._hierarchy.add(Concept([word], ADDED))
        self._warn_of_unmet()

        links = self._score_standing(ranker)
        parents = {link.parent for link in links} | {link.parent for link in growth.links}
        for each in growth.links:
            # An added word that nothing stands under has no reason to be in the tree.
            is_idle = (
                self._hierarchy.concepts[each.child].origin == ADDED and each.child not in parents
            )
            if not is_idle and (each.child, each.parent) not in self._decided.rejected:
                links.append(
                    Link(
                        each.child,
                        each.parent,
                        _round(each.score),
                        each.evidence,
                        NEW,
                        each.alternatives,
                    )
                )
        return Taxonomy(self._hierarchy, links, self._list_unplaced(links), self._decided)

    def _add_terms(self, terms: Sequence[Concept]) -> int:
        """Add the terms that are new, and count those that the base has."""
        hierarchy = self._hierarchy
        new: dict[str, Concept] = {}
        known = set()
        for term in terms:
            key = label_key(term.label)
            senses = [at for at in hierarchy.find(term.label) if hierarchy.concepts[at].is_noun]
            if senses:
                known.add(key)
                if len(senses) == 1:  # Otherwise we cannot tell which sense the sentences show.
                    hierarchy.concepts[senses[0]].examples += term.examples
            else:
                first = new.setdefault(key, term)
                first.labels = list(dict.fromkeys([*first.labels, *term.labels]))
        for term in new.values():
            hierarchy.add(term)
        return len(known)

    def _find_root(self, name: str) -> int:
        hierarchy = self._hierarchy
        found = hierarchy.find(name)
        if name in hierarchy.index_of_id and len(found) != 1:
            found = [hierarchy.index_of_id[name]]
        if not found:
            return hierarchy.add(Concept([name], ROOT))
        children = {child for child, _ in hierarchy.links}
        tops = [index for index in found if index not in children]
        if len(tops) > 1:
            senses = ", ".join(hierarchy.concepts[index].id for index in tops)
            raise LexrelError(f"root={name} may be any of {senses}. Pass its identifier as root=.")
        return (tops or found)[0]

    def _match_decisions(self) -> DecidedLinks:
        hierarchy = self._hierarchy
        decided = match_decisions(hierarchy, self._decisions, self._rejected_terms)
        refuse_cycles(hierarchy, decided, self._base_name)
        for link in decided.list_standing(hierarchy.links):
            if link[0] == self._root:
                root, parent = (hierarchy.concepts[end].describe() for end in link)
                raise LexrelError(
                    f"{decided.accepted.get(link, self._base_name)} puts the root, {root}, under "
                    f"{parent}. Pass a root= that has no parent, or leave root= out."
                )
        return decided

    def _list_labels(self) -> list[list[str]]:
        """Return the labels that the model is to read. It knows only nouns."""
        concepts = self._hierarchy.concepts
        return [list(map(_spell_for_model, c.labels)) if c.is_noun else [""] for c in concepts]

    def _grow(self, ranker: Ranker) -> Growth:
        hierarchy, decided = self._hierarchy, self._decided
        labels = self._list_labels()
        standing = decided.list_standing(hierarchy.links)
        settled = {child for child, _ in standing} | {self._root}
        settled |= {at for at, each in enumerate(hierarchy.concepts) if not each.is_noun}
        if self._root is None:
            # The base's top concepts stay at the top.
            settled |= set(range(self._base_size)) - {child for child, _ in hierarchy.links}
        orphans = [index for index in range(len(labels)) if index not in settled]
        rejected = {(child, labels[parent][0]) for child, parent in decided.rejected}
        rejected |= {(child, _spell_for_model(word)) for child, word in decided.rejected_words}
        adds_words = self._root is None and not self._base_size
        barred = self._rejected_terms
        return grow_tree(
            ranker, labels, orphans, standing, rejected, self._root, adds_words, barred
        )

    def _find_awaited_words(self, growth: Growth) -> list[str]:
        hyponyms = {label_key(decision.hyponym) for decision in self._decided.unmet}
        added = (word for word in growth.added if not self._hierarchy.find(word))
        return [word for word in added if label_key(word) in hyponyms]

    def _score_standing(self, ranker: Ranker) -> list[Link]:
        accepted = self._decided.accepted
        links = [Link(*link, 1, "accepted in review", ACCEPTED) for link in accepted]
        if not self._hierarchy.links:
            return links
        standing = self._decided.list_standing(self._hierarchy.links)
        checked = check_links(ranker, self._list_labels(), standing)
        for link, check in zip(standing, checked, strict=True):
            if link not in accepted:
                better = [] if check.better_parent is None else [check.better_parent]
                evidence = "; ".join(filter(None, ["in the base", check.evidence]))
                links.append(Link(*link, _round(check.score), evidence, IN_BASE, better))
        return links

    def _list_unplaced(self, links: Sequence[Link]) -> dict[int, str]:
        linked = {end for link in links for end in (link.child, link.parent)}
        refused = {child for child, _ in (*self._decided.rejected, *self._decided.rejected_words)}
        return {
            index: "no likely parent but those rejected" if index in refused else "no likely parent"
            for index, concept in enumerate(self._hierarchy.concepts)
            if concept.origin == TERM and index not in linked and index != self._root
        }

    def _warn_of_unmet(self) -> None:
        if unmet := self._decided.unmet:
            examples = (f"'{each.hyponym} → {each.hypernym}'" for each in unmet[:_UNMET_SHOWN])
            log.warning(
                "%d decided link(s) are about terms that this run lacks, such as %s. The report "
                "keeps them in the file that it saves.",
                *(len(unmet), ", ".join(examples)),
            )


def _spell_for_model(label: str) -> str:
    return normalise_term(label) or label


def _round(score: float) -> float:
    """Keep significant digits, and not decimals, so that the least likely links stay in order."""
    return float(f"{score:.4g}")
