"""Telling which column of a pair file is which, from its header."""

import re
from collections.abc import Sequence

from lexrel_dist.files.tables import fold

_HYPONYM = ("hyponym", "hyponyms", "hiponimo", "hiponimos")
_HYPERNYM = ("hypernym", "hypernyms", "hyperonym", "hiperonimo", "hiperonimos")
# Both headings come from one convention: beside word1 and word2, "hypernym" is no term.
_OTHER_CONVENTIONS = (
    *(("hypo", "hyper"), ("x", "y"), ("word1", "word2"), ("term1", "term2")),
    *(("palavra1", "palavra2"), ("termo1", "termo2")),
)
_LABEL = ("label", "labels", "rotulo", "etiqueta", "gold")


def find_roles(headings: Sequence[str]) -> dict[str, int]:
    """The columns of ``hyponym``, ``hypernym`` and any ``label``; nothing if this is no header."""
    candidates = [(_mentioning(_HYPONYM, headings), _mentioning(_HYPERNYM, headings))]
    candidates += [(_named([x], headings), _named([y], headings)) for x, y in _OTHER_CONVENTIONS]
    for hyponyms, hypernyms in candidates:
        if len(hyponyms) == len(hypernyms) == 1 and hyponyms != hypernyms:
            columns = [*hyponyms, *hypernyms, *_named(_LABEL, headings)]
            return dict(zip(("hyponym", "hypernym", "label"), columns, strict=False))
    return {}


def names_a_role(headings: Sequence[str]) -> bool:
    return bool(_mentioning(_HYPONYM + _HYPERNYM, headings) or _named(_LABEL, headings[2:]))


def _named(names: Sequence[str], headings: Sequence[str]) -> list[int]:
    return [i for name in names for i, heading in enumerate(headings) if fold(heading) == name]


def _mentioning(names: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The columns with one of the names or, failing that, with one inside, as in "Hyponym (en)"."""
    words = [{fold(word) for word in re.split(r"[\W_]+", heading)} for heading in headings]
    return _named(names, headings) or [i for i, each in enumerate(words) if each & set(names)]
