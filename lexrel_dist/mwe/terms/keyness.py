"""How much more frequent a word is in the corpus than in general language."""

import math
from collections import Counter

import wordfreq

from lexrel_dist.text.frequencies import has_word_list

# A word that is e⁶, or 400, times as frequent is as special as a word can be.
_HIGHEST = 6
# Half of that goes to a word that general language lacks: it is as often a slip or a foreign word.
_UNLISTED = 3


def measure_keyness(words: Counter[tuple[str, str]], language: str) -> dict[str, float]:
    """Return the log-ratio of each lemma's frequencies, from the counts of (form, lemma) pairs."""
    counts: Counter[str] = Counter()
    general: dict[str, float] = {}
    for (form, lemma), count in words.items():
        counts[lemma] += count
        general[lemma] = general.get(lemma, 0) + find_general_frequency(form, language)
    size = counts.total()
    keyness = dict.fromkeys(counts, float(_UNLISTED))
    for lemma, frequency in general.items():
        if frequency:
            log_ratio = math.log(counts[lemma] / size / frequency)
            keyness[lemma] = min(max(log_ratio, 0), _HIGHEST)
    return keyness


def find_general_frequency(word: str, language: str) -> float:
    """Return a word's share of general language, or 0 if wordfreq lacks it or the language."""
    return wordfreq.word_frequency(word, language) if has_word_list(language) else 0
