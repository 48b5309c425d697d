"""A tagged sentence as a string of letters, in which phrases and lists are regular expressions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from lexrel_dist.errors import LexrelError

_LETTERS = {"NOUN": "N", "PROPN": "P", "ADJ": "A", "DET": "d", "NUM": "d", "ADP": "p", "PUNCT": "!"}
_BESIDE_THE_CUE = re.compile(",?")
_AFTER_THE_CUE = re.compile(",?d*")
_LIST_GOES_ON = re.compile(",d*")
_LIST_ENDS = re.compile(",?&d*")
_PREPOSITION = re.compile("[pl]d*")
_LIST_IS_CLOSED = re.compile("[,!&]|$")


class Token(NamedTuple):
    """A word of a tagged sentence, with its lemma and its universal part-of-speech tag."""

    text: str
    lemma: str
    tag: str


@dataclass(frozen=True)
class PhraseGrammar:
    """Describes a language's noun phrases.

    ``shape`` is a regular expression over the letters that stand for tokens, which docs/hearst.md
    lists.
    """

    shape: str
    head: Literal["first", "last"]
    conjunctions: tuple[str, ...]
    links: tuple[str, ...] = ()
    determiners: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            if re.fullmatch(self.shape, ""):
                raise re.error("it matches nothing at all")
        except re.error as error:
            raise LexrelError(
                f"The noun phrase '{self.shape}' is not valid: {error}. Mend the language's file."
            ) from error

    @cached_property
    def letter_of_word(self) -> dict[str, str]:
        groups = {"d": self.determiners, "&": self.conjunctions, "l": self.links, ",": ",:("}
        return {word: letter for letter, words in groups.items() for word in words}


class Sentence:
    """A tagged sentence in which noun phrases can be found. A phrase is a range of tokens."""

    def __init__(self, tokens: Sequence[Token], grammar: PhraseGrammar) -> None:
        self._tokens = tokens
        self._grammar = grammar
        self.words = tuple(token.text.lower() for token in tokens)
        self.letters = "".join(
            grammar.letter_of_word.get(word) or _LETTERS.get(token.tag, ".")
            for token, word in zip(tokens, self.words, strict=True)
        )

    def list_after(self, cue_end: int) -> list[range]:
        """Return the phrases listed after a cue, up to the one that "and" or "or" brings in."""
        items: list[range] = []
        end = cue_end
        for phrase in self._find_phrases(cue_end, len(self.letters)):
            if items and self._is_gap(_LIST_ENDS, end, phrase.start):
                return [*items, phrase]
            if not self._is_gap(_LIST_GOES_ON if items else _AFTER_THE_CUE, end, phrase.start):
                break
            items.append(phrase)
            end = phrase.stop
        # In "such as iron, rust in water", the comma closed the list.
        return items if _LIST_IS_CLOSED.match(self.letters, end) else items[:1]

    def list_before(self, cue_start: int) -> list[range]:
        """Return the phrases listed before a cue, nearest first."""
        items: list[range] = []
        gaps = [_BESIDE_THE_CUE]
        start = cue_start
        for phrase in reversed(list(self._find_phrases(0, cue_start))):
            if not any(self._is_gap(gap, phrase.stop, start) for gap in gaps):
                break
            follows_opening_preposition = self._is_gap(_PREPOSITION, 0, phrase.start)
            precedes_comma = self._is_gap(_LIST_GOES_ON, phrase.stop, start)
            if items and follows_opening_preposition and precedes_comma:
                break  # "In Asia, tigers and other cats"
            # A conjunction may stand only before the list's last item.
            gaps = [_LIST_GOES_ON] if items else [_LIST_GOES_ON, _LIST_ENDS]
            start = phrase.start
            items.append(phrase)
        return items

    def class_before(self, cue_start: int) -> range | None:
        """Return the phrase that names the class whose examples follow the cue.

        In "countries in Europe such as France", that is "countries".
        """
        nearest = self.list_before(cue_start)
        if not nearest:
            return None
        phrase = nearest[0]
        if self._is_vague(phrase):  # "espécies de aves"
            return next(self._find_phrases(self._head(phrase) + 1, phrase.stop), None)
        if self.letters[self._head(phrase)] != "P" or not phrase.start:
            return phrase
        # A name is no class, so look for the phrase that a preposition attaches it to.
        for earlier in self._find_phrases(0, phrase.start):
            if self._is_gap(_PREPOSITION, earlier.stop, phrase.start):
                return earlier
        return None

    def is_plural(self, phrase: range) -> bool:
        return self._lemma(phrase) != self.words[self._head(phrase)]

    def terms(self, phrase: range) -> list[str]:
        """Return a phrase's terms: itself and, unless it is a name, the lemma of its head."""
        head = self._head(phrase)
        lemma = self._lemma(phrase)
        words = list(self.words[phrase.start : phrase.stop])
        if self._is_vague(phrase):
            return []
        if self.letters[head] == "P":
            return [" ".join(words)]
        # A singular head would not agree with its plural adjectives.
        if self._grammar.head == "last" or "A" not in self.letters[phrase.start : phrase.stop]:
            words[head - phrase.start] = lemma
        return list(dict.fromkeys([" ".join(words), lemma]))

    def _find_phrases(self, start: int, stop: int) -> Iterator[range]:
        found = re.compile(self._grammar.shape).finditer(self.letters, start, stop)
        return (range(*match.span()) for match in found if re.search("[NP]", match[0]))

    def _is_gap(self, gap: re.Pattern[str], start: int, stop: int) -> bool:
        """Tell whether the tokens from ``start`` to ``stop`` are exactly such a gap."""
        return bool(gap.fullmatch(self.letters, start, stop))

    def _head(self, phrase: range) -> int:
        nouns = [index for index in phrase if self.letters[index] in "NP"]
        return nouns[0 if self._grammar.head == "first" else -1]

    def _lemma(self, phrase: range) -> str:
        return self._tokens[self._head(phrase)].lemma.lower()

    def _is_vague(self, phrase: range) -> bool:
        """Tell whether a phrase's head names no class, as "kind" or a number does not."""
        lemma = self._lemma(phrase)
        return lemma in self._grammar.vague or not any(map(str.isalpha, lemma))
