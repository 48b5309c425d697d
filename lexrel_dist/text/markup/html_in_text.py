"""HTML inside plain text, where a ``<`` need not open a tag.

An HTML parser would take "n <m and k> 0" for a tag, and hide all that follows a mention of
``<script>``. This module decides what is markup, and escapes the rest before the parser sees it.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lexrel_dist.text.markup.html_tree import LineFeeds, extract_text
from lexrel_dist.text.markup.names import read_names

_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"'<>]++))?""")
_MARKUP = re.compile(
    rf"""<(?:
        (?P<closes>/)?(?P<name>[a-z][\w-]*+(?::[\w-]++)?)
            (?P<attributes>\s(?:\s*+{_ATTRIBUTE.pattern})*+\s*+)?/?>
        | (?P<comment>!--)
        | (?:!doctype|\?xml|!\[(?:end)?if)[^<>]*+>
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_WHOLE_PAGE = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype|html|head|body)\b", re.IGNORECASE)
# In <dfn id=">cue</dfn>, the value would otherwise run on to the next quote in the prose.
_UNCLOSED_VALUE = re.compile(r' \w++="(?=>[^"<>]*+</)')
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")


class _Mark(NamedTuple):
    """Where a tag stands in the text. A comment or a declaration has no name."""

    start: int
    end: int
    name: str = ""
    closes: bool = False
    is_empty: bool = False


def strip_tags(text: str, line_feeds: LineFeeds) -> str:
    """Return the text without its tags, comments and scripts. Its entities stay as they are."""
    if "<" not in text:
        return text
    if "<![CDATA[" in text:
        text = _CDATA_MARK.sub("", text)
    if '=">' in text:
        text = _UNCLOSED_VALUE.sub("", text)
    if line_feeds is LineFeeds.JOIN_IN_BLOCKS and _WHOLE_PAGE.match(text):
        return extract_text(text, LineFeeds.JOIN)
    source = _escape_all_but_markup(text)
    return extract_text("<body>" + source, line_feeds) if "<" in source else text


def _escape_all_but_markup(text: str) -> str:
    marks = list(_find_markup(text))
    closed = _find_closed_tags(marks)
    pieces = []
    done = 0
    open_tables = 0
    for mark in marks:
        pieces.append(html.escape(text[done : mark.start], quote=False))
        done = mark.end
        if mark.name == "table":
            open_tables = max(open_tables - 1, 0) if mark.closes else open_tables + 1
        if mark.name in ("caption", "td", "th", "tr") and not open_tables:
            pieces.append("<br>")  # The parser ignores a cell outside a table.
        elif mark.closes and mark.name in read_names("html", "blocks"):
            pieces.append(f"</{mark.name}><br>")  # The block may have begun in an earlier record.
        elif mark.closes or mark.start in closed:
            pieces.append(text[mark.start : mark.end])
        else:
            pieces.append(_replace_unclosed(mark.name))
    pieces.append(html.escape(text[done:], quote=False))
    return "".join(pieces)


def _find_markup(text: str) -> Iterator[_Mark]:
    """Yield the tags, the declarations and the closed comments."""
    last_comment_end = text.rfind("-->")
    position = 0
    while found := _MARKUP.search(text, position):
        position = found.end()
        if found["comment"] and position <= last_comment_end:
            position = text.index("-->", position) + len("-->")
            yield _Mark(found.start(), position)
        elif found["closes"] and found["name"].lower() == "div":
            # Wikis note which one they close, as in </div caption>.
            yield _Mark(found.start(), position, "div", closes=True)
        elif not found["comment"] and _are_attributes(found["attributes"] or ""):
            name = (found["name"] or "").lower()
            is_empty = found[0].endswith("/>")
            yield _Mark(found.start(), position, name, bool(found["closes"]), is_empty)


def _find_closed_tags(marks: list[_Mark]) -> set[int]:
    """Return where the opening tags that have a closing tag start."""
    open_tags: defaultdict[str, list[int]] = defaultdict(list)
    closed = set()
    for mark in marks:
        starts = open_tags[mark.name]
        if mark.closes and starts:
            closed.add(starts.pop())
        # A script may write a <script> tag, but cannot hold one.
        elif not (mark.closes or mark.is_empty or (starts and mark.name == "script")):
            starts.append(mark.start)
    return closed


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


def _replace_unclosed(name: str) -> str:
    """Return a tag that marks the same boundary, but cannot hide the rest of the text."""
    if not name:
        return "<!---->"
    if name in read_names("html", "raw_text") or name in read_names("html", "not_prose"):
        return "<img>"
    if name in ("p", "li", "dd", "dt", "table", "td", "th", "tr", "pre"):
        return f"<{name}>"
    if name in read_names("html", "blocks"):
        return "<br>"
    return "<!---->" if name in read_names("html", "inline") else "<img>"
