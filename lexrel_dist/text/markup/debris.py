"""The scraps of wikitext that wikiextractor leaves, and the holes that removed markup leaves."""

import re

from lexrel_dist.text.markup.wiki_links import replace_links
from lexrel_dist.text.markup.wiki_syntax import GAP, close_gaps, remove_switches
from lexrel_dist.text.markup.wiki_templates import replace_templates

_ATTRIBUTE = r"(?:(?:col|row)span|style|class|v?align|bgcolor|width|scope)\s?="
_ROW_WITH_ATTRIBUTES = re.compile(rf"\n ?(?:\{{\||\|-|[|!]) ?{_ATTRIBUTE}")
_STARTS_AS_DEBRIS = re.compile(
    rf"\s*+(?:\{{\||\||!(?=.*(?:[|=]|!!))|! ?\w|{_ATTRIBUTE}"
    r"|(?:File|Image|Category|Categor[ií]a|Ficheiro|Imagem|Archivo):\S"
    r"|#(?:if\w*|switch|expr):|\"(?:>| style=)|[a-z-]++:[^\s;]*+;\s*+$|em;"
    r"|Media related to .*at Wikimedia Commons\s*+$"
    r"|(?:thumb|miniatura\w*|\d+px)\|)"
)
_CELL_WITH_ATTRIBUTES = re.compile(rf"\|\s?{_ATTRIBUTE}|{_ATTRIBUTE}[^|]{{1,200}}\|")
_UPDATE_LINK = "[ [update]]"
# What is left of a pronunciation: a whole bracket, or the start of one.
_EMPTIED_BRACKET = re.compile(r"\((?<= \()(?:[ \xa0,;:\]]++(?:or +(?=[),;]))?)*+(\))?(?<!\()")


def has_table_debris(text: str) -> bool:
    """Tell whether text in any format, such as wikiextractor's JSON, has rows of a wiki's table."""
    return "=" in text and bool(_ROW_WITH_ATTRIBUTES.search(text))


def remove_debris(text: str) -> str:
    """Remove the table rows, templates, link brackets and magic words of extracted wikitext."""
    lines = []
    for line in replace_templates(text).split("\n"):
        if "[" in line:
            line = replace_links(line.replace(_UPDATE_LINK, ""))
        if not _is_debris(line):
            lines.append(line.replace("}}", "") if "}" in line else line)
    text = close_gaps(remove_switches("\n".join(lines)))
    return tidy_brackets(text)


def _is_debris(line: str) -> bool:
    if _STARTS_AS_DEBRIS.match(line):
        return True
    if "|" not in line:
        return False
    if _CELL_WITH_ATTRIBUTES.search(line):
        return True
    # Cells are short and seldom end a sentence, unlike prose about the norm ||x||.
    cells = line.split("||")
    most_words_in_a_cell = 2 if line.rstrip().endswith((".", ":")) else 8
    return len(cells) > 1 and len(line.split()) <= most_words_in_a_cell * len(cells)


def tidy_brackets(text: str) -> str:
    """Mend the brackets that held a pronunciation, as in "Bede ( ; born 672)" or "Alabama ()"."""
    text = _EMPTIED_BRACKET.sub(lambda bracket: GAP if bracket[1] else "(", text)
    return text.replace(" " + GAP, "") if GAP in text else text
