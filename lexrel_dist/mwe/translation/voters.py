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
# Sentences are preferred for being short in steps of so many words, counting both sides.
_LENGTH_STEP = 40
# Two occurrences with so many words in common on one side are one passage, copied and edited.
_COPIED_WORDS = 6


def choose_sentence_pairs(occurrences: Sequence[Occurrence]) -> dict[WordPair, list[int]]:
    """Return the distinct pairs to align, in the text's order, with their occurrences' rows.

    Each expression gets ``ENOUGH_SENTENCES`` if it has so many. It first takes the pairs that
    rarer expressions need anyway, and then short ones, from all over the text.
    """
    rows_of_pair: dict[WordPair, list[int]] = defaultdict(list)
    for row, each in enumerate(occurrences):
        rows_of_pair[_list_forms(each.source), _list_forms(each.target)].append(row)
    pairs = list(rows_of_pair)
    costs = list(map(_estimate_cost, pairs))
    offers: dict[str, set[int]] = defaultdict(set)
    repeats = _RepeatFinder()
    for index, rows in enumerate(rows_of_pair.values()):
        for row in rows:
            offers[occurrences[row].expression].add(index)
    chosen: set[int] = set()
    for expression, offered in sorted(offers.items(), key=lambda item: (len(item[1]), item[0])):
        if len(offered) <= ENOUGH_SENTENCES:
            chosen |= offered
            continue
        voters = 0
        for index in sorted(offered, key=lambda index: (index not in chosen, costs[index], index)):
            in_pair = (occurrences[row] for row in rows_of_pair[pairs[index]])
            if repeats.is_new(next(each for each in in_pair if each.expression == expression)):
                chosen.add(index)
                voters += 1
            if voters == ENOUGH_SENTENCES:
                break
    return {pairs[index]: rows_of_pair[pairs[index]] for index in sorted(chosen)}


def drop_repeats(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Keep the aligned occurrences, but only one of those that repeat a passage and its answer."""
    repeats = _RepeatFinder()
    return [each for each in occurrences if not each.is_skipped and repeats.is_new(each)]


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
    is_untranslated = not target or source == target
    length = (len(source) + len(target)) // _LENGTH_STEP
    return is_untranslated, length, zlib.crc32(" ".join(source).encode())


def _list_forms(sentence: Sentence) -> tuple[str, ...]:
    return tuple([token.form for token in sentence])


def _list_words(sentence: Sentence) -> tuple[str, ...]:
    """Return the words without what copies most often differ in: case, numbers and punctuation."""
    return tuple([token.form.lower() for token in sentence if token.form[:1].isalpha()])
