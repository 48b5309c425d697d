"""Finding the head of a noun phrase from its spelling alone, with no tagger.

>>> english = PhraseRules("last", {"of"}, Inflections("en", ["/s"]))
>>> english.list_heads("red oak tree")
['tree', 'oak tree', 'red oak tree']
>>> english.find_head_word("list of packages")
'list'
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from lexrel_dist.hypernymy.inflections import Inflections

_WORD = re.compile(r"[^\s-]+")
_REMARK = re.compile(r" \([^()]*\)$")
# No term is longer, and listing the heads of a stray paragraph would be slow.
_LONGEST_TERM = 200


def split_words(term: str) -> list[str]:
    """Return a term's words, which spaces or hyphens part."""
    return _WORD.findall(term)


@dataclass(frozen=True)
class PhraseRules:
    """Where a language's noun phrases have their ``head``. Terms are as ``term_key`` gives them."""

    head: Literal["first", "last"] | None
    prepositions: Collection[str]
    inflections: Inflections

    def list_heads(self, term: str) -> list[str]:
        """Return the term's head word, and then the ever longer phrases around it."""
        if self.head is None or len(term) > _LONGEST_TERM:
            return []
        bare = _REMARK.sub("", term)
        words = list(_WORD.finditer(bare))
        if self.head == "first":
            return [bare[: word.end()] for word in words if word[0] not in self.prepositions]
        ends = (word.start() for word in words[1:-1] if self._is_free_preposition(word))
        end = next(ends, len(bare))
        return [bare[word.start() : end].strip() for word in reversed(words) if word.start() < end]

    def find_head_word(self, term: str) -> str:
        """Return the word that a phrase is built on. A single word is its own head."""
        return next(iter(self.list_heads(term)), term)

    def is_name(self, spelling: str) -> bool:
        """Tell whether a term, as it was written, has a capital on each word but prepositions."""
        words = (word for word in split_words(spelling) if word not in self.prepositions)
        return not spelling.isupper() and all(word[0].isupper() for word in words)

    def find_singular(self, phrase: str, known: Collection[str]) -> str | None:
        """Return the phrase if it is known, or else a known singular of it."""
        forms = (phrase, *self.inflections.list_singulars(phrase))
        return next((form for form in forms if form in known), None)

    def _is_free_preposition(self, word: re.Match[str]) -> bool:
        """A hyphen binds a preposition into a modifier, as in "end-of-line marker"."""
        return word[0] in self.prepositions and word.string[word.start() - 1] == " "
