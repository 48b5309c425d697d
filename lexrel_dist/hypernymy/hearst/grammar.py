"""Finding Hearst patterns, such as "animals such as tigers and bears", in tagged sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.hearst.noun_phrases import PhraseGrammar, Sentence, Token
from lexrel_dist.text.words import split_into_sentences

_ASIDE = re.compile(r"\s*\([^()]*\)")
_QUOTES = re.compile('["“”«»_*]')
_LONGEST_SENTENCE = 1000
_SLOT = r"(x|y|x:list|y:plural)"
_PATTERN = re.compile(rf"(\^ )?(.+ )??{_SLOT} (.+) {_SLOT}")


class Match(NamedTuple):
    hyponym: str
    hypernym: str
    pattern: str


@dataclass(frozen=True)
class Grammar:
    """The ``hearst`` key of a language. docs/hearst.md explains the notation."""

    patterns: tuple[str, ...]
    noun_phrase: PhraseGrammar

    def __post_init__(self) -> None:
        if not self._rules:
            raise LexrelError("The Hearst grammar has no patterns. Mend the language's file.")

    def sentences(self, text: str) -> Iterator[str]:
        """Those that have a pattern's words, without quotes or asides. Others need no tagging."""
        for sentence in split_into_sentences(text):
            if len(sentence) <= _LONGEST_SENTENCE and self._has_cue(sentence):
                plain = _ASIDE.sub(lambda m: m[0] if self._has_cue(m[0]) else "", sentence)
                yield " ".join(_QUOTES.sub("", plain).split())

    def matches(self, tokens: Sequence[Token]) -> list[Match]:
        """Each pair once, as whole phrases and as their heads."""
        sentence = Sentence(tokens, self.noun_phrase)
        found: dict[tuple[str, str], str] = {}
        for rule in self._rules:
            for hyponym, hypernym in rule.phrases(sentence):
                for pair in product(sentence.terms(hyponym), sentence.terms(hypernym)):
                    if pair[0] != pair[1]:
                        found.setdefault(pair, rule.text)
        return [Match(*pair, pattern) for pair, pattern in found.items()]

    @cached_property
    def _rules(self) -> list["_Rule"]:
        return list(map(_Rule.parse, self.patterns))

    @cached_property
    def _cues(self) -> re.Pattern[str]:
        cues = (" ".join(words).strip(", ") for rule in self._rules for words in rule.wordings)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, cues))})(?!\w)")

    def _has_cue(self, text: str) -> bool:
        return bool(self._cues.search(" ".join(text.lower().split())))


@dataclass(frozen=True)
class _Rule:
    text: str
    opens_sentence: bool
    before: tuple[str, ...]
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
        choices = [word.split("|") for word in parts[4].lower().split()]
        before = tuple((parts[2] or "").lower().split())
        return cls(text, bool(parts[1]), before, (parts[3], parts[5]), list(product(*choices)))

    def phrases(self, sentence: Sentence) -> Iterator[tuple[range, range]]:
        """Each hyponym with its hypernym."""
        size = len(self.wordings[0])
        for start in range(len(sentence.words)):
            if sentence.words[start : start + size] in self.wordings:
                yield from self._around(sentence, start, start + size)

    def _around(self, sentence: Sentence, start: int, stop: int) -> list[tuple[range, range]]:
        right = sentence.list_after(stop)
        if self.slots[0].startswith("x"):
            left = hyponyms = sentence.list_before(start)
            hypernyms = right[:1]
            if len(left) == 1 and sentence.letters[start - 1 : start + 1] == ",&":
                return []  # "He bought apples, and other people pears"
        else:
            left = hypernyms = list(filter(None, [sentence.class_before(start)]))
            hyponyms = right
        if not (left and right):
            return []
        first = left[-1].start
        conditions = (
            not (self.opens_sentence and sentence.letters[:first].strip("d")),
            sentence.words[max(0, first - len(self.before)) : first] == self.before,
            "x:list" not in self.slots or len(hyponyms) > 1,
            "y:plural" not in self.slots or sentence.is_plural(hypernyms[0]),
        )
        return list(product(hyponyms, hypernyms)) if all(conditions) else []
