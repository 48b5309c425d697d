"""What the near head learns from one lexicon or list: how far above each term its hypernyms are."""

from collections.abc import Collection

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.learned.examples import Examples, Mask, Source
from lexrel_dist.hypernymy.learned.near.clues import Clues, make_sparse
from lexrel_dist.hypernymy.learned.walks import (
    NOTHING,
    Step,
    link_all_ancestors,
    look_up_frequencies,
    make_link_matrix,
)
from lexrel_dist.hypernymy.phrases import PhraseRules
from lexrel_dist.models.tokenizer import Ints

_MOST_LINKS = 5
# Each further link up makes a hypernym count for this much less.
_DECAY = 0.7
# A synset that is above such a share of a large lexicon, or so few links from its top, says little
# of a term. Like "organism" and "causal agent", it is a target only as a direct hypernym.
_VAGUE_SHARE = 0.15
_VAGUE_DEPTH = 2
_LARGE_LEXICON = 10_000
_SYNONYM_WEIGHT = 0.35
_PLURAL_WEIGHT = 0.01
# A hypernym of a lexicon gets a bias and is a default candidate if it has so many terms' worth.
_LEAST_USE = 2
_COMMON_ENOUGH = 4.5


class Lessons:
    """Draws batches from one source. Terms are indices into those of the ``Examples``.

    Attributes:
        targets: For each term, a distribution over its hypernyms that favours the near ones.
        closeness: For each term and hypernym, a number that is highest for a direct link.
        hypernyms: The words that deserve a bias of their own.
        is_candidate: Which terms may be offered as hypernyms.
    """

    def __init__(
        self, examples: Examples, source: Source, language: HypernymyConfig, rivals: Collection[str]
    ) -> None:
        """``rivals`` are more candidates, which the head must rank below the right ones."""
        self.language = language.code
        self.share = source.share
        rules = language.phrase_rules()
        targets, closeness = _link_terms(source, examples, rules)
        self.targets = _keep_allowed(targets, examples)
        self.targets = csr_array(self.targets / self.targets.sum(axis=1).clip(1e-9)[:, None])
        self.closeness = _keep_allowed(closeness, examples)
        self.clues = Clues.between(examples.terms, examples.terms, rules)

        words = {word for members in source.taxonomy.words.values() for word in members}
        is_own = examples.mask_of(words)
        self.is_candidate = np.zeros(len(is_own), bool)
        self.is_candidate[examples.visible_terms()] = True
        self.is_candidate &= is_own | examples.mask_of(rivals)
        zipf = look_up_frequencies(examples.row_of, is_own, source.language)
        has_hypernym = self.targets.sum(axis=1) > 0
        self._term_weights = has_hypernym * 10 ** (0.2 * zipf.clip(max=_COMMON_ENOUGH))
        self._use = self._term_weights @ self.targets
        is_kept = self._use > (_LEAST_USE if source.language else 0)
        self.hypernyms = [examples.terms[row] for row in np.flatnonzero(is_kept)]
        self.draw_hypernym = Step(self.targets)
        self._draw_descendant = Step(self.targets.T)

    def draw_terms(self, count: int, random: Generator) -> Ints:
        """Draw terms that have hypernyms, the common ones more often."""
        weights = self._term_weights
        return random.choice(len(weights), count, p=weights / weights.sum())

    def draw_candidates(self, count: int, random: Generator) -> tuple[Ints, np.ndarray]:
        """Draw about so many, mostly usual hypernyms, and give each one's chance of being drawn."""
        usual = self._use**0.6
        shares = 0.75 * usual / usual.sum() + 0.25 / self.is_candidate.sum()
        chances = (count * shares * self.is_candidate).clip(max=1)
        drawn = np.flatnonzero(random.random(len(chances)) < chances)
        return drawn, chances[drawn]

    def draw_domains(self, domains: int, size: int, random: Generator) -> Ints:
        """Draw the terms of a few domains: some below one hypernym, and many of their hypernyms."""
        tops = self.draw_hypernym(self.draw_terms(domains, random), random)
        higher = self.draw_hypernym(tops, random)
        tops = np.where(higher == NOTHING, tops, higher)
        below = self._draw_descendant(np.repeat(tops, size), random)
        terms = np.unique(np.concatenate([below, self.draw_hypernym(below, random)]))
        return terms[terms != NOTHING]

    def has_hypernyms(self, terms: Ints) -> Mask:
        """Tell which of the terms may be trained on as hyponyms."""
        return self._term_weights[terms] > 0


