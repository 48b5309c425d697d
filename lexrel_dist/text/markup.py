"""From a document with markup to its running text."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

# A tag with a space has attributes, or "if n <m and k> 0" would be one.
_TAG = re.compile(r"</?([a-zA-Z][\w:-]*)(?:\s+[\w:-]+=[^<>]{0,1000})?\s?/?>")
_INLINE_TAGS = {"a", "b", "em", "i", "small", "span", "strong", "sub", "sup", "u"}
_URL = re.compile(r"https?://[^\s<>]+")
_ENTITY = re.compile(r"&(?:amp;)*#?\w{1,30};")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# What wikiextractor leaves in the place of formulas and code.
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")

_NOT_PROSE = {
    *("ce", "chem", "code", "gallery", "graph", "hiero", "imagemap", "mapframe", "math", "pre"),
    *("ref", "references", "score", "script", "source", "style", "syntaxhighlight", "table"),
    *("templatedata", "timeline"),
}
_HIDDEN_OPENS = re.compile(
    rf"<!--|<({'|'.join(_NOT_PROSE - {'table'})})(?:\s[^<>]*)?(?<!/)(?<!/ )>", re.I
)
_MEDIA = re.compile(r"\.(djvu|gif|jpe?g|mid|mp3|og[agv]|pdf|png|svg|tiff?|wav|web[mp])$", re.I)
_CATEGORY = re.compile(r"[ck]at[eé]gor\w+ ?:", re.IGNORECASE)
# "de:Tiger" links to another wiki, and "Alien: Covenant" is an article.
_OTHER_SPACE = re.compile(r":?[\w-]+:\S")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
_TABLE_LINE = re.compile(r"^[ \t:]*(?:\{\||[|!]).*", re.MULTILINE)


def strip_markup(document: str, kind: str) -> str:
    """Return a document's text in NFC, without markup or URLs. ``kind`` is its format."""
    text = _strip_wikitext(document) if kind == "mediawiki" else document
    text = _ENTITY.sub(_unescape_entity, text)
    if kind != "mediawiki":
        text = _remove_hidden(text)
    text = _TAG.sub(lambda tag: "" if tag[1].lower() in _INLINE_TAGS else " ", text)
    for noise in (_URL, _PLACEHOLDER):
        text = noise.sub(" ", text)
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _unescape_entity(entity: re.Match[str]) -> str:
    """Return an entity's character, even if it is escaped twice as in ``&amp;nbsp;``."""
    return html.unescape(re.sub("^&(amp;)+(?=.)", "&", entity[0]))


def _remove_hidden(text: str) -> str:
    """Remove comments, footnotes, formulas and scripts. One that is never closed stays."""
    kept = []
    done = 0
    never_closed = set()  # Searching again for these would take quadratic time.
    for opening in _HIDDEN_OPENS.finditer(text):
        closing = f"</{opening[1].lower()}\\s*>" if opening[1] else "-->"
        if opening.start() < done or closing in never_closed:
            continue
        if end := re.compile(closing, re.IGNORECASE).search(text, opening.end()):
            kept.append(text[done : opening.start()])
            done = end.end()
        else:
            never_closed.add(closing)
    return " ".join([*kept, text[done:]])


def _strip_wikitext(wikitext: str) -> str:
    # Footnotes are a third of an article, and cheaper to cut than to parse.
    parsed = mwparserfromhell.parse(_remove_hidden(wikitext), skip_style_tags=True)
    text = "".join(_extract_prose(parsed))
    # Tables that a template opens or closes are not parsed as tables.
    text = _TABLE_LINE.sub("", text)
    return _EMPHASIS_OR_SWITCH.sub("", text)


def _extract_prose(wikicode: Any) -> Iterator[str]:
    """Yield the pieces of parsed wikitext that a reader sees as prose."""
    for node in wikicode.nodes if wikicode else ():
        if isinstance(node, nodes.Text | nodes.HTMLEntity):
            yield str(node)
        elif isinstance(node, nodes.Wikilink):
            title = str(node.title).strip()
            is_elsewhere = _OTHER_SPACE.match(title) and not node.text
            if not (is_elsewhere or _MEDIA.search(title) or _CATEGORY.match(title)):
                yield from _extract_prose(node.text or node.title)
        elif isinstance(node, nodes.Heading | nodes.ExternalLink):
            yield from _extract_prose(node.title)
        elif isinstance(node, nodes.Tag) and str(node.tag).lower() not in _NOT_PROSE:
            yield from _extract_prose(node.contents)
            yield "" if str(node.tag).lower() in _INLINE_TAGS else " "
        else:
            yield " "
