"""Deciding whether a removed tag leaves a space, so that it neither glues words nor splits one.

A reader puts one of three seams where a tag was, and ``close_seams`` then removes them. They are
Unicode noncharacters, which are reserved for a program's own use.
"""

import re

from lexrel_dist.text.parallel.languages import word_frequency

# A break or a placeholder, which always parts two words.
GAP = "\ufdd0"
# One of a pair of tags of unknown meaning. Most are formatting, which can start inside a word.
PAIRED = "\ufdd1"
# A lone tag of unknown meaning. Most are breaks, but some are bookmarks inside a word.
LONE = "\ufdd2"

_NONCHARACTERS = re.compile("[\ufdd0-\ufdef]")
_SHORTEST_WORD = 3
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_SEAMS = f"[{PAIRED}{LONE}]+"
_SEAMED_WORD = re.compile(f"(?<!{_LETTER}){_LETTER}++(?:{_SEAMS}{_LETTER}++)+")
_AFTER_PUNCTUATION = re.compile(rf"(?<=[.,;:!?)]){_SEAMS}(?=[^\W\d_])")
_BLANKS = re.compile(rf"[\s{GAP}]+")
_CLOSING_PUNCTUATION = re.compile(r"[.,;:!?)\]]+(?!\w)")

_BLOCKS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|div|dl|dt|figcaption|figure|footer"
    "|h[1-6]|head|header|hr|html|img|input|li|nav|ol|option|p|para|pre|section|table|tbody|td"
    "|tfoot|th|thead|title|tr|ul"
)
_STYLES = "abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|strike|strong|sub|tt|u|var|wbr"
# The names that Word, OpenDocument, TMX and XLIFF have for breaks, images and footnotes.
_BREAKS = r"cb|cr|lb|pb|tab|break|line-?break|text:s|image|fnote|enote|footnote\w*"
_IS_GAP = re.compile(rf"(?:x-|\w+:)?(?:{_BLOCKS}|{_BREAKS})|(?:br|tab)\d+").fullmatch
_IS_STYLE = re.compile(rf"(?:x-)?(?:{_STYLES}|bold|italic|ulined|underlined)").fullmatch


def remove_noncharacters(text: str) -> str:
    """Remove from a file's text whatever could be mistaken for a seam."""
    return _NONCHARACTERS.sub("", text)


def seam_for_name(name: str) -> str | None:
    """Return what a tag of this name or type leaves, or None if the name does not tell."""
    name = name.lower()
    if _IS_GAP(name):
        return GAP
    if _IS_STYLE(name):
        return ""
    return PAIRED if name in ("a", "span", "sup") else None


def are_two_words(left: str, right: str, language: str) -> bool:
    """Tell whether both strings are words of the language, too long to be mere syllables."""
    return all(
        len(part) >= _SHORTEST_WORD and word_frequency(part, language) for part in (left, right)
    )


def close_seams(text: str, language: str) -> str:
    """Return the text without seams, and with single spaces between its words."""
    if PAIRED in text or LONE in text:
        text = _SEAMED_WORD.sub(lambda match: _join_pieces(match[0], language), text)
        text = _AFTER_PUNCTUATION.sub(_part_from_punctuation, text)
        text = re.sub(_SEAMS, "", text)
    return _BLANKS.sub(_replace_blanks, text).strip()


def _join_pieces(seamed: str, language: str) -> str:
    """Return letters that only tags part as one word or several."""
    parts = re.split(f"({_SEAMS})", seamed)
    pieces, seams = parts[::2], parts[1::2]
    if len(pieces) > 2 and word_frequency("".join(pieces), language):
        return "".join(pieces)
    joined = [pieces[0]]
    for left, seam, right in zip(pieces, seams, pieces[1:], strict=False):
        if _parts_words(left, seam, right, language):
            joined.append(" ")
        joined.append(right)
    return "".join(joined)


def _parts_words(left: str, seam: str, right: str, language: str) -> bool:
    as_one = word_frequency(left + right, language)
    if LONE in seam:
        as_two = word_frequency(left, language) * word_frequency(right, language)
        return as_one <= as_two
    if as_one:
        return False
    # A raised number after a word is the mark of a footnote.
    is_footnote = len(left) >= _SHORTEST_WORD and left.isalpha() and right.isdigit()
    starts_anew = left[-1].islower() and right[0].isupper() and right[1:].islower()
    return is_footnote or starts_anew or are_two_words(left, right, language)


def _part_from_punctuation(match: re.Match[str]) -> str:
    """Keep ``index.<b>html</b>`` whole, but not ``Done.<b>Next</b>``."""
    is_inside_name = match.string[match.start() - 1] == "." and match.string[match.end()].islower()
    return "" if is_inside_name and LONE not in match[0] else " "


def _replace_blanks(match: re.Match[str]) -> str:
    """Return one space, or none between a removed placeholder and its punctuation."""
    if match[0].endswith(GAP) and _CLOSING_PUNCTUATION.match(match.string, match.end()):
        return ""
    return " "