def _link_terms(
    source: Source, examples: Examples, rules: PhraseRules
) -> tuple[csr_array, csr_array]:
    """Return how much each term counts as each term's hypernym, and how close it is."""
    taxonomy = source.taxonomy
    names = sorted({*taxonomy.words, *(synset for link in taxonomy.links for synset in link)})
    synset_of = {name: index for index, name in enumerate(names)}
    links = ((synset_of[child], synset_of[parent]) for child, parent in taxonomy.links)
    parents = make_link_matrix(links, len(names), len(names))
    naming = _weigh_names(source, examples, synset_of, rules)
    senses = csr_array(naming.T, dtype=bool).astype(np.float32)

    steps = [parents]
    # A list's pairs need not chain: its words have several senses, and no synsets to part them.
    while source.language and len(steps) < _MOST_LINKS:
        steps.append(csr_array(steps[-1] @ parents, dtype=bool).astype(np.float32))
    is_telling = ~_find_vague_synsets(parents)
    ancestors = parents
    for links, step in enumerate(steps[1:], 1):
        ancestors = ancestors + csr_array(step.multiply(_DECAY**links * is_telling))
    targets = senses @ ancestors @ naming
    closeness = csr_array(targets.shape, dtype=np.float32)
    for links, step in enumerate(steps):
        is_linked = csr_array(senses @ step @ senses.T, dtype=bool)
        closeness = closeness.maximum(is_linked * np.float32(_MOST_LINKS - links))
    return targets, closeness


def _weigh_names(
    source: Source, examples: Examples, synset_of: dict[str, int], rules: PhraseRules
) -> csr_array:
    """Return how good a name each term is for each synset.

    A good name is a common word and no plural, and comes first in a lexicon that orders its words.
    """
    listed = source.taxonomy.listed_words
    in_order = [words == sorted(words) for words in listed.values() if len(words) > 2]
    is_alphabetical = sum(in_order) > len(in_order) / 2
    places = {}
    for synset, words in listed.items():
        for word in words:
            is_usual = is_alphabetical or word == words[0]
            is_plural = any(form in words for form in rules.inflections.list_singulars(word))
            weight = _PLURAL_WEIGHT if is_plural else 1 if is_usual else _SYNONYM_WEIGHT
            places[synset_of[synset], examples.row_of[word]] = weight
    naming = make_sparse(places, (len(synset_of), len(examples.terms)), np.float32)
    zipf = look_up_frequencies(examples.row_of, naming.sum(axis=0) > 0, source.language)
    return csr_array(naming.multiply(10 ** (0.15 * zipf.clip(max=_COMMON_ENOUGH))))


def _find_vague_synsets(parents: csr_array) -> Mask:
    """Tell which synsets stand above so much of a lexicon that no one wants them as an answer."""
    count = parents.shape[0]
    if count < _LARGE_LEXICON:
        return np.zeros(count, bool)
    is_vague = link_all_ancestors(parents).sum(axis=0) > _VAGUE_SHARE * count
    is_near_top = parents.sum(axis=1) == 0
    for _ in range(_VAGUE_DEPTH):
        is_near_top |= parents @ is_near_top > 0
    return is_vague | is_near_top


def _keep_allowed(pairs: csr_array, examples: Examples) -> csr_array:
    """Leave out the pairs that training must not see, and each term with itself."""
    entries = pairs.tocoo()
    rows, columns = entries.coords
    is_kept = examples.allows(rows, columns) & (rows != columns) & (entries.data > 0)
    return csr_array((entries.data[is_kept], (rows[is_kept], columns[is_kept])), shape=pairs.shape)
