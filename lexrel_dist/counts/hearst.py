"""Finding Hearst patterns, such as "animals such as tigers and bears", in tagged sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from lexrel_dist.errors import LexrelError

_SENTENCE_END = re.compile(r"\n|(?<=[^\W\d_]{2}[.!?])\s+(?=[^\W\d_a-z])|(?<=[\d)\"][.!?])\s+")
_ASIDE = re.compile(r"\s*\([^()]*\)")
_LONGEST_SENTENCE = 1000
_PATTERN = re.compile(r"(\^ )?(.*?)\b([xy]) (.+) ([xy])")
# One letter for each token, so that phrases and lists are regular expressions.
_LETTERS = {"NOUN": "N", "PROPN": "P", "ADJ": "A", "DET": "d", "NUM": "d", "ADP": "p", "PUNCT": "!"}
_BESIDE_THE_CUE, _AFTER_THE_CUE = re.compile(",?"), re.compile(",?d*")
_LIST_GOES_ON, _LIST_ENDS = re.compile(",d*"), re.compile(",?&d*")
_OPENING_PHRASE, _LIST_IS_CLOSED = re.compile("[pl]d*"), re.compile("[,!&]|$")


class Token(NamedTuple):
    text: str
    lemma: str
    tag: str


class Match(NamedTuple):
    hyponym: str
    hypernym: str
    pattern: str


@dataclass(frozen=True)
class Grammar:
    """The ``hearst`` key of a language. docs/hearst.md explains the notation."""

    tagger: str
    patterns: tuple[str, ...]
    noun_phrase: str
    head: Literal["first", "last"]
    conjunctions: tuple[str, ...]
    links: tuple[str, ...] = ()
    determiners: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()

    def sentences(self, text: str) -> Iterator[str]:
        """Those that have a pattern's words. No other is worth tagging."""
        for sentence in _SENTENCE_END.split(text):
            if len(sentence) <= _LONGEST_SENTENCE and self._has_cue(sentence):
                plain = _ASIDE.sub(lambda m: m[0] if self._has_cue(m[0]) else "", sentence)
                yield " ".join(plain.split())

    def matches(self, tokens: Sequence[Token]) -> list[Match]:
        """Each pair once, as whole phrases and as their heads."""
        words = [token.text.lower() for token in tokens]
        letters = self._letters(tokens, words)
        found: dict[tuple[str, str], str] = {}
        for rule in self._rules:
            for start, stop in rule.places(words):
                hyponyms, hypernym = self._arguments(rule, words, letters, start, stop)
                below = [term for span in hyponyms for term in self._terms(tokens, letters, span)]
                above = self._terms(tokens, letters, hypernym) if hypernym else []
                for pair in product(below, above):
                    if pair[0] != pair[1]:
                        found.setdefault(pair, rule.text)
        return [Match(*pair, pattern) for pair, pattern in found.items()]

    @cached_property
    def _rules(self) -> list["_Rule"]:
        return list(map(_Rule.parse, self.patterns))

    @cached_property
    def _cues(self) -> re.Pattern[str]:
        wordings = (words for rule in self._rules for words in rule.wordings)
        return re.compile(rf"\b(?:{'|'.join(re.escape(' '.join(each)) for each in wordings)})\b")

    def _has_cue(self, text: str) -> bool:
        return bool(self._cues.search(" ".join(text.lower().split())))

    def _letters(self, tokens: Sequence[Token], words: Sequence[str]) -> str:
        special = (
            dict.fromkeys(self.determiners, "d")
            | dict.fromkeys(self.conjunctions, "&")
            | dict.fromkeys(self.links, "l")
            | {",": ",", ":": ",", "(": ","}
        )
        pairs = zip(tokens, words, strict=True)
        return "".join(special.get(word) or _LETTERS.get(token.tag, ".") for token, word in pairs)

    def _arguments(
        self, rule: "_Rule", words: Sequence[str], letters: str, start: int, stop: int
    ) -> tuple[list[range], range | None]:
        """The list of hyponyms on one side of the cue, and the hypernym on the other."""
        left = list(_list_before(self._phrases(letters, 0, start), letters, start))
        right = list(_list_after(self._phrases(letters, stop, len(letters)), letters, stop))
        # A comma may also close "In Asia," or "such as iron,", where no list goes on.
        if len(left) > 1 and _OPENING_PHRASE.fullmatch(letters, 0, left[-1].start):
            left = left[:-1] if letters[left[-1].stop : left[-2].start].strip("d") == "," else left
        if right and not _LIST_IS_CLOSED.match(letters, right[-1].stop):
            right = right if "&" in letters[stop : right[-1].start] else right[:1]
        if not (left and right):
            return [], None
        hyponyms, hypernym = (left, right[0]) if rule.hyponym_first else (right, left[0])
        first = left[-1].start if rule.hyponym_first else left[0].start
        if rule.opens_sentence and letters[:first].strip("d"):
            return [], None
        if tuple(words[:first][len(words[:first]) - len(rule.before) :]) != rule.before:
            return [], None
        return hyponyms, hypernym

    def _phrases(self, letters: str, start: int, stop: int) -> list[range]:
        found = re.compile(self.noun_phrase).finditer(letters, start, stop)
        return [range(*match.span()) for match in found]

    def _terms(self, tokens: Sequence[Token], letters: str, span: range) -> list[str]:
        """The phrase and, unless it is a name, the lemma of its head."""
        nouns = [index for index in span if letters[index] in "NP"]
        head = nouns[0 if self.head == "first" else -1]
        is_name = letters[head] == "P"
        lemma = (tokens[head].text if is_name else tokens[head].lemma).lower()
        if lemma in self.vague or not any(map(str.isalpha, lemma)):
            return []
        words = [tokens[index].text.lower() for index in span]
        if is_name:
            return [" ".join(words)]
        # A singular head would not agree with its plural adjectives.
        if self.head == "last" or "A" not in letters[span.start : span.stop]:
            words[head - span.start] = lemma
        return list(dict.fromkeys([" ".join(words), lemma]))


