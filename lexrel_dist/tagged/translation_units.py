"""Files that hold both sides of a parallel text: TMX, and tables of two columns."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from xml.etree.ElementTree import Element

from lexrel_dist.corpus.splits import Reading, Split
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location, chunks_of
from lexrel_dist.files.tables import fold, read_rows
from lexrel_dist.files.xml import local_name, records

# The codes of the source language and the target language.
Codes = tuple[str, str]

# These hold the formatting codes of the translated document, not its text.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
_SIDE_HEADINGS = ({"source", "src", "fonte", "origem"}, {"target", "tgt", "alvo", "destino"})
_LANGUAGE_HEADINGS = {
    "en": {"english", "ingles", "enus", "engb"},
    "pt": {"portuguese", "portugues", "ptbr", "ptpt"},
}
_LINES_BEFORE_HEADER = 5


def holds_both_sides(file: Location) -> bool:
    return bool(re.search(r"\.(tmx|xml|[ct]sv|xlsx|parquet)\b", file.name.lower()))


def read_units(file: Location, codes: Codes, encoding: str) -> Iterator[tuple[str, str]]:
    is_xml = re.search(r"\.(tmx|xml)\b", file.name.lower())
    return _read_tmx(file, codes) if is_xml else _read_two_columns(file, codes, encoding)


def _read_tmx(file: Location, codes: Codes) -> Iterator[tuple[str, str]]:
    """A unit that lacks a language keeps its number, with an empty side."""
    found: set[str] = set()
    with Split(file, Reading()).open() as stream:
        for unit in records(str(file), chunks_of(stream), "tu"):
            segments = {
                _language(variant): _text(variant.find("{*}seg"))
                for variant in reversed(unit.findall("{*}tuv"))
            }
            found.update(segments)
            yield segments.get(codes[0], ""), segments.get(codes[1], "")
    if missing := [code for code in codes if code not in found]:
        raise LexrelError(
            f"{file} has no text in '{missing[0]}' (found: {', '.join(sorted(found)) or 'none'}). "
            "Check language= and target_language=."
        )


def _read_two_columns(file: Location, codes: Codes, encoding: str) -> Iterator[tuple[str, str]]:
    """The columns that a header names, by side or by language, or else the only two."""
    rows = read_rows(file, encoding)
    top = list(islice(rows, _LINES_BEFORE_HEADER))
    for index, row in enumerate(top):
        if columns := _named_columns(row.cells, codes):
            for line, cells in chain(top[index + 1 :], rows):
                if any(cells[len(row.cells) :]):
                    raise _not_two_columns(file, line, codes)
                source, target = ("".join(cells[at : at + 1]) for at in columns)
                yield source, target
            return
    has_title = len(top) > 1 and not any(top[0].cells[1:]) and top[1].line > top[0].line + 1
    for line, cells in chain(top[has_title:], rows):
        if len(cells) < 2 or any(cells[2:]):
            raise _not_two_columns(file, line, codes)
        yield cells[0], cells[1]


def _language(variant: Element) -> str:
    given = next((value for key, value in variant.items() if local_name(key) == "lang"), "")
    return re.split("[-_]", given.lower())[0]


def _text(element: Element | None) -> str:
    if element is None or local_name(element.tag) in _NATIVE_CODES:
        return ""
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _named_columns(cells: list[str], codes: Codes) -> list[int]:
    by_language = [{code, *_LANGUAGE_HEADINGS.get(code, ())} for code in codes]
    for headings in (by_language, _SIDE_HEADINGS):
        columns = [i for names in headings for i, cell in enumerate(cells) if fold(cell) in names]
        if len(set(columns)) == 2:
            return columns
    return []


def _not_two_columns(file: Location, line: int, codes: Codes) -> LexrelError:
    return LexrelError(
        f"{file}, line {line}: cannot tell the sentence from its translation. Give two columns, "
        f"or a header that names them {codes[0]} and {codes[1]}; or pass the other side as target=."
    )
