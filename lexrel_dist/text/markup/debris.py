"""The scraps of wikitext that wikiextractor leaves, and the holes that removed markup leaves."""

import re

from lexrel_dist.text.markup.wiki_links import replace_links
from lexrel_dist.text.markup.wiki_syntax import close_gaps, remove_switches
from lexrel_dist.text.markup.wiki_templates import replace_templates

_ATTRIBUTE = r"(?:(?:col|row)span|style|class|v?align|bgcolor|width|scope)\s?="
_ROW_WITH_ATTRIBUTES = re.compile(rf"\n ?(?:\{{\||\|-|[|!]) ?{_ATTRIBUTE}")
_STARTS_AS_DEBRIS = re.compile(
    rf"\s*+(?:\{{\||\||!(?=.*(?:[|=]|!!))|! ?\w|{_ATTRIBUTE}"
    r"|(?:File|Image|Category|Categor[ií]a|Ficheiro|Imagem|Archivo):\S"
    r"|(?:thumb|miniatura\w*|\d+px)\|)"
)
_CELL_WITH_ATTRIBUTES = re.compile(rf"\|\s?{_ATTRIBUTE}|{_ATTRIBUTE}[^|]{{1,200}}\|")
_UPDATE_LINK = "[ [update]]"
_EMPTY_BRACKETS = re.compile(r" \([\s,;:]*+\)")
_LEADING_PUNCTUATION = re.compile(r"\( *+[,;][ ,;]*+")


def has_table_debris(text: str) -> bool:
    """Tell whether text in any format, such as wikiextractor's JSON, has rows of a wiki's table."""
    return "=" in text and bool(_ROW_WITH_ATTRIBUTES.search(text))


def remove_debris(text: str) -> str:
    """Remove the table rows, templates, link brackets and magic words of extracted wikitext."""
    text = text.replace(_UPDATE_LINK, "")
    text = replace_links(replace_templates(text))
    lines = [line for line in text.split("\n") if not _is_debris(line)]
    text = close_gaps(remove_switches("\n".join(lines)))
    return tidy_brackets(text)


def _is_debris(line: str) -> bool:
    if _STARTS_AS_DEBRIS.match(line):
        return True
    if "|" not in line:
        return False
    if _CELL_WITH_ATTRIBUTES.search(line):
        return True
    # Cells are short and end no sentence, unlike prose about the norm ||x||.
    cells = line.split("||")
    is_sentence = line.rstrip().endswith((".", ":")) and len(line.split()) > 2 * len(cells)
    return len(cells) > 1 and not is_sentence


def tidy_brackets(text: str) -> str:
    """Mend the brackets that held a pronunciation, as in "Bede ( ; born 672)" or "Alabama ()"."""
    text = _EMPTY_BRACKETS.sub("", text)
    return _LEADING_PUNCTUATION.sub("(", text)
