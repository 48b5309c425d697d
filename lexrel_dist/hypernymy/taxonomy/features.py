"""All the evidence on a term's possible parents, as features of the fitted ranker.

A *tree* here is a sparse matrix with the probability of each link from a child, which is a row, to
a parent. A term is described as if its own links were not in it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.definitions.genus import Genus
from lexrel_dist.definitions.lines import is_acronym
from lexrel_dist.definitions.reader import shorten
from lexrel_dist.hypernymy.discovery.mix import Features, Matrix
from lexrel_dist.hypernymy.discovery.ranker import SPELLING_EVIDENCE, Ranker
from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.learned.near.head import Goal, NearHead
from lexrel_dist.hypernymy.learned.near.spelling import SpellingFeature
from lexrel_dist.hypernymy.learned.sparse import (
    keep_largest,
    look_up_entries,
    make_link_matrix,
    multiply_pairs,
    normalise_rows,
)
from lexrel_dist.hypernymy.learned.walks import look_up_frequencies
from lexrel_dist.hypernymy.taxonomy.labels import LabelIndex
from lexrel_dist.hypernymy.taxonomy.likeness import Neighbours, centre
from lexrel_dist.models.terms import term_key
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.text.frequencies import look_up_frequency
from lexrel_dist.text.morphology import split_at_punctuation
from lexrel_dist.vectors.units import scale_to_unit

PARENTS_LOGIT = "logit of its parent"
_LABELS_READ = 4
# No noun of a wordnet has more senses, but a catalogue has "parts" under every product. The senses
# of such a label are found by their likeness to the term, and not by the label.
_MOST_SENSES = 40
# How many candidates each source puts on a term's short list.
_BY_HEAD, _BY_LIKENESS, _BY_VOTES, _BY_GRANDCHILDREN, _BY_WORDNET = 16, 8, 20, 8, 6
# Only a function word has this share of a language's text.
_FUNCTION_WORD = 0.003
_GRAM = 4
_LONGEST_MENTION = 4
_NEAR_DECAY, _FAR_DECAY = 0.5, 0.95


class Evidence:
    """What is known of each concept alone.

    Attributes:
        row_of: The row, and the column, in ``search`` of each label that the encoder can read.
        rows: Those of each concept's first few labels, filled up with -1.
        is_readable: Whether the encoder can read each concept's preferred label.
        meanings: The second encoder's vector of each concept's labels.
        topics: The near head's vector of its topic.
    """

    def __init__(self, ranker: Ranker, concepts: LabelIndex) -> None:
        self.ranker, self.concepts = ranker, concepts
        ranker.vectors.fetch(concepts.named)
        readable = [key for key in concepts.named if key not in ranker.vectors.faults]
        self.row_of = {key: row for row, key in enumerate(readable)}
        # A search cannot be empty, so it has one label even if none can be read.
        self.labels = readable or concepts.keys[0][:1]
        self.search = ranker.search(self.labels, self.labels, list(Goal))
        self.rows = np.full((len(concepts), _LABELS_READ), -1)
        for concept, keys in enumerate(concepts.keys):
            if keys[0] in self.row_of:
                found = [self.row_of[key] for key in keys if key in self.row_of][:_LABELS_READ]
                self.rows[concept, : len(found)] = found
        self.is_readable = self.rows[:, 0] >= 0
        owners, places = np.nonzero(self.rows >= 0)
        links = zip(owners.tolist(), self.rows[owners, places].tolist(), strict=True)
        self.has_label = make_link_matrix(links, len(concepts), len(self.labels))
        self.standing = make_link_matrix(concepts.links, len(concepts), len(concepts))
        self.keys = self.search.keys.numpy()[self.rows[:, 0]]
        self.topics = centre(self.has_label @ NearHead.extract_topics(self.search.keys).numpy())
        self.meanings = centre(self.has_label @ scale_to_unit(ranker.encode_meanings(self.labels)))

    @cached_property
    def sense_counts(self) -> Ints:
        """How many concepts have each concept's preferred label."""
        return np.array([len(self.concepts.named[keys[0]]) for keys in self.concepts.keys])

    @cached_property
    def contexts(self) -> Matrix:
        """The meanings, with the definitions. A label's senses also have their parents' in them."""
        definitions = self.concepts.definitions
        texts = [shorten(definitions.get(concept, "")) for concept in range(len(self.concepts))]
        homonyms = (self.sense_counts > 1)[:, None] * (self.standing @ self.meanings) / 2
        return scale_to_unit(self.meanings + homonyms + self.encode(texts))

    def encode(self, texts: Sequence[str]) -> Matrix:
        """Return the meaning of each text, which is zero for an empty one."""
        vectors = np.zeros_like(self.meanings, shape=(len(texts), self.meanings.shape[1]))
        if given := [at for at, text in enumerate(texts) if text]:
            vectors[given] = centre(
                self.ranker.encode_meanings([term_key(texts[at]) for at in given])
            )
        return vectors

    @cached_property
    def stems(self) -> list[list[str]]:
        """The content words of each label, without their number."""
        morphology = self.ranker.morphology
        skipped = {*morphology.prepositions, *morphology.contractions, "&"}
        return [
            [
                morphology.remove_number(word)
                for word in split_at_punctuation(label)
                if word not in skipped and look_up_frequency(word, morphology.code) < _FUNCTION_WORD
            ]
            for label in self.labels
        ]

    @cached_property
    def words(self) -> csr_array:
        """The stems of each label, with their inverse document frequencies."""
        return _weigh_items(self.stems)

    @cached_property
    def grams(self) -> csr_array:
        """The TF-IDF vector of the character n-grams in each concept's labels."""
        padded = ([f" {stem} " for stem in stems] for stems in self.stems)
        grams = [
            [word[at : at + _GRAM] for word in words for at in range(len(word) - _GRAM + 1)]
            for words in padded
        ]
        return csr_array(scale_to_unit(self.has_label @ _weigh_items(grams)))

    @cached_property
    def head_words(self) -> list[str]:
        """The head word of each concept's preferred label, in the singular."""
        morphology = self.ranker.morphology
        words = (morphology.find_head_word(keys[0]) for keys in self.concepts.keys)
        return list(map(morphology.remove_number, words))

    @cached_property
    def heads(self) -> csr_array:
        """Has a one for each concept and its head word."""
        return _weigh_items([word] for word in self.head_words).sign()

    @cached_property
    def common_senses(self) -> csr_array:
        """Each concept's senses in the wordnet, by how common they are.

        An acronym may mean something else there, so it is looked up only if it stands alone.
        """
        labels = [
            [label for label in written if not is_acronym(label)] or written
            for written in self.concepts.written
        ]
        return self.ranker.wordnet.look_up(labels, self.ranker.morphology)

    @cached_property
    def senses(self) -> csr_array:
        """The same, by how well they also fit the other concepts."""
        return self.ranker.wordnet.fit_senses(self.common_senses)

    @cached_property
    def own_features(self) -> Features:
        """What tells how general each concept is."""
        first, size = self.rows[:, 0], len(self.labels)
        rows = {label: row for row, label in enumerate(self.labels)}
        code = self.ranker.language.code
        parts = self.search.spelling.parts.tocoo()
        is_headed = np.isin(parts.data, list(SPELLING_EVIDENCE))
        mean_query = self.search.queries[Goal.DIRECT].vectors.mean(0).numpy()
        spellings = self.concepts.spellings
        return {
            "frequency": look_up_frequencies(rows, np.ones(size, bool), code)[first],
            "number of words": np.log([1 + keys[0].count(" ") for keys in self.concepts.keys]),
            "terms that it heads": np.log1p(np.bincount(parts.col[is_headed], None, size))[first],
            "logit as anyone's parent": self.keys @ mean_query,
            "is in the wordnet": self.senses.sum(1),
            "surest sense": self.senses.max(1).toarray(),
            "is an acronym": np.array([text.isupper() for text in spellings]),
            "is a plural": np.array(
                [
                    " " not in k[0] and k[0] != head
                    for k, head in zip(self.concepts.keys, self.head_words, strict=True)
                ]
            ),
        }

    def may_link(self, children: Ints, parents: Ints) -> Mask:
        """Tell which pairs are neither rejected, nor forms of one term, nor the wrong homonym."""
        concepts = self.concepts
        _, forms = np.unique(np.array(self.singulars, object), return_inverse=True)
        own_forms = np.where(self.rows[children] >= 0, forms[self.rows[children]], -1)
        may_link = (own_forms != forms[self.rows[parents, :1]]).all(1)
        has_rejection = np.isin(children, [child for child, _ in concepts.rejected])
        for pair in np.flatnonzero(may_link & (has_rejection | (self.sense_counts[parents] > 1))):
            ends = int(children[pair]), int(parents[pair])
            may_link[pair] = not (concepts.is_rejected(*ends) or concepts.is_misspelt_within(*ends))
        return may_link

    def find_concepts(self, phrases: Iterable[Iterable[str]]) -> csr_array:
        """Return a row for each list of phrases, with a one for each concept that one names."""
        make_singular = self.ranker.morphology.make_singular
        lists = list(phrases)
        links = {
            (row, concept)
            for row, its_phrases in enumerate(lists)
            for phrase in its_phrases
            for concept in self._by_singular.get(make_singular(phrase), ())[:_MOST_SENSES]
        }
        return make_link_matrix(links, len(lists), len(self.concepts))

    @cached_property
    def singulars(self) -> list[str]:
        """Each label in the singular."""
        return list(map(self.ranker.morphology.make_singular, self.labels))

    @cached_property
    def _by_singular(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for label, singular in zip(self.labels, self.singulars, strict=True):
            found.setdefault(singular, []).extend(self.concepts.named[label])
        return found

    @cached_property
    def supported(self) -> csr_array:
        """The concepts that each one's spelling or Hearst matches point to."""
        parts = self.search.spelling.parts.copy()
        parts.data = np.isin(parts.data, [*SPELLING_EVIDENCE, SpellingFeature.MODIFIER])
        return self.has_label @ (parts + self.search.matches) @ self.label_owners

    @cached_property
    def label_owners(self) -> csr_array:
        """The concepts that have each label, unless they are too many."""
        owners = self.has_label.T.tocsr()
        return csr_array(owners * (owners.sum(1) <= _MOST_SENSES)[:, None])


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


def _weigh_items(lists: Iterable[Iterable[str]]) -> csr_array:
    """Return a row for each list, with the inverse document frequency of each of its items."""
    numbers: dict[str, int] = {}
    columns, bounds = [], [0]
    for items in lists:
        columns += [numbers.setdefault(item, len(numbers)) for item in dict.fromkeys(items)]
        bounds.append(len(columns))
    indices = np.array(columns, np.int32)
    weights = np.log1p(len(bounds) / np.bincount(indices)[indices]).astype(np.float32)
    return csr_array((weights, indices, bounds), (len(bounds) - 1, len(numbers) + 1))


def _list_phrases(definition: str) -> Iterator[str]:
    words = split_at_punctuation(shorten(definition))
    for length in range(1, _LONGEST_MENTION + 1):
        yield from (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
