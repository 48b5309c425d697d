"""Universal Dependencies' parts of speech, from the other tag sets that taggers write."""

import re
from functools import cache

VERBS = {"VERB", "AUX"}
FUNCTION_WORDS = {"ADP", "CCONJ", "DET", "PART", "PUNCT", "SCONJ", "SYM"}

# Penn and TreeTagger's English; EAGLES and Gamallo's Portuguese; the first universal set.
_OTHER_TAGS = {
    "PROPN": r"NN?P\w*|PNOUN|PROP|NAM",
    "NOUN": r"N|NNS?|NOM|NC\w*",
    "AUX": r"MD|V[AS]\w*",
    "VERB": r"V|V[BDHMV]\w*|VER(:\w+)?",
    "ADJ": r"A|JJ[RS]?|A[OQ]\w*",
    "ADV": r"W?RB[RS]?|R[GN]",
    "ADP": r"IN|RP|PREP|SP\w*|PRP(?=\+)",
    "PART": r"TO|POS|PRT",
    "DET": r"[PW]?DT|ART|D[ADIP]\w*|PR?P\$",
    "PRON": r"P|PR|WP\$?|P[DIPR][0-3]\w*|PP",
    "NUM": r"CD|CARD|Z",
    "CCONJ": r"CC|CONJ",
    "SCONJ": r"CS|IN/that",
    "PUNCT": r"[^\w\s]+|SENT|VIRG|QUOTE|F[a-z]\w*",
}


@cache
def universal(tag: str) -> str:
    """Return the universal tag for a tag. A universal or unknown one is returned as it is."""
    for name, pattern in _OTHER_TAGS.items():
        if re.fullmatch(rf"({pattern})(\+.+)?", tag):
            return name
    return tag
