"""The links of wikitext: a link leaves its label, and media and categories leave nothing."""

import re
from functools import partial

from lexrel_dist.text.markup.names import normalise_name, read_names
from lexrel_dist.text.markup.wiki_syntax import GAP, MAX_DEPTH, replace_pairs

# Of three closing brackets, the first ends an external link in a caption.
_BRACKETS = re.compile(r"\[\[(?!\[)(?P<opens>)|\]\](?!\](?!\]))(?P<closes>)")
_LINK = re.compile(r"\[\[(?!\[)(?:(?P<inside>[^\[\]]*+)\]\](?!\](?!\])))?")
_UNCLOSED = re.compile(r"\[\[(?:(?P<prefix>[^\[\]|:\n]{1,40}):)?(?:[^\[\]|\n]{1,100}\|)?")
_EXTERNAL = re.compile(r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ *+([^\[\]\n]*+)\]", re.I)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")


def replace_links(wikitext: str, depth: int = 0) -> str:
    """Replace each link by the words that it shows in the running text."""
    if "[" not in wikitext:
        return wikitext
    text = replace_pairs(wikitext, _BRACKETS, partial(_show_link, depth), _LINK)
    if "[[" in text:
        text = "\n".join(map(_remove_unclosed_links, text.split("\n")))
    return _EXTERNAL.sub(lambda link: link[1] or GAP, text).replace("]]", "")


def _show_link(depth: int, link: str) -> str:
    target, _, label = link.partition("|")
    target = target.strip()
    has_prefix = ":" in target
    if depth > MAX_DEPTH or (has_prefix and _is_media_or_category(target)):
        return GAP
    if "\n" in target:  # No title has a line feed, so these brackets only happen to pair up.
        return replace_links(link, depth + 1)
    if label.strip():
        return replace_links(label, depth + 1)
    if has_prefix:
        target = target.removeprefix(":")
        prefix, colon, title = target.partition(":")
        if colon and normalise_name(prefix) in read_names("wikitext", "sister_projects"):
            return title.rpartition(":")[2]
        if colon and _is_no_article(prefix):
            return GAP
    return target.replace("#", " ").replace("_", " ")


def _is_media_or_category(target: str) -> bool:
    prefix, colon, title = target.partition(":")
    if not (prefix and colon):  # After a leading colon, even a file's link is an ordinary one.
        return False
    if normalise_name(prefix) in read_names("wikitext", "media_and_categories"):
        return True
    # A dump does not list its namespaces' aliases, so a file may be known only by its extension.
    _, dot, extension = title.rpartition(".")
    return bool(dot) and extension.lower() in read_names("wikitext", "media_extensions")


def _is_no_article(prefix: str) -> bool:
    """Tell "de:Tiger" and "Help:Editing" from an article such as "Alien: Covenant"."""
    name = normalise_name(prefix)
    return bool(
        _LANGUAGE_CODE.fullmatch(prefix)
        or name in read_names("wikitext", "other_namespaces")
        or name in read_names("wikitext", "media_and_categories")
    )


def _remove_unclosed_links(line: str) -> str:
    """Remove the opening of an unclosed link or, if it is a medium's, the rest of its line."""
    for link in _UNCLOSED.finditer(line):
        if normalise_name(link["prefix"] or "") in read_names("wikitext", "media_and_categories"):
            line = line[: link.start()] + GAP
            break
    return _UNCLOSED.sub("", line)
