"""From people's decisions on links to the links that must stand and those that must not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.taxonomy.concepts import (
    ADDED,
    Concept,
    Edge,
    Hierarchy,
    find_cycle,
    label_key,
    make_id,
)
from lexrel_dist.review.decisions import ACCEPTED, REJECTED, Ledger
from lexrel_dist.review.links import MOVED, LinkDecision


@dataclass
class DecidedLinks:
    """The decisions, matched with the concepts of one hierarchy.

    Attributes:
        accepted: The links that must stand, each with the file and line that say so.
        rejected: The links between concepts that must not.
        rejected_words: Children, each with a word that is no concept and must not be its parent.
        unmet: The decisions on a hyponym that the hierarchy lacks, or on a term that was rejected.
    """

    accepted: dict[Edge, str] = field(default_factory=dict)
    rejected: dict[Edge, str] = field(default_factory=dict)
    rejected_words: list[tuple[int, str]] = field(default_factory=list)
    unmet: list[LinkDecision] = field(default_factory=list)

    def list_standing(self, base_links: Sequence[Edge]) -> list[Edge]:
        """Return the base's links that were not rejected, and the accepted ones."""
        kept = (link for link in base_links if link not in self.rejected)
        return list(dict.fromkeys([*kept, *self.accepted]))


def match_decisions(
    hierarchy: Hierarchy, decisions: Sequence[LinkDecision], rejected_terms: Collection[str] = ()
) -> DecidedLinks:
    """Match the decisions with concepts, and refuse them if they conflict or close a cycle.

    An accepted parent that the hierarchy lacks is added to it, unless it is a rejected term.
    """
    finder = _Finder(hierarchy)
    for decision in decisions:
        finder.refuse_mismatch(decision)
    _add_accepted_parents(finder, decisions, set(map(label_key, rejected_terms)))
    decided, ledger = DecidedLinks(), Ledger()
    moved: dict[int, str] = {}
    for decision in decisions:
        children = finder.find(decision.hyponym, decision.hyponym_id)
        parents = finder.find(decision.hypernym, decision.hypernym_id)
        status = REJECTED if decision.status == REJECTED else ACCEPTED
        if children and not parents and status == REJECTED:
            decided.rejected_words += [(child, decision.hypernym) for child in children]
        elif not (children and parents):
            decided.unmet.append(decision)
        for link in finder.choose_links(decision, children, parents):
            child, parent = (hierarchy.concepts[end].describe() for end in link)
            ledger.record(f"'{child} → {parent}'", status, decision.where)
            links = decided.rejected if status == REJECTED else decided.accepted
            links.setdefault(link, decision.where)
            if decision.status == MOVED:
                moved[link[0]] = decision.where
    ledger.check()
    for link in hierarchy.links:
        if link[0] in moved and link not in decided.accepted:
            decided.rejected.setdefault(link, moved[link[0]])
    return decided


def refuse_cycles(hierarchy: Hierarchy, decided: DecidedLinks, base_name: str) -> None:
    """Refuse the standing links if they have a cycle, and say which file is to be mended."""
    cycle = find_cycle(decided.list_standing(hierarchy.links))
    if not cycle:
        return
    shown = hierarchy.describe_cycle(cycle)
    in_base = set(hierarchy.links)
    places = dict.fromkeys(decided.accepted[link] for link in cycle if link not in in_base)
    if places:
        raise LexrelError(
            f"The decisions would close a cycle: {shown}. See {'; '.join(places)}. Remove one of "
            "these decisions, or reject another link of the cycle."
        )
    raise LexrelError(
        f"{base_name} has a cycle: {shown}. Remove one of these links from it, or reject the link "
        "in decisions=, as a row of hyponym, hypernym and status."
    )


