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
        lemmas = self._undo_endings(word)
        with suppress(ValueError):  # The dictionary lacks the language.
            lemmas.add(simplemma.lemmatize(word, self.language).casefold())
        return set(map(_make_key, lemmas))


def _make_key(*words: str) -> str:
    """Join words without spaces or accents, so that *café* is *cafe* and *e-mail* is *email*."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", "".join(words)))
