"""A parallel text as a table, with a column for each side."""

import re
from collections.abc import Iterator
from functools import partial

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows, split_header
from lexrel_dist.text.parallel import Codes

_SIDE_HEADINGS = (
    {"source", "src", "original", "fonte", "origem"},
    {"target", "tgt", "translation", "alvo", "destino", "traducao"},
)
_LANGUAGE_HEADINGS = {
    "en": {"english", "ingles", "enus", "engb"},
    "es": {"spanish", "espanhol", "espanol"},
    "pt": {"portuguese", "portugues", "ptbr", "ptpt"},
}


def read_two_columns(file: Location, codes: Codes, encoding: str) -> Iterator[tuple[str, str]]:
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
