"""Matching a phrase as people write it with its lemmas, which are what the counts hold."""

import re

# These serve English, Portuguese and Spanish at once, since a table of counts names no language.
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<= )(d[ao]s?|del)(?= )", "de"),
        (r"(?<=\w)(ões|ães|ãs?)\b", "ão"),
        (r"(?<=\w[aeou])is\b", "l"),
        (r"(?<=\w\w)ies\b", "y"),
        (r"(?<=\w{3})[aeo]?s?\b", ""),
    ]
]


def strip_endings(term: str) -> str:
    """Return a phrase without its contractions and its regular endings of gender and number.

    A single word stays whole, since "porta" is not "porto".

    >>> strip_endings("insuficiência cardíaca") == strip_endings("insuficiência cardíaco")
    True
    """
    if " " not in term:
        return term
    for pattern, replacement in _REPLACEMENTS:
        term = pattern.sub(replacement, term)
    return term