@dataclass
class _Finder:
    """Finds the concepts that a decision names."""

    hierarchy: Hierarchy

    def find(self, label: str, identifier: str = "") -> list[int]:
        """Return the concepts with a label. The identifier chooses among them.

        People may also type an identifier in the place of a label, or "label (identifier)".
        """
        labelled = self.hierarchy.find(label)
        identified = self._find_by_id(identifier) if identifier else []
        if labelled:
            as_written = [at for at in labelled if label in self.hierarchy.concepts[at].labels]
            return [at for at in labelled if at in identified] or as_written or labelled
        word, _, bracketed = label.removesuffix(")").rpartition(" (")
        described = [at for at in self._find_by_id(bracketed) if at in self.hierarchy.find(word)]
        return self._find_by_id(label) or described or self._by_expression.get(label_key(label), [])

    def refuse_mismatch(self, decision: LinkDecision) -> None:
        """Refuse an unknown word beside a concept's identifier: either may be the one meant."""
        for side in ("hyponym", "hypernym"):
            label, identifier = getattr(decision, side), getattr(decision, f"{side}_id")
            identified = self._find_by_id(identifier) if identifier else []
            if not identified or self.find(label):
                continue
            concept = self.hierarchy.concepts[identified[0]]
            # An identifier that is made of a label says nothing once that label is typed over.
            if concept.id != make_id(concept.label):
                raise LexrelError(
                    f"{decision.where}: the {side} is '{label}', but {identifier} is "
                    f"'{concept.label}'. Write that word, or clear {side}_id to mean the new one."
                )

    def choose_links(
        self, decision: LinkDecision, children: list[int], parents: list[int]
    ) -> list[Edge]:
        """Return the links that a decision is about, or refuse it if that is in doubt."""
        links = [(child, parent) for child in children for parent in parents]
        if len(links) > 1:
            links = [link for link in links if link in self._base_links] or links
        if len(links) > 1 and decision.status != REJECTED:
            is_child = len({child for child, _ in links}) > 1
            side, senses = ("hyponym", children) if is_child else ("hypernym", parents)
            raise LexrelError(
                f"{decision.where}: several concepts are called '{getattr(decision, side)}': "
                f"{', '.join(self._describe_senses(senses))}. Write the identifier of one in the "
                f"place of the word, or in a column {side}_id."
            )
        return links

    def _describe_senses(self, senses: list[int]) -> Iterator[str]:
        for concept in (self.hierarchy.concepts[at] for at in senses):
            yield f"{concept.id} ({concept.definition[:50]})" if concept.definition else concept.id

    def _find_by_id(self, identifier: str) -> list[int]:
        index = self.hierarchy.index_of_id.get(identifier, self._by_fragment.get(identifier))
        return [] if index is None else [index]

    @cached_property
    def _by_fragment(self) -> dict[str, int]:
        """In taxonomy.ttl, which may be the next base, an identifier ends an IRI."""
        ids = self.hierarchy.index_of_id.items()
        return {unquote(re.sub(".*#", "", identifier)): index for identifier, index in ids}

    @cached_property
    def _by_expression(self) -> dict[str, list[int]]:
        """A term keeps its expression when someone corrects its headword."""
        concepts = enumerate(self.hierarchy.concepts)
        return {label_key(each.expression): [at] for at, each in concepts if each.expression}

    @cached_property
    def _base_links(self) -> set[Edge]:
        return set(self.hierarchy.links)


def _add_accepted_parents(
    finder: _Finder, decisions: Sequence[LinkDecision], rejected_keys: set[str]
) -> None:
    """Add the words that people have put above concepts, and then those above these words."""
    waiting = defaultdict(list)
    ready = []
    for decision in decisions:
        if decision.status == REJECTED or label_key(decision.hypernym) in rejected_keys:
            continue
        if finder.find(decision.hyponym, decision.hyponym_id):
            ready.append(decision)
        else:
            waiting[label_key(decision.hyponym)].append(decision)
    while ready:
        decision = ready.pop(0)
        if not finder.find(decision.hypernym, decision.hypernym_id):
            finder.hierarchy.add(Concept([decision.hypernym], ADDED))
            ready += waiting.pop(label_key(decision.hypernym), [])
