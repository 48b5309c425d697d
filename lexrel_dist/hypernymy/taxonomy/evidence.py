"""What is known of each concept by itself: its labels, its vectors and its senses."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.definitions.lines import is_acronym
from lexrel_dist.definitions.reader import shorten
from lexrel_dist.hypernymy.discovery.mix import Features, Matrix
from lexrel_dist.hypernymy.discovery.ranker import SPELLING_EVIDENCE, Ranker
from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.learned.near.head import Goal, NearHead
from lexrel_dist.hypernymy.learned.near.spelling import SpellingFeature
from lexrel_dist.hypernymy.learned.sparse import (
    make_link_matrix,
)
from lexrel_dist.hypernymy.learned.walks import look_up_frequencies
from lexrel_dist.hypernymy.taxonomy.labels import LabelIndex
from lexrel_dist.hypernymy.taxonomy.likeness import centre
from lexrel_dist.models.terms import term_key
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.text.frequencies import look_up_frequency
from lexrel_dist.text.morphology import split_at_punctuation
from lexrel_dist.vectors.units import scale_to_unit

_LABELS_READ = 4
# No noun of a wordnet has more senses, but a catalogue has "parts" under every product. The senses
# of such a label are found by their likeness to the term, and not by the label.
_MOST_SENSES = 40
# Only a function word has this share of a language's text.
_FUNCTION_WORD = 0.003
_GRAM = 4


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
