"""The parents that each concept could take among the others, and how likely each is."""

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.hypernymy.discovery.mix import Choices, Network
from lexrel_dist.hypernymy.discovery.ranker import (
    MODEL,
    SPELLING_EVIDENCE,
    SUPPORT,
    WEAK_MODEL,
    Ranker,
    name_evidence,
    sort_best_first,
)
from lexrel_dist.hypernymy.learned.sparse import look_up_entries
from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.hypernymy.taxonomy.evidence import Evidence
from lexrel_dist.hypernymy.taxonomy.features import PARENTS_LOGIT, Candidates, Pairs
from lexrel_dist.hypernymy.taxonomy.labels import LabelIndex
from lexrel_dist.models.tokenizer import Ints

NO_BETTER_PARENT, SIMILAR = "no better parent", "similar concepts"
# A link is written if it is more likely right than wrong.
LIKELY = 0.5
# A link with no evidence to name may be the best of a short list, but it is never a likely one.
_MOST_UNSUPPORTED = 0.49
# A merge is only offered, so it may be less likely. Its two concepts are then never linked.
LIKELY_SYNONYM = 0.35
_OFFERS = 10
_TERMS_AT_ONCE = 2500
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 20, 1500
# Less likely links are left out of a guessed tree, to keep it sparse.
_LEAST_GUESS = 0.03


class Suggestion(NamedTuple):
    """A concept that may be a term's parent, or the same as the term, with its probability."""

    concept: int
    score: float
    evidence: str


@dataclass(frozen=True)
class Offers:
    """Each term's possible ``parents``, and its likely ``synonyms``, with the likeliest first."""

    parents: dict[int, list[Suggestion]] = field(default_factory=dict)
    synonyms: dict[int, list[Suggestion]] = field(default_factory=dict)

    def settle_synonyms(self) -> None:
        """List each pair of synonyms once, and let neither be the parent of the other."""
        for term in sorted(self.synonyms, reverse=True):
            for other, *_ in self.synonyms.get(term, ()):
                for lists in (self.parents, self.synonyms):
                    if other in lists:
                        lists[other] = [each for each in lists[other] if each.concept != term]
        for term in [term for term, merges in self.synonyms.items() if not merges]:
            del self.synonyms[term]


class ParentSearch:
    """Ranks the concepts as parents of one another, for a run that is to place the ``orphans``."""

    def __init__(self, ranker: Ranker, concepts: LabelIndex, orphans: Sequence[int] = ()) -> None:
        self.evidence = Evidence(ranker, concepts)
        self._ranker, self._concepts = ranker, concepts
        self._orphans = self._keep_readable(orphans)

    def make_offers(self) -> Offers:
        """Rank the parents of the orphans.

        Unless most links stand already, this is done twice. The first round's links then serve as
        the tree, in which a term belongs near the terms that are like it.
        """
        blocks = list(self._list_candidates(self._orphans))
        tree = self.evidence.standing
        is_guessed = needs_guess(self._concepts, self._orphans)
        if is_guessed:
            guesses = (
                guess_links(self._network, each.describe(tree), tree.shape) for each in blocks
            )
            tree = sum(guesses, tree)
        offers = Offers()
        for block in blocks:
            self._add_offers(offers, block.describe(tree, is_guessed))
        offers.settle_synonyms()
        return offers

    def rank_again(self, children: Sequence[int]) -> Offers:
        """Rank the parents of concepts that have some, as if they had none."""
        offers = Offers()
        for block in self._list_candidates(self._keep_readable(children), shows_definition=False):
            self._add_offers(offers, block.describe(self.evidence.standing))
        return offers

    def _keep_readable(self, concepts: Sequence[int]) -> Ints:
        return np.array([each for each in concepts if self.evidence.is_readable[each]], np.int64)

    def _list_candidates(self, terms: Ints, shows_definition: bool = True) -> Iterator[Candidates]:
        for start in range(0, len(terms), _TERMS_AT_ONCE):
            yield Candidates(self.evidence, terms[start : start + _TERMS_AT_ONCE], shows_definition)

    @cached_property
    def _network(self) -> Network:
        """The shipped network, refitted to the leaves that stand and to the rejected links."""
        evidence, network = self.evidence, self._ranker.mix.parent
        standing = evidence.standing
        is_placed = standing.sum(1) > 0
        is_example = is_placed & (standing.sum(0) == 0)
        is_example[[child for child, _ in self._concepts.rejected]] = True
        # A homonym's vector has its parent's in it, which would give the answer away.
        examples = np.flatnonzero(is_example & evidence.is_readable & (evidence.sense_counts == 1))
        if len(examples) < _FEWEST_EXAMPLES:
            return network
        random = np.random.default_rng(0)
        examples = random.permutation(examples)[:_MOST_EXAMPLES]
        # The examples are to be like the orphans, of which fewer may be defined or in the wordnet.
        is_defined = np.isin(np.arange(len(is_placed)), list(self._concepts.definitions))
        shown = [
            random.random(len(examples)) * has[examples].mean()
            < has[self._orphans].sum() / max(1, len(self._orphans))
            for has in (is_defined, evidence.senses.sum(1) > 0)
        ]
        pairs = Candidates(evidence, examples, *shown).describe(standing)
        # Of a term that has only rejections, any other answer may be right.
        is_linked = look_up_entries(standing, pairs.children, pairs.parents) > 0
        is_right = np.where(is_placed[pairs.children], is_linked, pairs.may_link)
        is_open = ~is_placed[examples] | (np.bincount(pairs.rows, is_right, len(examples)) == 0)
        # An orphan is the parent of no example, but it may be that of another orphan.
        is_kept = ~is_placed[pairs.children] | ~np.isin(pairs.parents, self._orphans) | is_right
        inputs = network.stack(pairs.features)[is_kept]
        return network.refit(Choices(inputs, pairs.rows[is_kept], is_right[is_kept], is_open))

    def _add_offers(self, offers: Offers, pairs: Pairs) -> None:
        concepts, network = self._concepts, self._network
        scores, sameness = network.predict(
            network.stack(pairs.features), pairs.rows, pairs.may_link
        )
        scores = _share_among_senses(pairs, scores)
        if concepts.are_extracted:
            scores = _pool_stated(pairs, scores)
        children, parents = pairs.children.tolist(), pairs.parents.tolist()
        is_same = sameness >= LIKELY_SYNONYM
        for pair in np.flatnonzero(is_same).tolist():
            is_same[pair] = (children[pair], parents[pair]) not in concepts.different
        for pair in sorted(np.flatnonzero(is_same).tolist(), key=lambda pair: -sameness[pair]):
            merge = Suggestion(parents[pair], float(sameness[pair]), _explain_merge(pairs, pair))
            offers.synonyms.setdefault(children[pair], []).append(merge)
        order = sort_best_first(pairs.rows, scores)
        order = order[(pairs.may_link & ~is_same)[order]]
        rows = pairs.rows[order]
        kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < _OFFERS].tolist()
        for pair, evidence in zip(kept, self._explain(pairs, kept), strict=True):
            score = min(scores[pair], _MOST_UNSUPPORTED) if evidence == WEAK_MODEL else scores[pair]
            offer = Suggestion(parents[pair], float(score), evidence)
            insort(offers.parents.setdefault(children[pair], []), offer, key=lambda x: -x.score)

    def _explain(self, pairs: Pairs, kept: list[int]) -> Iterator[str]:
        features = {name: values[kept] for name, values in pairs.features.items()}
        spelling = np.select(
            [features[each.name.lower()] > 0 for each in SPELLING_EVIDENCE], list(SPELLING_EVIDENCE)
        )
        others = {
            "definition": (features["is the genus"] + features["is another genus"]) > 0,
            "wordnet": features["above in the wordnet"] ** 2 >= SUPPORT,
            SIMILAR: features["votes of children, by meaning"] ** 2 >= SUPPORT,
        }
        matches = np.expm1(features["Hearst matches"]).round().astype(int)
        unaided = self._ranker.probability_of_logits(features["logit of a near hypernym"])
        return map("; ".join, name_evidence(spelling, matches, others, unaided))


