"""What the steps that read wikitext share: matching brackets, and the gaps that markup leaves."""

import re
from collections.abc import Callable

# Marks where something was removed. MediaWiki keeps this character for its own marks too.
GAP = "\x7f"
# Nothing real is nested deeper, and each level reads its text once more.
MAX_DEPTH = 12

_Pair = tuple[re.Match[str], re.Match[str]]

_GAP_IN_A_WORD = re.compile(r"\x7f(?<=[\w.,;:!?)]\x7f)\x7f*+(?=\w)")
_SWITCH = re.compile(r"__([^\W\d_]++(?:_[^\W_]++)*+)__")
_SWITCHES_OF_ANY_CASE = {"notoc", "toc", "forcetoc", "noeditsection", "nogallery"}


def replace_pairs(
    text: str,
    marks: re.Pattern[str],
    replace: Callable[[str], str],
    opening: re.Pattern[str] | None = None,
) -> str:
    """Replace each outermost pair of marks by what ``replace`` makes of the text between them.

    ``marks`` has the groups ``opens`` and ``closes``. Any other match abandons the pairs that are
    open. A mark without a partner stays, and does not disturb the pairs around or after it.

    ``opening`` is only for speed. It finds the next opening mark and, where that has no other
    before its partner, the group ``inside``.
    """
    pieces: list[str] = []
    done = position = 0
    while found := (opening or marks).search(text, position):
        if found.lastgroup == "inside":
            pieces += text[done : found.start()], replace(found["inside"])
            done = position = found.end()
            continue
        pairs, position = _find_pairs(text, marks, found.start())
        for first, last in pairs:
            pieces += text[done : first.start()], replace(text[first.end() : last.start()])
            done = last.end()
    return "".join([*pieces, text[done:]])


def _find_pairs(text: str, marks: re.Pattern[str], start: int) -> tuple[list[_Pair], int]:
    """Return the outermost pairs from ``start`` on until none is open, and where that is."""
    openings: list[re.Match[str]] = []
    pairs: list[_Pair] = []
    for mark in marks.finditer(text, start):
        if mark.lastgroup == "opens":
            openings.append(mark)
        elif mark.lastgroup != "closes":
            openings.clear()
        elif openings:
            first = openings.pop()
            while pairs and pairs[-1][0].start() > first.start():
                pairs.pop()
            pairs.append((first, mark))
        if not openings:
            return pairs, mark.end()
    return pairs, len(text)


def remove_switches(text: str) -> str:
    """Remove magic words such as ``__NOTOC__`` and ``__SEM_TDC__``, but not ``__init__``."""

    def replace(switch: re.Match[str]) -> str:
        is_magic = switch[1].isupper() or switch[1].lower() in _SWITCHES_OF_ANY_CASE
        return GAP if is_magic else switch[0]

    return _SWITCH.sub(replace, text) if "_" in text else text


def close_gaps(text: str) -> str:
    """Remove the marks of gaps, leaving a space only where two words would otherwise touch."""
    if GAP not in text:
        return text
    return _GAP_IN_A_WORD.sub(" ", text).replace(GAP, "")