@dataclass(frozen=True)
class _Rule:
    text: str
    opens_sentence: bool
    before: tuple[str, ...]
    hyponym_first: bool
    wordings: list[tuple[str, ...]]

    @classmethod
    def parse(cls, text: str) -> "_Rule":
        parts = _PATTERN.fullmatch(text)
        if not parts or parts[3] == parts[5]:
            raise LexrelError(
                f"The Hearst pattern '{text}' must have words between x and y, and end in one of "
                "them, as in 'y such as x'. Mend the language's file."
            )
        choices = [word.split("|") for word in parts[4].lower().split()]
        before = tuple(parts[2].lower().split())
        return cls(text, bool(parts[1]), before, parts[3] == "x", list(product(*choices)))

    def places(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        size = len(self.wordings[0])
        starts = (i for i in range(len(words)) if tuple(words[i : i + size]) in self.wordings)
        return ((start, start + size) for start in starts)


def _list_after(phrases: Iterable[range], letters: str, end: int) -> Iterator[range]:
    """From the cue onwards, up to the item that "and" or "or" brings in."""
    gap = _AFTER_THE_CUE
    for phrase in phrases:
        is_last = gap is _LIST_GOES_ON and _LIST_ENDS.fullmatch(letters, end, phrase.start)
        if not (is_last or gap.fullmatch(letters, end, phrase.start)):
            return
        yield phrase
        if is_last:
            return
        gap, end = _LIST_GOES_ON, phrase.stop


def _list_before(phrases: Sequence[range], letters: str, start: int) -> Iterator[range]:
    """From the cue backwards."""
    gaps = [_BESIDE_THE_CUE]
    for count, phrase in enumerate(reversed(phrases)):
        if not any(gap.fullmatch(letters, phrase.stop, start) for gap in gaps):
            return
        yield phrase
        gaps, start = [_LIST_GOES_ON] if count else [_LIST_GOES_ON, _LIST_ENDS], phrase.start
