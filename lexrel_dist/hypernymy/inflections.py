"""Telling forms of one word or phrase from different ones."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import simplemma


@dataclass(frozen=True)
class Inflections:
    """A lemma dictionary knows *mice*; regular ``endings`` cover the words that it lacks."""

    language: str
    endings: Sequence[str] = ()

    def lemmas(self, phrase: str) -> tuple[str, ...]:
        return tuple(map(self._lemma, _words(phrase)))

    def could_be_forms(self, first: str, second: str) -> bool:
        """Errs towards yes: *porto* and *porta* differ only in a regular ending."""
        firsts, seconds = _words(first), _words(second)
        if "".join(firsts) == "".join(seconds):
            return True
        return len(firsts) == len(seconds) and all(
            self._stems(one) & self._stems(other)
            for one, other in zip(firsts, seconds, strict=True)
        )

    def _stems(self, word: str) -> set[str]:
        forms = word, self._lemma(word)
        return {form.removesuffix(ending) for form in forms for ending in ("", *self.endings)}

    def _lemma(self, word: str) -> str:
        with suppress(ValueError):  # The dictionary lacks the language.
            return simplemma.lemmatize(word, self.language).casefold()
        return word


def _words(phrase: str) -> list[str]:
    return re.findall(r"[^\s_-]+", phrase.casefold())
