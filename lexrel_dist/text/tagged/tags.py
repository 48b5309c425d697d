"""Universal Dependencies' parts of speech, from the other tag sets that taggers write."""

import re
from collections.abc import Mapping
from functools import cache

VERBS = {"VERB", "AUX"}
FUNCTION_WORDS = {"ADP", "CCONJ", "DET", "PART", "PUNCT", "SCONJ", "SYM"}

# EAGLES, as FreeLing and TreeTagger write it: a category, a type, and then any features. Where
# the features must open with a person, that keeps out such tags of other sets as DET and PRP.
_EAGLES_TAGS = {
    "ADJ": r"A[OQ]\w*|AP([0SV]\w*)?",
    "ADP": r"SP([SC0]\w*)?",
    "ADV": r"R[GN]",
    "AUX": r"V[AS]\w*",
    "CCONJ": r"CC",
    "DET": r"D[ADINP]\w*|D[ET]([0-3]\w*)?",
    "INTJ": r"I",
    "NOUN": r"NC\w*",
    "NUM": r"Z[dmpu]?|W",  # W is a date.
    "PRON": r"P[0DEINPRTX]([0-3]\w*)?",
    "PROPN": r"NP\w*",
    "PUNCT": r"F[a-z]{0,2}",
    "SCONJ": r"CS",
    "VERB": r"VM\w*",
    "X": r"Y",  # An abbreviation.
}
# Penn and TreeTagger's English; Gamallo's Portuguese; the first universal set.
_OTHER_TAGS = {
    "ADJ": r"A|JJ[RS]?",
    "ADP": r"IN|RP|PREP|PRP(?=\+)",
    "ADV": r"W?RB[RS]?",
    "AUX": r"MD",
    "CCONJ": r"CONJ",
    "DET": r"[PW]DT|ART|PR?P\$",
    "INTJ": r"UH",
    "NOUN": r"N|NNS?|NOM",
    "NUM": r"CD|CARD",
    "PART": r"TO|POS|PRT",
    "PRON": r"P|WP\$?|EX",
    "PROPN": r"NNP\w*|PNOUN|PROP|NAM",
    "PUNCT": r"[^\w\s]+|SENT|VIRG|QUOTE",
    "SCONJ": r"IN/that",
    "VERB": r"V|V[BDHV]\w*|VER(:\w+)?",
}


@cache
def universal(tag: str) -> str:
    """Return the universal tag for a tag. A universal or unknown one is returned as it is."""
    return find_eagles_class(tag) or _find_class(tag, _OTHER_TAGS) or tag


def find_eagles_class(tag: str) -> str | None:
    """Return the universal tag for an EAGLES tag, or ``None`` if the tag is of another set."""
    # Some corpora, such as AnCora, write the tags in lower case.
    return _find_class(tag, _EAGLES_TAGS, re.IGNORECASE if tag.islower() else re.NOFLAG)


def _find_class(tag: str, patterns: Mapping[str, str], flags: int = re.NOFLAG) -> str | None:
    """Return the name of the pattern that a tag matches. A contraction goes by its first tag."""
    for name, pattern in patterns.items():
        if re.fullmatch(rf"({pattern})(\+.+)?", tag, flags):
            return name
    return None
