"""Files that hold both sides of a parallel text: TMX, and tables of two columns."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location, chunks_of
from lexrel_dist.files.tables import fold, is_csv, read_rows, split_header
from lexrel_dist.files.xml import local_name, records
from lexrel_dist.text.splits import Reading, Split

# The codes of the source language and the target language.
Codes = tuple[str, str]

# These hold the formatting codes of the translated document, not its text.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
_SIDE_HEADINGS = (
    {"source", "src", "original", "fonte", "origem"},
    {"target", "tgt", "translation", "alvo", "destino", "traducao"},
)
_LANGUAGE_HEADINGS = {
    "en": {"english", "ingles", "enus", "engb"},
    "es": {"spanish", "espanhol", "espanol"},
    "pt": {"portuguese", "portugues", "ptbr", "ptpt"},
}


def holds_both_sides(file: Location) -> bool:
    """Tell from a file's name whether it can hold both languages of a parallel text."""
    return bool(re.search(r"\.(tmx|xml|[ct]sv|xlsx|parquet)\b", file.name.lower()))


def read_units(file: Location, codes: Codes, encoding: str) -> Iterator[tuple[str, str]]:
    """Yield each sentence with its translation, from a TMX file or a table."""
    is_xml = re.search(r"\.(tmx|xml)\b", file.name.lower())
    return _read_tmx(file, codes) if is_xml else _read_two_columns(file, codes, encoding)


def _read_tmx(file: Location, codes: Codes) -> Iterator[tuple[str, str]]:
    """Yield the two sides of each unit. A missing side is empty, so that numbers do not shift."""
    found: set[str] = set()
    with Split(file, Reading()).open() as stream:
        for unit in records(str(file), chunks_of(stream), "tu"):
            segments = {
                _language_code(variant): _segment_text(variant.find("{*}seg"))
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
    """Yield the columns that a header names, by side or by language, or else the only two."""
    # A stray carriage return ends no line. In CSV it would stand between quotes.
    rows = read_rows(file, encoding, newline=None if is_csv(file) else "\n")
    header, rows = split_header(rows, partial(_named_columns, codes))
    if header and len(header.columns) != 2:
        raise _not_two_columns(file, header.row.line, codes)
    columns = header.columns if header else [0, 1]
    width = len(header.row.cells) if header else 2
    for row in rows:
        if any(row.cells[width:]) or (not header and len(row.cells) < 2):
            raise _not_two_columns(file, row.line, codes)
        yield row.cell(columns[0]), row.cell(columns[1])


def _language_code(variant: Element) -> str:
    given = next((value for key, value in variant.items() if local_name(key) == "lang"), "")
    return re.split("[-_]", given.lower())[0]


def _segment_text(element: Element | None) -> str:
    if element is None or local_name(element.tag) in _NATIVE_CODES:
        return ""
    children = (_segment_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(children)


def _named_columns(codes: Codes, cells: list[str]) -> list[int]:
    """Return the source and target columns that a header names, or none if it is no header.

    If there are just two columns, one language's name is enough. A side that is named twice gives
    more than two columns, which the caller refuses.
    """
    headings = [fold(re.sub(r"\(.*\)", "", cell)) for cell in cells]
    filled = [i for i, cell in enumerate(cells) if cell]

    def columns_named(names: set[str]) -> list[int]:
        return [i for i, heading in enumerate(headings) if heading in names]

    by_language = [columns_named({code, *_LANGUAGE_HEADINGS.get(code, ())}) for code in codes]
    by_side = [columns_named(names) for names in _SIDE_HEADINGS]
    for sources, targets in (by_language, by_side):
        if sources and targets:
            return sources + targets
    sources, targets = by_language
    others = [i for i in filled if i not in sources + targets]
    # "Portuguese" beside a sentence is a sentence too.
    if len(filled) == 2 and len(others) == 1 and len(cells[others[0]].split()) <= 2:
        return (sources or others) + (targets or others)
    return []


def _not_two_columns(file: Location, line: int, codes: Codes) -> LexrelError:
    return LexrelError(
        f"{file}, line {line}: cannot tell the sentence from its translation. Give two columns, "
        f"or a header that names them {codes[0]} and {codes[1]}; or pass the other side as target=."
    )
