"""Decoding HTML's character references."""

import html
import re
from html.entities import html5

# The semicolon is required, or "R&D&notes" would lose letters to the entity "&not".
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,8};|\w{1,31};)")


def decode_entities(text: str) -> str:
    """Replace each entity by its character, even if it is escaped twice as in ``&amp;nbsp;``."""
    return _ENTITY.sub(_decode_entity, text) if "&" in text else text


def _decode_entity(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape("&" + name)
    return html5.get(name, "&" + name)
