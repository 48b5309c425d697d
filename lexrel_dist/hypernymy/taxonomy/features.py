"""All the evidence on a term's possible parents, as features of the fitted ranker.

A *tree* here is a sparse matrix with the probability of each link from a child, which is a row, to
a parent. A term is described as if its own links were not in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.definitions.genus import Genus
from lexrel_dist.definitions.reader import shorten
from lexrel_dist.hypernymy.discovery.mix import Features, Matrix
from lexrel_dist.hypernymy.discovery.ranker import SPELLING_EVIDENCE
from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.learned.near.head import Goal
from lexrel_dist.hypernymy.learned.near.spelling import SpellingFeature
from lexrel_dist.hypernymy.learned.sparse import (
    keep_largest,
    look_up_entries,
    make_link_matrix,
    multiply_pairs,
    normalise_rows,
)
from lexrel_dist.hypernymy.taxonomy.evidence import Evidence
from lexrel_dist.hypernymy.taxonomy.likeness import Neighbours
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.text.morphology import split_at_punctuation

PARENTS_LOGIT = "logit of its parent"
# How many candidates each source puts on a term's short list.
_BY_HEAD, _BY_LIKENESS, _BY_VOTES, _BY_GRANDCHILDREN, _BY_WORDNET = 16, 8, 20, 8, 6
_LONGEST_MENTION = 4
_NEAR_DECAY, _FAR_DECAY = 0.5, 0.95


@dataclass(frozen=True)
class Pairs:
    """Terms and their candidates. ``rows`` is sorted, and numbers the terms from 0 up.

    ``may_link`` is false for a link that people have rejected, or that joins two forms of a term.
    The senses of one label, as candidates of one term, share a number in ``homonyms``.
    """

    rows: Ints
    children: Ints
    parents: Ints
    may_link: Mask
    homonyms: Ints
    features: Features


class Candidates:
    """Lists and describes the possible parents of some terms.

    Args:
        evidence: That of all the concepts.
        terms: The readable concepts that are to be described.
        shows_definition, shows_senses: For each, whether its definition is read, and whether it is
            looked up in the wordnet.
    """

    def __init__(
        self,
        evidence: Evidence,
        terms: Ints,
        shows_definition: Mask | bool = True,
        shows_senses: Mask | bool = True,
    ) -> None:
        self._evidence, self._terms = evidence, terms
        definitions = evidence.concepts.definitions
        self._is_defined = np.array([term in definitions for term in terms]) & shows_definition
        self._is_looked_up = np.broadcast_to(shows_senses, len(terms))
        contexts = np.where(
            self._is_defined[:, None], evidence.contexts[terms], evidence.meanings[terms]
        )
        self._spaces = {
            "meaning": Neighbours.find(terms, contexts, evidence.contexts),
            "topic": Neighbours.find(terms, evidence.topics[terms], evidence.topics),
            "spelling": Neighbours.find(terms, evidence.grams[terms], evidence.grams),
        }
        self._senses = csr_array(evidence.senses[terms] * self._is_looked_up[:, None])
        self._in_wordnet = dict(self._search_wordnet())
        texts = [
            definitions[t] if is_read else ""
            for t, is_read in zip(terms, self._is_defined, strict=True)
        ]
        genera = evidence.ranker.find_genera(texts)
        self._in_definition = dict(self._search_definitions(texts, genera))
        self._genera = evidence.encode([each.terms[0] if each.terms else "" for each in genera])
        self._proposed = self._propose()

    def describe(self, tree: csr_array, is_guessed: bool = False) -> Pairs:
        """Return each term's short list. ``is_guessed`` says that some links are the ranker's."""
        evidence = self._evidence
        votes = sum(space.vote(tree) for space in self._spaces.values())
        by_tree = keep_largest(votes, _BY_VOTES) + keep_largest(votes @ tree, _BY_GRANDCHILDREN)
        listed = self._proposed + by_tree + self._proposed_by_name @ tree
        listed.sort_indices()
        rows, parents = listed.nonzero()
        is_kept = (self._terms[rows] != parents) & evidence.is_readable[parents]
        rows, parents = rows[is_kept], parents[is_kept]
        children = self._terms[rows]
        features = {
            f"{name}, by {kind}": values
            for kind, space in self._spaces.items()
            for name, values in space.describe(rows, parents, tree)
        }
        for name, matrix in (self._in_wordnet | self._in_definition).items():
            features[name] = np.sqrt(look_up_entries(matrix, rows, parents))
        for name, values in evidence.own_features.items():
            features |= {f"parent: {name}": values[parents], f"term: {name}": values[children]}
        for name in ("term: is in the wordnet", "term: surest sense"):
            features[name] = features[name] * self._is_looked_up[rows]
        features |= self._compare_labels(children, parents)
        features |= self._describe_place(rows, parents, tree)
        features |= {
            "likeness of labels": multiply_pairs(
                evidence.meanings, children, evidence.meanings, parents
            ),
            "likeness to the genus": multiply_pairs(self._genera, rows, evidence.meanings, parents),
            "term: is defined": self._is_defined[rows],
            "nearest neighbour": self._spaces["meaning"].best[rows],
            "tree is guessed": np.full(len(rows), is_guessed),
        }
        for name in (
            "logit",
            "words of the parent in the term",
            "spelt as a head",
            "near in the wordnet",
        ):
            features[f"{name}, less the best"] = _subtract_best(features[name], rows)
        labels = rows * len(evidence.labels) + evidence.rows[parents, 0]
        _, homonyms = np.unique(labels, return_inverse=True)
        for name in (PARENTS_LOGIT, "likeness to its parent", "votes of children, by meaning"):
            features[f"{name}, less the best sense's"] = _subtract_best(features[name], homonyms)
        may_link = evidence.may_link(children, parents)
        return Pairs(rows, children, parents, may_link, homonyms, features)

    @cached_property
    def _proposed_by_name(self) -> csr_array:
        """The concepts that are spelt within a term, whose own parents may be the term's."""
        return self._evidence.supported[self._terms]

    def _propose(self) -> csr_array:
        """Return the candidates that do not depend on the tree."""
        evidence, size = self._evidence, len(self._terms)
        search, concepts = evidence.search, evidence.concepts
        queries = search.queries[Goal.DIRECT].vectors[evidence.rows[self._terms, 0]]
        top_keys = search.find_top_keys(queries, _BY_HEAD).tolist()
        by_head = ((row, key) for row, keys in enumerate(top_keys) for key in keys)
        tops = [*concepts.tops, *([] if concepts.root is None else [concepts.root])]
        sources = [
            make_link_matrix(by_head, size, len(evidence.labels)) @ evidence.label_owners,
            make_link_matrix(((r, top) for r in range(size) for top in tops), size, len(concepts)),
            self._proposed_by_name,
            *(keep_largest(space.cosines, _BY_LIKENESS) for space in self._spaces.values()),
            *(keep_largest(matrix, _BY_WORDNET) for matrix in self._in_wordnet.values()),
            *self._in_definition.values(),
        ]
        return csr_array(sum(sources))

    def _search_wordnet(self) -> Iterator[tuple[str, csr_array]]:
        evidence, terms = self._evidence, self._terms
        wordnet = evidence.ranker.wordnet
        fitting, common = evidence.senses.T.tocsr(), evidence.common_senses.T.tocsr()
        any_sense = csr_array(evidence.common_senses[terms] * self._is_looked_up[:, None])
        yield "near in the wordnet", wordnet.climb(self._senses, _NEAR_DECAY) @ fitting
        yield "above in the wordnet", wordnet.climb(self._senses, _FAR_DECAY) @ fitting
        yield "above a common sense", wordnet.climb(any_sense, _FAR_DECAY) @ common
        yield "same synset", self._senses @ fitting
        is_unlisted = self._senses.sum(1) == 0
        keys, heads = evidence.concepts.keys, evidence.head_words
        words = [
            [heads[term]] if is_read and heads[term] != keys[term][0] else []
            for term, is_read in zip(terms, is_unlisted, strict=True)
        ]
        senses = wordnet.look_up(words, evidence.ranker.morphology)
        yield "above its head word", (senses + wordnet.climb(senses, _NEAR_DECAY)) @ fitting

    def _search_definitions(
        self, texts: Sequence[str], genera: Sequence[Genus]
    ) -> Iterator[tuple[str, csr_array]]:
        find = self._evidence.find_concepts
        yield "is the whole genus", find(each.terms[:1] for each in genera)
        yield "is the genus", find(each.terms for each in genera)
        yield "is another genus", find(each.others for each in genera)
        yield "is in the definition", find(map(_list_phrases, texts))

    def _compare_labels(self, children: Ints, parents: Ints) -> Features:
        """Describe each pair by those of its labels that fit best."""
        evidence, search = self._evidence, self._evidence.search
        firsts, seconds = evidence.rows[children], evidence.rows[parents]
        pairs, first, second = np.nonzero((firsts >= 0)[:, :, None] & (seconds >= 0)[:, None, :])
        rows, columns = firsts[pairs, first], seconds[pairs, second]
        spelling = search.spelling.of_pairs(rows, columns)
        words = evidence.words
        shared = (words[rows] * words[columns].sign()).sum(1)
        sizes = words.sum(1).clip(1e-6)
        is_head = np.isin(spelling, list(SPELLING_EVIDENCE))
        lengths = np.array([len(label) for label in evidence.labels])
        initials = np.array([hash("".join(stem[0] for stem in each)) for each in evidence.stems])
        wholes = np.array([hash(label) for label in evidence.labels])
        features = {
            "logit": search.ask_head(rows, columns, Goal.DIRECT),
            "logit of a near hypernym": search.ask_head(rows, columns, Goal.NEAR, False),
            "logit of the reverse": search.ask_head(columns, rows, Goal.DIRECT),
            "Hearst matches": np.log1p(look_up_entries(search.matches, rows, columns)),
            "reversed matches": np.log1p(look_up_entries(search.reversed_matches, rows, columns)),
            "words of the parent in the term": shared / sizes[columns],
            "words of the term in the parent": shared / sizes[rows],
            "spelt as a head": is_head * lengths[columns] / lengths[rows],
            "one is the other's initials": (initials[rows] == wholes[columns])
            | (initials[columns] == wholes[rows]),
            **{each.name.lower(): spelling == each for each in list(SpellingFeature)[1:]},
        }
        starts = np.searchsorted(pairs, np.arange(len(children)))
        return {name: np.maximum.reduceat(values, starts) for name, values in features.items()}

    def _describe_place(self, rows: Ints, parents: Ints, tree: csr_array) -> Features:
        """Describe each candidate by its own children and parents."""
        evidence, concepts = self._evidence, self._evidence.concepts
        children, below = self._terms[rows], tree.T.tocsr()
        own = look_up_entries(tree, children, parents)
        counts = tree.sum(0)
        siblings = (counts[parents] - own).clip(0)
        distinct, places = np.unique(parents, return_inverse=True)
        up, down = normalise_rows(tree[distinct]), below[distinct]

        def compare(queries: Matrix | csr_array, vectors: Matrix | csr_array) -> Matrix:
            """Return the mean product of the term with the candidate's other children."""
            sums = multiply_pairs(queries, rows, down @ vectors, places)
            itself = multiply_pairs(queries, np.arange(len(self._terms)), vectors, self._terms)
            return (sums - own * itself[rows]) / (siblings + 0.5)

        meaning, topic = self._spaces["meaning"], self._spaces["topic"]
        queries = evidence.search.queries[Goal.NEAR].vectors.numpy()[evidence.rows[self._terms, 0]]
        above = evidence.ranker.wordnet.up
        heads = evidence.heads
        has_parent = tree.sum(1).clip(max=1)
        return {
            "likeness to its children, by meaning": compare(meaning.queries, meaning.vectors),
            "likeness to its children, by topic": compare(topic.queries, topic.vectors),
            "children with the same head": np.sqrt(compare(heads[self._terms], heads).clip(0)),
            "children that are sisters in the wordnet": np.sqrt(
                compare(self._senses @ above, evidence.senses @ above).clip(0)
            ),
            "likeness to its parent": multiply_pairs(
                meaning.queries, rows, up @ meaning.vectors, places
            ),
            PARENTS_LOGIT: multiply_pairs(queries, rows, up @ evidence.keys, places),
            "number of children": np.log1p(siblings),
            "has children": siblings.clip(max=1),
            "children that have children": (
                (down @ counts.clip(max=1))[places] - own * counts[children].clip(max=1)
            )
            / (siblings + 0.5),
            "has a parent": has_parent[parents],
            "is placed": evidence.standing.sum(1).clip(max=1)[parents],
            "is the term's child": look_up_entries(tree, parents, children),
            "term: number of children": np.log1p(counts[children]),
            "is a homonym": evidence.sense_counts[parents] > 1,
            "is a short list": np.full(len(rows), len(concepts) ** -0.5),
            "is the root": parents == concepts.root,
            "is a top": np.isin(parents, list(concepts.tops)),
            "there is a root": np.full(len(rows), concepts.root is not None),
            "share that is placed": np.full(len(rows), min(1, len(concepts.links) / len(concepts))),
            "terms are extracted": np.full(len(rows), concepts.are_extracted),
        }


def _subtract_best(values: np.ndarray, groups: Ints) -> np.ndarray:
    """Return how far each value is below the greatest of its group."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return values - best[groups]


def _list_phrases(definition: str) -> Iterator[str]:
    words = split_at_punctuation(shorten(definition))
    for length in range(1, _LONGEST_MENTION + 1):
        yield from (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
