"""Finding Hearst patterns, such as "animals such as tigers and bears", in tagged sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from lexrel_dist.errors import LexrelError
from lexrel_dist.text.morphology import Morphology, part_elisions
from lexrel_dist.text.tagged.noun_phrases import PhraseFinder, PhraseGrammar
from lexrel_dist.text.tagged.sentences import Token

_ASIDE = re.compile(r"\s*\([^()]*\)")
_QUOTES = re.compile(r'["“”„«»_*`\[\]]')
_SLOT = r"(x|y|x:list|y:plural)"
_PATTERN = re.compile(rf"(\^ )?(.+ )??{_SLOT} (.+) {_SLOT}")


class Match(NamedTuple):
    """A pair that was found in a sentence, and the pattern that found it."""

    hyponym: str
    hypernym: str
    pattern: str


@dataclass(frozen=True)
class Grammar:
    """A language's Hearst patterns and noun phrases, from the ``hearst`` key of its file.

    docs/reference/patterns.md explains the notation.
    """

    patterns: tuple[str, ...]
    noun_phrase: PhraseGrammar

    def __post_init__(self) -> None:
        if not self._rules:
            raise LexrelError("The Hearst grammar has no patterns. Mend the language's file.")

    def select(self, sentences: Iterable[str]) -> Iterator[str]:
        """Yield the sentences that have a pattern's words, without their quotes and asides.

        The other sentences cannot match, so they need not be tagged.
        """

        def drop_unless_cue(aside: re.Match[str]) -> str:
            return aside[0] if self._has_cue(aside[0]) else ""

        for sentence in filter(self._has_cue, sentences):
            plain = _ASIDE.sub(drop_unless_cue, sentence)
            yield " ".join(_QUOTES.sub("", plain).split())

    def matches(self, tokens: Sequence[Token], morphology: Morphology) -> list[Match]:
        """Return each pair in a tagged sentence once, as whole phrases and as their heads."""
        sentence = PhraseFinder(tokens, self.noun_phrase, morphology)
        found: dict[tuple[str, str], str] = {}
        for rule in self._rules:
            for hyponym, hypernym in rule.phrases(sentence):
                for pair in sentence.pair_terms(hyponym, hypernym):
                    found.setdefault(pair, rule.text)
        return [Match(*pair, pattern) for pair, pattern in found.items()]

    @cached_property
    def _rules(self) -> list["_Rule"]:
        return list(map(_Rule.parse, self.patterns))

    @cached_property
    def cues(self) -> re.Pattern[str]:
        """What a sentence in lower case must have, for any pattern to match it."""
        # What precedes the first slot is the rarer cue, as in "types of y are x".
        wordings = (rule.before if rule.before[1:] else rule.wordings for rule in self._rules)
        cues = (" ".join(words).strip(", ") for each in wordings for words in each)
        alternatives = "|".join(map(re.escape, cues))
        return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)")

    def _has_cue(self, text: str) -> bool:
        return bool(self.cues.search(" ".join(part_elisions(text).lower().split())))


def _list_wordings(text: str) -> list[tuple[str, ...]]:
    return list(product(*(word.split("|") for word in text.lower().split())))


@dataclass(frozen=True)
class _Rule:
    """A parsed pattern. ``wordings`` lists the runs of words that may stand between its slots."""

    text: str
    opens_sentence: bool
    before: list[tuple[str, ...]]
    slots: tuple[str, str]
    wordings: list[tuple[str, ...]]

    @classmethod
    def parse(cls, text: str) -> "_Rule":
        parts = _PATTERN.fullmatch(text)
        if not parts or parts[3][0] == parts[5][0]:
            raise LexrelError(
                f"The Hearst pattern '{text}' must have words between x and y, and end in one of "
                "them, as in 'y such as x'. Mend the language's file."
            )
        caret, before, first_slot, between, second_slot = parts.groups(default="")
        return cls(
            text,
            opens_sentence=bool(caret),
            before=_list_wordings(before),
            slots=(first_slot, second_slot),
            wordings=_list_wordings(between),
        )

    def phrases(self, sentence: PhraseFinder) -> Iterator[tuple[range, range]]:
        """Yield each hyponym phrase that the rule finds, with its hypernym phrase."""
        size = len(self.wordings[0])
        for start in range(len(sentence.words)):
            if sentence.words[start : start + size] in self.wordings:
                yield from self._match_around(sentence, start, start + size)

    def _match_around(
        self, sentence: PhraseFinder, start: int, stop: int
    ) -> list[tuple[range, range]]:
        """Return the pairs of phrases around the rule's words, at ``start`` to ``stop``."""
        right = sentence.list_after(stop)
        if self.slots[0].startswith("x"):
            left = hyponyms = sentence.list_before(start)
            hypernyms = right[:1]
            if len(left) == 1 and sentence.letters[start - 1 : start + 1] == ",&":
                return []  # "He bought apples, and other people pears"
            if left and not self.opens_sentence:
                hyponyms = left + sentence.objects_of_action(left[0])
        else:
            left = hypernyms = sentence.classes_before(start)
            hyponyms = right
        if not (left and right):
            return []
        first = left[-1].start
        conditions = (
            # Only determiners may precede a pattern that opens the sentence.
            not (self.opens_sentence and sentence.letters[:first].strip("d")),
            sentence.words[max(0, first - len(self.before[0])) : first] in self.before,
            "x:list" not in self.slots or len(hyponyms) > 1,
            "y:plural" not in self.slots or all(map(sentence.is_plural, hypernyms)),
        )
        return list(product(hyponyms, hypernyms)) if all(conditions) else []
