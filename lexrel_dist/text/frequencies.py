"""How common words are in general language, according to wordfreq."""

from functools import cache
from typing import Any

from lexrel_dist.errors import LexrelError


@cache
def load_wordfreq() -> Any:
    """Import the library, which every job's language refers to and many runs never ask."""
    import wordfreq

    return wordfreq


@cache  # wordfreq lists its folder on every call.
def has_word_list(language: str) -> bool:
    """Tell whether wordfreq knows the language."""
    return language in load_wordfreq().available_languages()


def zipf_frequency(word: str, language: str) -> float:
    """Return how common a word is, which is 0 in a language that has no list."""
    return load_wordfreq().zipf_frequency(word, language) if has_word_list(language) else 0


def find_general_frequency(text: str, language: str) -> float:
    """Return the share of general language that any word or phrase has, or 0 if unlisted."""
    return load_wordfreq().word_frequency(text, language) if has_word_list(language) else 0


def look_up_frequency(word: str, language: str) -> float:
    """Return the same, far sooner, for one word in lower case."""
    return _load_word_list(language).get(word, 0)


@cache
def _load_word_list(language: str) -> dict[str, float]:
    return load_wordfreq().get_frequency_dict(language) if has_word_list(language) else {}


def is_unheard_of(term: str, language: str) -> bool:
    """Tell whether the language's list lacks every word of a term.

    >>> is_unheard_of("xqzvtk", "en"), is_unheard_of("red xqzvtk", "en")
    (True, False)
    """
    if not has_word_list(language):
        return False
    return not any(load_wordfreq().zipf_frequency(word, language) for word in term.split())


def commonest_words(language: str, count: int) -> list[str]:
    """Return a language's ``count`` most frequent words, according to wordfreq."""
    if not has_word_list(language):
        raise LexrelError(f"There is no built-in list of common words for '{language}'.")
    return load_wordfreq().top_n_list(language, count)
