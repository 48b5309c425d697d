"""Markup that is written as text in a segment: tags, reStructuredText and Markdown.

A segment is a fragment, whose tags may close in another one, and in which ``<file name>`` is
text. A parser of whole documents would lose such words, so only sure markup is removed.
"""

import re

from lexrel_dist.text.parallel.seams import GAP, LONE, PAIRED, seam_for_name

# Inside code and addresses, these are swapped for noncharacters until all markup is removed.
_SPECIAL = "%&*<>\\_`{|}~$["
_SHIELDS = "".join(chr(0xFDE0 + number) for number in range(len(_SPECIAL)))
_SHIELD = str.maketrans(_SPECIAL, _SHIELDS)
_UNSHIELD = str.maketrans(_SHIELDS, _SPECIAL)

_ESCAPED_TAG = re.compile(r"&lt;(/?[A-Za-z](?:[^&<>]|&quot;|&amp;){0,500}+)&gt;")
_ATTRIBUTE = r"""\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?"""
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]*+|\d{{1,3}})"
    rf"(?P<attributes>(?:{_ATTRIBUTE})*+)\s*+(?P<is_empty>/?)>"
)
_CLOSING_TAG = re.compile(r"</([\w:.-]+)\s*>")
_HIDDEN = re.compile(r"<!--[^<>]*-->|<(style|script)\b[^<>]*>[^<]*</\1>|<!DOCTYPE[^<>]*>", re.I)
_NUMBERED_NAME = re.compile(r"[A-Za-z]{0,3}\d{1,3}")  # OmegaT's <f0>, and Crowdin's <0>
_PHRASE_TAG = re.compile(r"\{[\dbiu_^]{1,3}>|<[\dbiu_^]{1,3}\}")  # Phrase's {1>bold<1}
_ADDRESS = re.compile(r"\b(?:https?|ftp)://[^\s<>{}\ufdd0-\ufdd2]+")

_BACKQUOTED = re.compile(
    r"``(?P<literal>[^`]+)``(?!`)"
    r"|(?::(?:\w{1,16}:)?(?P<role>[\w-]{1,32}):)?`(?P<text>[^`\s'][^`]*+)(?<!\s)`(?:__?(?!\w))?"
)
_TITLE_AND_TARGET = re.compile(r"(.*\S)\s*<[^<>]+>", re.DOTALL)
# Sphinx prints the title of another page or section for these, which the message lacks.
_CROSS_REFERENCES = {"ref", "doc", "numref"}
_NUMBERED_DOCUMENTS = {"pep", "rfc"}
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]+)\]\((?=[^()\s]*[/.#])[^()\s]+\)")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3})(?![\s*])([^*]++)(?<![\s\\])\1(?![\w*])")
_FOOTNOTE_OR_SUBSTITUTION = re.compile(r"\[(?:#[\w-]*|\d+|\*)\]_|(?<!\S)\|[\w-]+\|_{0,2}(?!\w)")
_BACKSLASH_ESCAPE = re.compile(rf"(?<={PAIRED})\\ |\\ (?={PAIRED})|\\([*`\"'])")
_WRITTEN_BREAK = re.compile(r"(?:\\[nrt])+")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\|\\[^nrt\W]")
_BEFORE_CODE_BLOCK = re.compile(r"( ?)::\s*$")


def remove_markup(text: str) -> str:
    """Return the text with seams for its markup. Call ``restore_literals`` on it at the end."""
    if "`" in text:
        text = _BACKQUOTED.sub(_read_backquoted, text)
    text = _MARKDOWN_LINK.sub(rf"{PAIRED}\1{PAIRED}", text)
    text = _remove_tags(text)
    text = _ADDRESS.sub(lambda match: match[0].translate(_SHIELD), text)
    text = _FOOTNOTE_OR_SUBSTITUTION.sub(GAP, text)
    text = _EMPHASIS.sub(rf"{PAIRED}\2{PAIRED}", text)
    if "\\" in text:
        text = _BACKSLASH_ESCAPE.sub(r"\1", text)
        if not _WINDOWS_PATH.search(text):
            text = _WRITTEN_BREAK.sub(" ", text)
    return _BEFORE_CODE_BLOCK.sub(lambda match: "" if match[1] else ":", text)


def restore_literals(text: str) -> str:
    """Give code and addresses their special characters back."""
    return text.translate(_UNSHIELD)


def _read_backquoted(match: re.Match[str]) -> str:
    """Return what Sphinx would print for a literal, a role or a link."""
    role = match["role"]
    text = match["literal"] or match["text"]
    titled = _TITLE_AND_TARGET.fullmatch(text)
    if match["text"] and titled:
        text = titled[1]
    elif role in _CROSS_REFERENCES:
        return GAP
    elif role in _NUMBERED_DOCUMENTS:
        text = f"{role.upper()} {text}"
    elif role and text.startswith("~"):
        text = text[1:].rpartition(".")[2]
    elif role in ("guilabel", "menuselection"):
        text = text.replace("&", "")
    elif role:
        text = text.removeprefix("!")
    return PAIRED + text.translate(_SHIELD) + PAIRED


def _remove_tags(text: str) -> str:
    text = _ESCAPED_TAG.sub(_unescape_tag, text)
    if "<" not in text and ">" not in text:
        return text
    text = _HIDDEN.sub(LONE, text)
    text = _PHRASE_TAG.sub(PAIRED, text)
    closed = set(_CLOSING_TAG.findall(text))
    return _TAG.sub(lambda match: _replace_tag(match, closed), text)


def _unescape_tag(match: re.Match[str]) -> str:
    """Undo the second escaping that a web string gets on its way into XML."""
    tag = "<" + match[1].replace("&quot;", '"') + ">"
    return tag if _TAG.fullmatch(tag) else match[0]


def _replace_tag(match: re.Match[str], closed: set[str]) -> str:
    """Return a tag's seam, or the text itself if it only looks like a tag."""
    name = match["name"]
    seam = seam_for_name(name)
    is_sure = match["closes"] or match["is_empty"] or name in closed or "=" in match["attributes"]
    has_tag_name = seam is not None or _NUMBERED_NAME.fullmatch(name)
    if not is_sure and (match["attributes"] or not has_tag_name):
        return match[0]
    if seam is not None:
        return seam
    return LONE if match["is_empty"] else PAIRED
