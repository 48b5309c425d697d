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
    """Return a phrase's words in lower case, without the punctuation around them."""
    return re.findall(r"[^\s_.,;:!?()\"'-]+", phrase.casefold())


@dataclass(frozen=True)
class Inflections:
    """Recognises inflected forms by a language's regular endings and by its lemmas.

    An ending such as "f/ves" says that *leaves* may be a form of *leaf*.
    """

    language: str
    endings: Sequence[str] = ()

    def bases(self, phrase: str) -> set[str]:
        """Return the phrase and each result of undoing one word's ending, as keys to compare."""
        words = words_of(phrase)
        return {
            _make_key(*words[:index], base, *words[index + 1 :])
            for index, word in enumerate(words)
            for base in self._undo_endings(word)
        }

    def list_singulars(self, word: str) -> list[str]:
        """Return the words of which this may be the plural, in the order of the endings."""
        return [
            word.removesuffix(end) + base
            for base, end in self._replacements
            if end.endswith("s") and word.endswith(end)
        ]

    def differ_in_number(self, first: str, second: str) -> bool:
        """Tell whether either of two words may be the plural of the other."""
        return first in self.list_singulars(second) or second in self.list_singulars(first)

    def make_singular(self, word: str) -> str:
        """Return the word's singular, if both the endings and the lemmas say that it has one."""
        singulars = self.list_singulars(word)
        lemma = self._look_up_lemma(word) if singulars else word
        # The dictionary may give another gender, so "políticas" would become "político".
        if lemma in singulars and lemma[:-1] == singulars[0][:-1]:
            return singulars[0]
        return lemma if lemma in singulars else word

    def could_be_forms(self, first: str, second: str) -> bool:
        """Tell whether two phrases may be forms of the same one.

        It errs towards yes: *porto* and *porta* differ only in a regular ending.
        """
        firsts, seconds = words_of(first), words_of(second)
        if self.bases(first) & self.bases(second):
            return True
        return len(firsts) == len(seconds) and all(
            self._guess_lemmas(one) & self._guess_lemmas(other)
            for one, other in zip(firsts, seconds, strict=True)
        )

    @cached_property
    def _replacements(self) -> list[tuple[str, str]]:
        """Each ending as (base ending, inflected ending). The first leaves a word as it is."""
        return [ending.rpartition("/")[::2] for ending in ("", *self.endings)]

    def _undo_endings(self, word: str) -> set[str]:
        return {
            word.removesuffix(end) + base for base, end in self._replacements if word.endswith(end)
        }

    def _guess_lemmas(self, word: str) -> set[str]:
        return set(map(_make_key, {*self._undo_endings(word), self._look_up_lemma(word)}))

    def _look_up_lemma(self, word: str) -> str:
        with suppress(ValueError):  # The dictionary lacks the language.
            return simplemma.lemmatize(word, self.language).casefold()
        return word


def _make_key(*words: str) -> str:
    """Join words without spaces or accents, so that *café* is *cafe* and *e-mail* is *email*."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", "".join(words)))