def needs_guess(concepts: LabelIndex, orphans: Ints) -> bool:
    """Tell whether the links that stand are too few to show where the orphans belong."""
    return len(concepts.links) < 2 * len(orphans)


def guess_links(network: Network, pairs: Pairs, shape: tuple[int, int]) -> csr_array:
    """Return the probability of each link that is not very unlikely."""
    scores, _ = network.predict(network.stack(pairs.features), pairs.rows, pairs.may_link)
    is_kept = scores >= _LEAST_GUESS
    ends = pairs.children[is_kept], pairs.parents[is_kept]
    return csr_array((scores[is_kept].astype(np.float32), ends), shape)


def _share_among_senses(pairs: Pairs, scores: Floats) -> Floats:
    """Deal a label's probability out again, to the senses whose own parents suit the term best."""
    groups = pairs.homonyms
    has_top = np.bincount(groups, pairs.features["has a parent"] == 0) > 0
    fits = np.exp(pairs.features[f"{PARENTS_LOGIT}, less the best sense's"] * ~has_top[groups])
    totals = np.bincount(groups, scores * fits).clip(np.finfo(float).tiny)
    return scores * fits / totals[groups] * np.bincount(groups, scores)[groups]


def _pool_stated(pairs: Pairs, scores: Floats) -> Floats:
    """Give the likeliest of a term's heads and genera the probability of them all.

    They are true together, and among extracted terms no editor has chosen one of them.
    """
    features = pairs.features
    is_stated = features["head_word"] | features["head_phrase"] | (features["is the genus"] > 0)
    stated = np.flatnonzero(is_stated & ~features["is a homonym"])
    order = stated[sort_best_first(pairs.rows[stated], scores[stated])]
    _, firsts = np.unique(pairs.rows[order], return_index=True)
    pooled = scores.copy()
    pooled[order[firsts]] = np.add.reduceat(scores[order], firsts)
    return pooled


def _explain_merge(pairs: Pairs, pair: int) -> str:
    features = pairs.features
    shared = (
        features[f"words of the {a} in the {b}"][pair] for a, b in permutations(["term", "parent"])
    )
    support = {
        "same words": math.isclose(min(shared), 1, rel_tol=1e-3),
        "initials": features["one is the other's initials"][pair],
        "wordnet": features["same synset"][pair] > 0,
    }
    return "; ".join([*(name for name, holds in support.items() if holds), MODEL])
