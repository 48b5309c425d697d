"""Reducing the spellings of one term to one key."""

import re

from lexrel_dist.mwe.terms.keyness import find_general_frequency

# Words that are joined by a hyphen are not always given a singular lemma: "células-tronco".
_HYPHENATED_PLURAL = [(r"(?<=[aeo])s(?=-)", ""), (r"(-\w+[aeo])s\b", r"\1")]
# Each language's replacements, in order. A key need not be a word, but no two words may share one.
_RULES = {
    "en": [
        (r"(?<=\w{3})([iy])z(?=e|ing|ation|able)", r"\1s"),
        (r"(?<=\w{3})our(?=(s|ed|ing|al|able)?\b)", "or"),
        (r"(cent|met|lit|fib|theat)re(?=s?\b)", r"\1er"),
    ],
    # The spelling agreement of 1990. It left pairs such as "pacto" and "pato" apart.
    "pt": [
        *_HYPHENATED_PLURAL,
        ("ü", "u"),
        ("éi(?=[^s])", "ei"),
        ("ói(?=[^s\\W])", "oi"),
        ("ôo", "oo"),
        ("[cp](?=ç)|c(?=cion)", ""),
        (r"(?<=[eé])c(?=t)|(?<=\ba)c(?=t)|(?<=a)c(?=t(iv|or|ur))|(?<=[oó])p(?=ti[mc])", ""),
        (r"(?<=[aeiou])-([rs])(?=[aeiouáéíóú])", r"\1\1"),
    ],
    "es": _HYPHENATED_PLURAL,
}
_SEPARATOR = re.compile(r"[\s\-\u2010\u2011\u2013]+")
_CAPITALS = re.compile(r"([A-Z]{2,5})s?")
_EVERYDAY = 1e-5


def make_spelling_key(text: str, language: str) -> str:
    """Return what a term's spellings share, whatever their case, hyphens and spaces.

    >>> make_spelling_key("Load-Optimization", "en") == make_spelling_key("load optimisation", "en")
    True
    """
    key = text.lower()
    for pattern, replacement in _RULES.get(language, ()):
        key = re.sub(pattern, replacement, key)
    return _SEPARATOR.sub("", key)


def make_term_key(expression: str, written: str, language: str) -> str:
    """Return the spelling key of an expression that is usually ``written`` so.

    An acronym loses its plural, and stays apart from an everyday word: "CAP" is not "cap".
    """
    capitals = _CAPITALS.fullmatch(written)
    if not capitals:
        return make_spelling_key(expression, language)
    acronym = capitals[1]

    if find_general_frequency(acronym, language) >= _EVERYDAY:
        return acronym
    return make_spelling_key(acronym, language)


def is_compound(text: str) -> bool:
    """Tell whether a text has several words, or a word with a hyphen."""
    return bool(_SEPARATOR.search(text))
