"""The prose of a wiki's article.

The steps follow MediaWiki's own order: comments and extension tags, templates, tables, links,
lines, and HTML last. Each step looks at its own marks alone, so a fault in one kind of markup
cannot make another kind leak, as it does in a parser that builds one tree for them all.
"""

import re
from functools import cache

from lexrel_dist.text.markup.debris import tidy_brackets
from lexrel_dist.text.markup.html_in_text import strip_tags
from lexrel_dist.text.markup.html_tree import LineFeeds
from lexrel_dist.text.markup.names import read_names
from lexrel_dist.text.markup.wiki_links import replace_links
from lexrel_dist.text.markup.wiki_syntax import GAP, close_gaps, remove_switches, replace_pairs
from lexrel_dist.text.markup.wiki_templates import replace_templates

_WIKI_PUNCTUATION = {ord(mark): f"&#{ord(mark)};" for mark in "<>[]{}|'=*#:;!_"}
# A heading shows that an open table was closed by a template, or never.
_TABLE_MARKS = re.compile(r"\n[ \t:\x7f]*+(?:\{\|(?P<opens>)|\|\}(?P<closes>)|==)")
_HTML_TABLE_MARKS = re.compile(r"<table\b[^<>]*>(?P<opens>)|</table\s*>(?P<closes>)", re.I)
# The row of a table that lacks an end, with the lines that go on with its cell up to the next row.
_TABLE_ROW = re.compile(
    r"\n[ \t:\x7f]*+(?:\|\}.*|(?:\{\||[|!]|<t(?:able|[rdh])\b).*"
    r"(?:(?:\n[^|!=\n].*){1,9}(?=\n[|!]))?)"
)
_LIST_MARKS = "*#:;"
_ITEM_STARTS = tuple(_LIST_MARKS)
_AROUND_A_LINE = GAP + " \t\r"
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_APOSTROPHES = re.compile(r"''+")
_ELISION_BEFORE_ITALICS = re.compile(r"(?<=\w)'''(?=\w)")


def strip_wikitext(wikitext: str) -> str:
    """Return an article's prose, with one block on each line. Its entities stay as they are."""
    text = _remove_extension_tags(wikitext)
    text = replace_templates(text)
    text = _remove_tables(text)
    text = replace_links(text)
    text = remove_switches(text)
    text = _join_paragraphs(text)
    text = strip_tags(close_gaps(text), LineFeeds.KEEP)
    text = tidy_brackets(text)
    blocks = (_squeeze_spaces(line.strip()) for line in text.split("\n"))
    return "\n".join(filter(_LETTER_OR_DIGIT.search, blocks))


def _squeeze_spaces(line: str) -> str:
    while "  " in line:  # This is faster than a pattern, and than splitting and joining.
        line = line.replace("  ", " ")
    return line


@cache
def _compile_openings() -> re.Pattern[str]:
    names = "|".join(sorted(read_names("wikitext", "not_prose")))
    return re.compile(rf"<!--|<({names}|nowiki)(?:[\s/][^<>]*+)?>", re.IGNORECASE)


def _remove_extension_tags(wikitext: str) -> str:
    """Remove comments, footnotes, formulas and the like. An unclosed one loses only its tag."""
    pieces = []
    done = 0
    never_closed = set()  # Searching again for these would take quadratic time.
    while opening := _compile_openings().search(wikitext, done):
        pieces.append(wikitext[done : opening.start()])
        done = opening.end()
        name = (opening[1] or "").lower()
        # A comment may stand inside a word.
        replacement = "" if name in ("", "nowiki") else GAP
        if name not in never_closed and not opening[0].rstrip("> ").endswith("/"):
            ending = _compile_ending(name).search(wikitext, done)
            if ending is None:
                never_closed.add(name)
            elif ending["closes"]:
                if name == "nowiki":
                    replacement = wikitext[done : ending.start()].translate(_WIKI_PUNCTUATION)
                elif not name and pieces[-1].endswith("\n"):
                    replacement = GAP  # A line that held only a comment ends no paragraph.
                done = ending.end()
        pieces.append(replacement)
    return "".join([*pieces, wikitext[done:]])


@cache
def _compile_ending(name: str) -> re.Pattern[str]:
    """Match the end of a tag or a comment, or else a next footnote, which shows it has no end."""
    if not name:
        return re.compile("(?P<closes>-->)")
    reopens = r"|ref(?:\s[^<>]*+)?(?<!/)>" if name == "ref" else ""
    return re.compile(rf"<(?:(?P<closes>/{name}\s*>){reopens})", re.IGNORECASE)


def _remove_tables(text: str) -> str:
    text = replace_pairs("\n" + text, _TABLE_MARKS, lambda _: "\n\n")
    text = replace_pairs(text, _HTML_TABLE_MARKS, lambda _: "\n\n")
    return _TABLE_ROW.sub("\n", text)


def _join_paragraphs(text: str) -> str:
    """Put each paragraph, heading and item of a list on one line, without its marks."""
    pieces = []
    for source_line in text.split("\n"):
        if not source_line or source_line.isspace():
            pieces.append("\n")
            continue
        line = _remove_emphasis(source_line).strip(_AROUND_A_LINE)
        if line.startswith("=") and line.endswith("="):
            pieces.append(f"\n{line.strip('=')}\n")
        elif line.startswith("----"):
            pieces.append(f"\n{line.lstrip('-')} ")
        elif source_line.lstrip(GAP).startswith(_ITEM_STARTS):
            item = line.lstrip(_LIST_MARKS)
            if line.startswith(";"):  # A term may have its definition on the same line.
                item = item.replace(" : ", "\n", 1)
            pieces.append(f"\n{item}\n")
        else:
            pieces.append(f"{line} ")
    return "".join(pieces)


def _remove_emphasis(line: str) -> str:
    """Remove the apostrophes that mark bold and italics, and keep those that belong to a word."""
    if "'" not in line:  # Looking for one character is far faster than for two.
        return line
    if "'''" not in line:
        return line.replace("''", "")
    lengths = [len(run) for run in _APOSTROPHES.findall(line)]
    italics = sum(length == 2 or length >= 5 for length in lengths)
    bold = sum(length >= 3 for length in lengths)
    if italics % 2 and bold % 2:  # As in l'''Iliade''.
        line = _ELISION_BEFORE_ITALICS.sub("&#39;", line, count=1)
    return _APOSTROPHES.sub(lambda run: "'" if len(run[0]) in (4, 6) else "", line)
