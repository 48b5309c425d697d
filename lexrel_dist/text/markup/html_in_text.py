"""HTML inside plain text, where a ``<`` need not open a tag.

An HTML parser would take "n <m and k> 0" for a tag, and hide all that follows a mention of
``<script>``. This module decides what is markup, and escapes the rest before the parser sees it.
"""

import html
import re

from lexrel_dist.text.markup.html_tree import LineFeeds, extract_text
from lexrel_dist.text.markup.names import read_names

_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"'<>]++))?""")
_MARKUP = re.compile(
    rf"""<(?:
        (?P<closes>/)?(?P<name>[a-z][\w-]*+(?::[\w-]++)?)
            (?P<attributes>\s(?:\s*+{_ATTRIBUTE.pattern})*+\s*+)?(?P<is_empty>/)?>
        | (?P<comment>!--)
        | (?:!doctype|\?xml|!\[(?:end)?if)[^<>]*+>
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING_TAG = re.compile(r"</([\w:-]++)\s*+>")
_WHOLE_PAGE = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")


def strip_tags(text: str, line_feeds: LineFeeds) -> str:
    """Return the text without its tags, comments and scripts. Its entities stay as they are."""
    if "<" not in text:
        return text
    if "<![CDATA[" in text:
        text = _CDATA_MARK.sub("", text)
    if line_feeds is LineFeeds.JOIN_IN_BLOCKS and _WHOLE_PAGE.match(text):
        return extract_text(text, LineFeeds.JOIN)
    source = _escape_all_but_markup(text)
    return extract_text("<body>" + source, line_feeds) if "<" in source else text


def _escape_all_but_markup(text: str) -> str:
    last_closings = {tag[1].lower(): tag.start() for tag in _CLOSING_TAG.finditer(text)}
    last_comment_end = text.rfind("-->")
    pieces = []
    done = 0
    in_table = False
    for markup in _MARKUP.finditer(text):
        if markup.start() < done:
            continue
        name = (markup["name"] or "").lower()
        if markup["comment"] and markup.end() > last_comment_end:
            continue
        if name and not _are_attributes(markup["attributes"] or ""):
            continue
        pieces.append(html.escape(text[done : markup.start()], quote=False))
        if markup["comment"]:
            done = text.index("-->", markup.end()) + len("-->")
            pieces.append("<!---->")
            continue
        done = markup.end()
        is_closed = not markup["is_empty"] and last_closings.get(name, -1) >= markup.start()
        if name == "table":
            in_table = not markup["closes"]
        pieces.append(_mend_tag(markup[0], name, is_closed, in_table))
    pieces.append(html.escape(text[done:], quote=False))
    return "".join(pieces)


def _are_attributes(text: str) -> bool:
    """Tell attributes from the words between the two signs of "n <m and k> 0"."""
    attributes = _ATTRIBUTE.findall(text)
    if any(value.startswith(('"', "'")) for _, value in attributes):
        return True
    valueless = read_names("html", "valueless_attributes")
    return all(
        value or name.lower() in valueless or name.startswith(("data-", "ng-", "v-"))
        for name, value in attributes
    )


def _mend_tag(tag: str, name: str, is_closed: bool, in_table: bool) -> str:
    """Return the tag, or a stand-in if the parser would lose text or a boundary by it."""
    if name in ("caption", "td", "th", "tr") and not in_table:
        return "<br>"
    if tag.startswith("</"):
        # The parser ignores the end of a block that began in an earlier line or record.
        return tag + "<br>" if name in read_names("html", "blocks") else tag
    holds_no_tags = name in read_names("html", "raw_text")
    if not is_closed and (holds_no_tags or name in read_names("html", "not_prose")):
        return "<img>"
    return tag
