"""A lexicon's synsets and the links between them, seen as pairs of words."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations, product

Pair = tuple[str, str]


def is_plain_word(word: str) -> bool:
    """The paper's filter: a single alphabetic word of two letters or more."""
    return len(word) > 1 and word.isalpha()


class Taxonomy:
    def __init__(
        self,
        words: Mapping[str, Iterable[str]],
        links: Iterable[tuple[str, str]],
        relations: Iterable[tuple[str, str, str]] = (),
    ) -> None:
        """``words`` lists each synset's words, and a link is (synset, its hypernym).

        ``relations`` are the links of other kinds, as (synset, name, synset).
        """
        self.words = {synset: sorted(set(members)) for synset, members in words.items()}
        self.links = sorted(set(links))
        self.relations = sorted(set(relations))
        self._parents: dict[str, list[str]] = defaultdict(list)
        self._children: dict[str, list[str]] = defaultdict(list)
        self._synsets: dict[str, list[str]] = defaultdict(list)
        for synset, parent in self.links:
            self._parents[synset].append(parent)
            if self.words.get(synset):
                self._children[parent].append(synset)
        for synset, members in sorted(self.words.items()):
            for word in members:
                self._synsets[word.lower()].append(synset)

    def pairs(self, height: int = 1) -> list[Pair]:
        """Each word with each word up to ``height`` links above it, itself aside."""
        pairs = {
            pair
            for synset in self.words
            for ancestor in self._ancestors([synset], height)
            for pair in self._word_pairs(synset, ancestor)
        }
        return sorted(pairs)

    def senses(self, word: str) -> int:
        return len(self._synsets[word.lower()])

    def related_pairs(self) -> dict[Pair, str]:
        """The pairs in some relation other than hypernymy, with its name."""
        related = {
            pair: "synonym"
            for synset in sorted(self.words)
            for pair in permutations(self.words[synset], 2)
        }
        for start, name, end in self.relations:
            related |= dict.fromkeys(self._word_pairs(start, end), name)
        return related

    def draw_sister(self, word: str, draw: random.Random) -> str | None:
        """A word that shares a direct hypernym with this one but no sense, or else nothing."""
        senses = self._synsets[word.lower()]
        parents = [parent for sense in senses for parent in self._parents.get(sense, ())]
        if not parents:
            return None
        sister = draw.choice(self.words[draw.choice(self._children[draw.choice(parents)])])
        return sister if set(senses).isdisjoint(self._synsets[sister.lower()]) else None

    def unrelated(self, pairs: Iterable[Pair]) -> set[Pair]:
        """The pairs whose second word is no hypernym of the first, in any sense, at any height."""
        candidates = defaultdict(list)
        for hyponym, hypernym in pairs:
            candidates[hyponym].append(hypernym)
        kept = set()
        for hyponym, hypernyms in candidates.items():
            above = self._ancestors(self._synsets[hyponym.lower()])
            kept |= {(hyponym, y) for y in hypernyms if above.isdisjoint(self._synsets[y.lower()])}
        return {(x, y) for x, y in kept if x.lower() != y.lower()}

    def _word_pairs(self, first: str, second: str) -> list[Pair]:
        pairs = product(self.words.get(first, ()), self.words.get(second, ()))
        return [(x, y) for x, y in pairs if x.lower() != y.lower()]

    def _ancestors(self, synsets: Iterable[str], height: float = float("inf")) -> set[str]:
        found: set[str] = set()
        frontier = set(synsets)
        while frontier and height > 0:  # Lexicons built automatically have cycles.
            frontier = {p for synset in frontier for p in self._parents.get(synset, ())} - found
            found |= frontier
            height -= 1
        return found
