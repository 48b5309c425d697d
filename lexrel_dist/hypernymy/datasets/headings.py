"""Telling which column of a pair file is which, from its header."""

import re
from collections.abc import Sequence

from lexrel_dist.files.tables import fold

_HYPONYM = ("hyponym", "hyponyms", "hiponimo", "hiponimos")
_HYPERNYM = ("hypernym", "hypernyms", "hyperonym", "hiperonimo", "hiperonimos")
# Both headings come from one convention: beside word1 and word2, "hypernym" is no term.
_CONVENTIONS = (
    (_HYPONYM, _HYPERNYM),
    (("hypo",), ("hyper",)),
    (("x",), ("y",)),
    (("word1", "term1", "palavra1", "termo1"), ("word2", "term2", "palavra2", "termo2")),
    (("term", "termo", "word", "palavra"), _HYPERNYM),
    (("narrower",), ("broader",)),
)
_OTHER_ROLES = {
    "label": ("label", "labels", "rotulo", "etiqueta", "gold"),
    "relation": ("relation", "relacao"),
}
# As in "Hyponym (en)" and "hyponym_word".
_ASIDE = re.compile(r"\(.*\)|\[.*\]|[ _](word|term|lemma)$|^(palavra|termo)[ _]", re.IGNORECASE)


def find_roles(headings: Sequence[str]) -> dict[str, int]:
    """Return the column of each role that the header names, or {} unless it names both terms."""
    for convention in _CONVENTIONS:
        hyponyms, hypernyms = (_find_columns(names, headings) for names in convention)
        if len(hyponyms) == len(hypernyms) == 1:
            others = {role: _find_columns(names, headings) for role, names in _OTHER_ROLES.items()}
            found = {"hyponym": hyponyms, "hypernym": hypernyms} | others
            return {role: columns[0] for role, columns in found.items() if columns}
    return {}


def names_a_role(headings: Sequence[str]) -> bool:
    """Tell whether any heading mentions a hyponym or a hypernym, or names a column of labels."""
    words = [word for heading in headings for word in re.split(r"[\W_]+", heading)]
    mentions_a_term = _find_columns(_HYPONYM + _HYPERNYM, words)
    return bool(mentions_a_term or _find_columns(_OTHER_ROLES["label"], headings[2:]))


def _find_columns(names: Sequence[str], headings: Sequence[str]) -> list[int]:
    """Return the columns that have one of the names, exactly or else once an aside is removed."""
    exact = [i for i, heading in enumerate(headings) if fold(heading) in names]
    return exact or [i for i, text in enumerate(headings) if fold(_ASIDE.sub("", text)) in names]
