"""Which occurrences vote on an expression's translation: enough of them, and no repeats."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.text.tagged.sentences import Sentence

# The written words of a sentence and of its translation.
WordPair = tuple[tuple[str, ...], tuple[str, ...]]

# More distinct sentences than this seldom change an expression's first translations.
ENOUGH_SENTENCES = 30
# Pairs that are encoded anyway cost little, so an expression takes them up to this many in all.
MOST_SENTENCES = 100
# Sentences are preferred for being short in steps of so many words, counting both sides.
_LENGTH_STEP = 40
# Two occurrences with so many words in common on one side are one passage, copied and edited.
_COPIED_WORDS = 6
# A shorter text, such as a name, may rightly be the same in both languages.
_FEWEST_UNTRANSLATED = 5


def choose_sentence_pairs(occurrences: Sequence[Occurrence]) -> dict[WordPair, list[int]]:
    """Return the distinct pairs to encode, in the text's order, with the rows to align in each.

    Each expression gets ``ENOUGH_SENTENCES`` if it has so many. It first takes the pairs that
    rarer expressions need anyway, and then short ones, from all over the text.
    """
    index_of_pair: dict[WordPair, int] = {}
    # The rows of each expression, by the index of their pair.
    offers: dict[str, dict[int, list[int]]] = defaultdict(dict)
    for row, each in enumerate(occurrences):
        pair = _list_forms(each.source), _list_forms(each.target)
        index = index_of_pair.setdefault(pair, len(index_of_pair))
        offers[each.expression].setdefault(index, []).append(row)
    pairs = list(index_of_pair)
    costs = list(map(_estimate_cost, pairs))

    chosen: dict[int, list[int]] = defaultdict(list)
    for offered in sorted(offers.values(), key=len):
        repeats = _RepeatFinder()
        voters = 0
        for index in sorted(offered, key=lambda index: (index not in chosen, costs[index])):
            if voters >= (MOST_SENTENCES if index in chosen else ENOUGH_SENTENCES):
                break
            rows = offered[index]
            chosen[index] += rows
            if not is_untranslated(*pairs[index]) and repeats.is_new(occurrences[rows[0]]):
                voters += 1
    return {pairs[index]: chosen[index] for index in sorted(chosen)}


def list_voters(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Keep the aligned occurrences, but only one of those that repeat a passage and its answer."""
    repeats = _RepeatFinder()
    return [
        each
        for each in occurrences
        if not each.is_skipped
        and not is_untranslated(_list_forms(each.source), _list_forms(each.target))
        and repeats.is_new(each)
    ]


def is_untranslated(source: Sequence[str], target: Sequence[str]) -> bool:
    """Tell whether a sentence's translation is empty, or a mere copy of it."""
    if min(len(source), len(target)) < _FEWEST_UNTRANSLATED:
        return not target
    # Each language's tagger cuts the same text into words in its own way.
    return "".join(source) == "".join(target)


class _RepeatFinder:
    """Remembers the passages in which each expression was seen with each translation."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def is_new(self, occurrence: Occurrence) -> bool:
        """Tell whether the sentence and the words on both sides are new, and remember them."""
        source = occurrence.source
        before = _list_words(source[: min(occurrence.words)])[-_COPIED_WORDS:]
        after = _list_words(source[max(occurrence.words) + 1 :])[:_COPIED_WORDS]
        passages: list[Hashable] = [_list_words(source)]
        if len(before) == _COPIED_WORDS:
            passages.append(("before", before))
        if len(after) == _COPIED_WORDS:
            passages.append(("after", after))
        keys = {hash((occurrence.expression, occurrence.translation, each)) for each in passages}
        is_new = self._seen.isdisjoint(keys)
        self._seen |= keys
        return is_new


def _estimate_cost(pair: WordPair) -> tuple[bool, int, int]:
    """Return a key that puts untranslated and long pairs last, and shuffles the others."""
    source, target = pair
    length = (len(source) + len(target)) // _LENGTH_STEP
    return is_untranslated(source, target), length, zlib.crc32(" ".join(source).encode())


def _list_forms(sentence: Sentence) -> tuple[str, ...]:
    return tuple([token.form for token in sentence])


def _list_words(sentence: Sentence) -> tuple[str, ...]:
    """Return the words without what copies most often differ in: case, numbers and punctuation."""
    return tuple([token.form.lower() for token in sentence if token.form[:1].isalpha()])
