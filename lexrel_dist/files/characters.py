"""One spelling for the characters that typesetting and export tools vary.

>>> normalise_characters("veri\\ufb01cou\\u2011se a d\\u2019\\u00e1gua_x000D_")
"verificou-se a d'água "
"""

import re
import unicodedata

from ftfy.chardata import LIGATURES

_HYPHENS = "\u2010\u2011\u2043\ufe63\uff0d"
_APOSTROPHES = "\u2018\u2019\u201b\u02bc\uff07"
# The soft hyphen, the spaces of no width, and the marks of a text's direction.
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_CONTROLS = [*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF]

_REPLACEMENTS = {
    **{chr(code): letters for code, letters in LIGATURES.items()},
    **dict.fromkeys(_HYPHENS, "-"),
    **dict.fromkeys(_APOSTROPHES, "'"),
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(map(chr, _CONTROLS), " "),
}
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]")
# An acute accent, a prime and a minus sign have meanings of their own, except inside a word.
_AMBIGUOUS = "\u00b4\u2032\u2212"
_INSIDE_A_WORD = re.compile(f"[{_AMBIGUOUS}](?<=[^\\W\\d_].)(?=[^\\W\\d_])")
# How Excel writes a carriage return, and any other control character.
_EXCEL_ESCAPE = re.compile("_x00[01][0-9A-Fa-f]_")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}[mK]")


def remove_colours(text: str) -> str:
    """Return the text without the codes with which a program such as grep colours its output."""
    return _TERMINAL_COLOUR.sub("", text) if "\x1b" in text else text


def normalise_characters(text: str) -> str:
    """Return the text in NFC, with plain letters, hyphens and apostrophes, and nothing invisible.

    Control characters become spaces, but tabs and line feeds stay.
    """
    if "_" in text:  # Looking for one character is far faster than a search.
        text = _EXCEL_ESCAPE.sub(" ", text)
    text = _REPLACED.sub(lambda found: _REPLACEMENTS[found[0]], remove_colours(text))
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text)
    if not any(mark in text for mark in _AMBIGUOUS):
        return text
    return _INSIDE_A_WORD.sub(lambda found: "-" if found[0] == "\u2212" else "'", text)
