"""Telling forms of one word or phrase from different ones."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import simplemma

_ACCENTS = re.compile("[\u0300-\u036f]")


def words_of(phrase: str) -> list[str]:
    """In lower case, without the punctuation around them."""
    return re.findall(r"[^\s_.,;:!?()\"'-]+", phrase.casefold())


@dataclass(frozen=True)
class Inflections:
    """An ending such as "f/ves" says that *leaves* may be a form of *leaf*."""

    language: str
    endings: Sequence[str] = ()

    def bases(self, phrase: str) -> set[str]:
        """The phrase, and whatever undoing the ending of one of its words gives."""
        words = words_of(phrase)
        return {
            _plain(*words[:index], base, *words[index + 1 :])
            for index, word in enumerate(words)
            for base in self._undone(word)
        }

    def could_be_forms(self, first: str, second: str) -> bool:
        """Errs towards yes: *porto* and *porta* differ only in a regular ending."""
        firsts, seconds = words_of(first), words_of(second)
        if self.bases(first) & self.bases(second):
            return True
        return len(firsts) == len(seconds) and all(
            self._lemmas(one) & self._lemmas(other)
            for one, other in zip(firsts, seconds, strict=True)
        )

    @cached_property
    def _replacements(self) -> list[tuple[str, str]]:
        return [ending.rpartition("/")[::2] for ending in ("", *self.endings)]

    def _undone(self, word: str) -> set[str]:
        return {
            word.removesuffix(end) + base for base, end in self._replacements if word.endswith(end)
        }

    def _lemmas(self, word: str) -> set[str]:
        lemmas = self._undone(word)
        with suppress(ValueError):  # The dictionary lacks the language.
            lemmas.add(simplemma.lemmatize(word, self.language).casefold())
        return set(map(_plain, lemmas))


def _plain(*words: str) -> str:
    """An uncased model reads *café* as *cafe*, and *e-mail* is *email*."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", "".join(words)))
