"""The languages that a file states, and how common a word is in a language."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import langcodes
import wordfreq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.text.frequencies import has_word_list
from lexrel_dist.text.parallel import Codes


@lru_cache(maxsize=1024)
def base_language(tag: str) -> str:
    """Return a language without its region: ``pt`` for ``PT-br``, ``pt_BR.UTF-8`` or ``por``."""
    first = re.split(r"[-_@.\s]", tag.strip().lower())[0]
    try:
        return langcodes.Language.get(first).language or ""
    except ValueError:
        return first


def find_direction(source: str, target: str, codes: Codes) -> Codes | None:
    """Return ``codes`` in the order of a file's two sides, or None if it has other languages.

    A side whose language is not stated is taken to be in the one that remains.
    """
    for first, second in (codes, (codes[1], codes[0])):
        if source in ("", first) and target in ("", second):
            return first, second
    return None


def wrong_languages(file: Location, wanted: Iterable[str], found: Iterable[str]) -> LexrelError:
    """Return the error for a file that lacks a wanted language, or has no unit with both."""
    present = sorted(set(found) - {""})
    missing = [code for code in wanted if code not in present]
    problem = f"no text in '{missing[0]}'" if missing else "no unit in both languages"
    return LexrelError(
        f"{file} has {problem} (found: {', '.join(present) or 'none'}). "
        "Check language= and target_language=, or leave the file out."
    )


def word_frequency(word: str, language: str) -> float:
    """Return a word's share of the language's running text, which is 0 for an unknown word."""
    return _load_frequencies(language).get(unicodedata.normalize("NFC", word).casefold(), 0.0)


@cache
def _load_frequencies(language: str) -> Mapping[str, float]:
    if not has_word_list(language):
        return {}
    frequencies: Mapping[str, float] = wordfreq.get_frequency_dict(language)
    return frequencies
