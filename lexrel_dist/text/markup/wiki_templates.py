"""The templates of wikitext, such as ``{{lang|fr|mouette}}``.

Most templates are no prose, and are removed. For those that are, ``conf/markup/templates.yaml``
gives a replacement: a text with fields such as ``${2}``, which the template's arguments fill.

>>> replace_templates("A {{lang|fr|mouette}} flies {{convert|5|km|mi}}.")
'A mouette flies 5 km.'
"""

import re
from functools import cache, partial

from lexrel_dist.text.markup.biographies import compose_biography
from lexrel_dist.text.markup.names import normalise_name, read_markup_file, read_names, split_names
from lexrel_dist.text.markup.wiki_links import replace_links
from lexrel_dist.text.markup.wiki_syntax import GAP, MAX_DEPTH, replace_pairs

# Only braces are matched, so a tag or a link that is left open inside a template does no harm.
_BRACES = re.compile(r"\{\{(?P<opens>)|\}\}(?!\}(?!\}))(?P<closes>)")
_TEMPLATE = re.compile(r"\{\{(?:(?P<inside>[^{}]*+)\}\}(?!\}(?!\})))?")
# A template that is never closed is taken to end with its last argument. \x7f is GAP.
_UNCLOSED = re.compile(
    r"""
    \{\{ [^\n|\x7f]{0,60}+            # Its name.
    (?: (?=\s*+\|) (?:                # Then, if a bar follows, any number of these:
        \s*+\| [^\n|\x7f]*+           # an argument, on the same line or a later one;
        | \x7f [^\n|]*+ (?=\s*+\|)    # what follows removed markup inside an argument;
        | \n[*\#<] .*+                # a line of a list, or one that starts with a tag.
    )*+ )
    """,
    re.VERBOSE,
)
_NAME = re.compile(r"\s*(?:(?:template|predefinição|plantilla|subst):)?([^|:]*)[|:]?", re.I)
_NAMED_ARGUMENT = re.compile(r"\s*+([\w -]{1,40})=(.*)", re.DOTALL)
_FIELD = re.compile(r"\$\{([^}]+)\}")


def replace_templates(wikitext: str, depth: int = 0) -> str:
    """Replace each template, parser function and variable by its prose, if it has any."""
    if "{" not in wikitext:
        return wikitext
    text = replace_pairs(wikitext, _BRACES, partial(_expand_template, depth), _TEMPLATE)
    text = _UNCLOSED.sub(GAP, text).replace("{{", "") if "{" in text else text
    return text.replace("}}", "") if "}" in text else text


def _expand_template(depth: int, template: str) -> str:
    """Return the prose of one template, given the text between its braces, or else ``GAP``."""
    name = _NAME.match(template)
    assert name is not None
    replacement = _find_replacement(normalise_name(name[1].replace(GAP, "")))
    if replacement is None or depth > MAX_DEPTH:
        return GAP
    # Once the inner templates and links are gone, each remaining bar separates two arguments.
    text = replace_links(replace_templates(template[name.end() :], depth + 1))
    arguments = _split_arguments(text)
    return _FIELD.sub(lambda field: _fill_field(field[1], arguments), replacement) or GAP


def _find_replacement(name: str) -> str | None:
    """Look a template up by its name, and then by its family, as ``lang-*`` is for ``lang-fr``."""
    replacements = _read_replacements()
    family = name.partition("-")[0] + "-*" if "-" in name else name
    return replacements.get(name, replacements.get(family))


@cache
def _read_replacements() -> dict[str, str]:
    groups = read_markup_file("templates")
    return {name: group["shows"] for group in groups for name in split_names(group["names"])}


def _split_arguments(text: str) -> dict[str, str]:
    """Return a template's arguments by name. Those without a name are numbered from 1."""
    arguments = {}
    position = 0
    for argument in text.split("|"):
        if named := _NAMED_ARGUMENT.match(argument):
            arguments[named[1].strip().lower()] = named[2].strip()
        else:
            position += 1
            arguments[str(position)] = argument.strip()
    return arguments


def _fill_field(field: str, arguments: dict[str, str]) -> str:
    """Return the text for one ``${...}`` of a replacement, as ``templates.yaml`` explains them."""
    numbered = [value for name, value in arguments.items() if name.isdigit() and value]
    if field == "joined":
        return "".join(numbered)
    if field == "spaced":
        return " ".join(numbered)
    if field == "items":
        return "\n\n".join(numbered)
    if field == "biography":
        return compose_biography(arguments)
    if field == "measure":
        return _format_measure(numbered)
    values = (arguments.get(name) for name in field.split("|"))
    return next(filter(None, values), "")


def _format_measure(arguments: list[str]) -> str:
    """Return "5 to 10 km" for ``5|to|10|km|mi``, and "6 ft 2 in" for ``6|ft|2|in|m``."""
    shown = arguments[:2]
    # Further numbers come in pairs with a unit or a word. The rest is the unit to convert to.
    for position in range(2, len(arguments) - 1, 2):
        is_range = arguments[position - 1] in read_names("wikitext", "range_words")
        if not (is_range or arguments[position][0].isdigit()):
            break
        shown += arguments[position : position + 2]
    return " ".join(word.removesuffix("(-)") for word in shown)
