"""Reading a user's list of pairs."""

import logging
from collections.abc import Iterator
from itertools import chain, dropwhile

import pyarrow as pa

from lexrel_dist.datasets.headings import find_roles, names_a_role
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.delimited import Row
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import read_rows, split_header

log = logging.getLogger(__name__)

_UNNAMED_COLUMNS = ("hyponym", "hypernym", "label", "relation")
_OUTPUT_COLUMNS = ("score", "probability", "reason")
_LINES_BEFORE_HEADER = 20
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "positive", "sim", "s", "verdadeiro", "positivo")
_FALSE = ("false", "0", "0.0", "-1", "no", "n", "f", "negative", "não", "nao", "falso", "negativo")
_LABELS = {"": None} | dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_NAME_THE_COLUMNS = "Start the file with a header that names the columns hyponym and hypernym."


def read_pairs(source: Location, encoding: str = "utf-8") -> pa.Table:
    """``hyponym``, ``hypernym``, then the other columns, all as text, one row per row."""
    header, rows = _split_header(source, read_rows(source, encoding))
    lines, columns = _columns(source, rows, header)
    headings = header.cells if header else []
    # A margin of empty columns carries nothing; an empty column that has a name is kept.
    kept = [i for i, cells in enumerate(columns) if any(cells) or any(headings[i : i + 1])]
    if len(kept) < 2:
        raise _one_column(source, lines[0])
    names = _names([headings[i] for i in kept]) if header else _default_names(len(kept))
    table = dict(zip(names, (columns[i] for i in kept), strict=True))
    if not header and {term.lower() for term in table["hypernym"]} <= {"true", "false", "1", "0"}:
        raise LexrelError(f"{source}: the hypernym column holds labels. {_NAME_THE_COLUMNS}")
    for line, label in zip(lines, table.get("label", ()), strict=False):
        if label.lower() not in _LABELS:
            advice = "" if header else f" If column 3 holds no labels: {_NAME_THE_COLUMNS}"
            raise LexrelError(
                f"{source}, line {line}: unknown label '{label}'. Use True or False (1 or 0, yes "
                f"or no, sim or não), or leave it empty.{advice}"
            )
    if not header:
        first = table["hyponym"][0], table["hypernym"][0]
        log.info("%s has no header that we know. Its first pair is %s → %s.", source.name, *first)
    for name in () if "label" in table else table:
        if {_LABELS.get(cell.lower()) for cell in set(table[name]) - {""}} == {True, False}:
            log.info("If the column '%s' holds labels, name it 'label' to get a report.", name)
    return pa.table({name: table.pop(name) for name in ("hyponym", "hypernym")} | table)


def parse_labels(column: pa.ChunkedArray) -> pa.Array:
    """True, false, or null for a row that has no label."""
    spellings = column.combine_chunks().dictionary_encode()
    meanings = [_LABELS[label.lower()] for label in spellings.dictionary.to_pylist()]
    return pa.array(meanings, pa.bool_()).take(spellings.indices)


def _split_header(source: Location, rows: Iterator[Row]) -> tuple[Row | None, Iterator[Row]]:
    header, rows = split_header(dropwhile(_is_comment, rows), find_roles, _LINES_BEFORE_HEADER)
    if header:
        if data_above := [row for row in header.above if _could_be_data(row, header.columns)]:
            raise LexrelError(
                f"{source}, line {header.row.line} looks like a header, but line "
                f"{data_above[0].line} above it looks like a pair. Put the header first."
            )
        # Files joined end to end repeat their header.
        headings = [cell.lower() for cell in header.row.cells]
        return header.row, (row for row in rows if list(map(str.lower, row.cells)) != headings)
    first = next(rows, None)
    # As pandas names columns.
    if not first or first.cells == [str(number) for number in range(len(first.cells))]:
        return None, rows
    if first.line == 0 or _is_unclear_header(first.cells):  # Parquet's names are on line 0.
        raise LexrelError(
            f"{source}: cannot tell the hyponym from the hypernym in the header "
            f"({', '.join(first.cells)}). Name the columns hyponym and hypernym."
        )
    return None, chain([first], rows)


def _is_unclear_header(cells: list[str]) -> bool:
    has_label = "".join(cells[2:3]).lower() in (*_TRUE, *_FALSE)
    return len(list(filter(None, cells))) > 1 and names_a_role(cells) and not has_label


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and not find_roles(row.cells)


def _could_be_data(row: Row, roles: dict[str, int]) -> bool:
    """Whether a row above the header is a pair rather than a title or a note."""
    cells = {name: row.cell(i) for name, i in roles.items()}
    is_note = cells["hyponym"].endswith(":") or row.cells[0].startswith("#")
    has_terms = bool(cells["hyponym"] and cells["hypernym"])
    return has_terms and not is_note and cells.get("label", "").lower() in _LABELS


def _columns(
    source: Location, rows: Iterator[Row], header: Row | None
) -> tuple[list[int], list[list[str]]]:
    lines: list[int] = []
    columns: list[list[str]] = [[] for _ in header.cells] if header else []
    for line, cells in rows:
        if len(cells) < 2:
            raise _one_column(source, line)
        if header and any(cells[len(columns) :]):
            raise LexrelError(
                f"{source}, line {line}: {len(cells)} columns, but the header has {len(columns)}. "
                "Name every column, and put quotes around a cell that holds the separator."
            )
        if not header:
            columns.extend([""] * len(lines) for _ in cells[len(columns) :])
        for column, cell in zip(columns, cells + [""] * (len(columns) - len(cells)), strict=False):
            column.append(cell)
        lines.append(line)
    if not lines:
        raise LexrelError(f"{source} has no pairs. Put a hyponym and a hypernym on each line.")
    return lines, columns


def _names(headings: list[str]) -> list[str]:
    known = {index: name for name, index in find_roles(headings).items()}
    names: list[str] = []
    for index, heading in enumerate(headings):
        name = known.get(index) or heading or f"column{index + 1}"
        while index not in known and name in (*names, *known.values(), *_OUTPUT_COLUMNS):
            name = f"input_{name}"
        names.append(name)
    return names


def _default_names(count: int) -> list[str]:
    numbered = (f"column{index + 1}" for index in range(len(_UNNAMED_COLUMNS), count))
    return [*_UNNAMED_COLUMNS[:count], *numbered]


def _one_column(source: Location, line: int) -> LexrelError:
    return LexrelError(
        f"{source}, line {line}: only one column. A row needs a hyponym and a hypernym, separated "
        "by a tab, a comma or a semicolon. A title needs a header or an empty line below it."
    )
