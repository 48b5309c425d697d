"""A lexicon's synsets and the hypernym links between them, seen as pairs of words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

Pair = tuple[str, str]


def is_plain_word(word: str) -> bool:
    """The paper's filter: a single alphabetic word of two letters or more."""
    return len(word) > 1 and word.isalpha()


class Taxonomy:
    def __init__(
        self, words: Mapping[str, Iterable[str]], links: Iterable[tuple[str, str]]
    ) -> None:
        """``words`` lists each synset's words, and a link is (synset, its hypernym)."""
        self._words = {synset: sorted(set(members)) for synset, members in words.items()}
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._synsets: dict[str, set[str]] = defaultdict(set)
        for synset, parent in links:
            self._parents[synset].add(parent)
        for synset, members in self._words.items():
            for word in members:
                self._synsets[word.lower()].add(synset)

    def direct_pairs(self) -> list[Pair]:
        """Each word of a synset with each word of its hypernyms, itself aside."""
        pairs = {
            (hyponym, hypernym)
            for synset, parents in self._parents.items()
            for parent in parents
            for hyponym, hypernym in product(
                self._words.get(synset, ()), self._words.get(parent, ())
            )
            if hyponym != hypernym
        }
        return sorted(pairs)

    def unrelated(self, pairs: Iterable[Pair]) -> set[Pair]:
        """The pairs whose second word is no hypernym of the first, in any sense, at any height."""
        candidates = defaultdict(list)
        for hyponym, hypernym in pairs:
            candidates[hyponym].append(hypernym)
        kept = set()
        for hyponym, hypernyms in candidates.items():
            above = self._ancestors(hyponym)
            kept |= {(hyponym, y) for y in hypernyms if above.isdisjoint(self._synsets[y.lower()])}
        return {(hyponym, hypernym) for hyponym, hypernym in kept if hyponym != hypernym}

    def _ancestors(self, word: str) -> set[str]:
        found: set[str] = set()
        frontier = self._synsets[word.lower()]
        while frontier:  # Lexicons built automatically have cycles.
            frontier = {p for synset in frontier for p in self._parents.get(synset, ())} - found
            found |= frontier
        return found
