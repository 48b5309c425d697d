"""Reading a user's list of pairs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.blocks import RowBlock, SpooledBlocks, blocks_of
from lexrel_dist.files.columns import code_column
from lexrel_dist.files.delimited import Row
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import check_row_count, read_raw_rows, split_header, tidy_rows
from lexrel_dist.hypernymy.datasets.headings import find_roles, names_a_role

log = logging.getLogger(__name__)

TERMS = ("hyponym", "hypernym")

_UNNAMED_COLUMNS = (*TERMS, "label", "relation")
_OUTPUT_COLUMNS = ("score", "probability", "reason")
_LINES_BEFORE_HEADER = 20
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "positive", "sim", "s", "verdadeiro", "positivo")
_FALSE = ("false", "0", "0.0", "-1", "no", "n", "f", "negative", "não", "nao", "falso", "negativo")
_LABELS = {"": None} | dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_NAME_THE_COLUMNS = "Start the file with a header that names the columns hyponym and hypernym."
# A column with more distinct values than this holds no labels.
_MOST_SPELLINGS = 200


class PairFile:
    """A checked file of pairs, which yields its rows in tables of limited size.

    Each table has ``hyponym``, ``hypernym``, then the other columns, all as text. The file is
    read once, and its rows wait on disk, so its size is not bound by memory.
    """

    def __init__(self, source: Location, encoding: str = "utf-8") -> None:
        self._source = source
        self._blocks = SpooledBlocks()
        raw_rows = read_raw_rows(source, encoding)
        from_first_content = dropwhile(_is_comment, tidy_rows(raw_rows))
        top = list(islice(from_first_content, _LINES_BEFORE_HEADER))
        self._header, top_rows = _split_header(source, top)
        # The distinct values of each column in lower case, or just some of them if it has many.
        self._values: list[set[str]] = [set() for _ in self._header.cells] if self._header else []
        for block in blocks_of(chain(top_rows, raw_rows)):
            self._add(block)
        if not self._blocks.row_count:
            raise LexrelError(f"{source} has no pairs. Put a hyponym and a hypernym on each line.")
        self._columns = self._name_columns()
        self._check_labels()

    def __iter__(self) -> Iterator[pa.Table]:
        return map(self._make_table, self._blocks)

    def line_numbers(self) -> np.ndarray:
        """Return the line on which each row starts."""
        return np.concatenate([block.lines for block in self._blocks])

    def _make_table(self, block: RowBlock) -> pa.Table:
        return pa.table({name: block.column(index) for name, index in self._columns.items()})

    def _add(self, block: RowBlock) -> None:
        """Check a block of rows, note the values in its columns, and store it."""
        if self._header:
            # Files joined end to end repeat their header.
            block = block.filter(~block.rows_equal_to(self._header.cells))
        is_short = block.widths < 2
        if is_short.any():
            raise _one_column_error(self._source, block.lines[is_short][0])
        for index in range(block.widths.max(initial=0)):
            column = block.column(index)
            if self._header and index >= len(self._header.cells):
                self._refuse_extra_cells(block, column, len(self._header.cells))
                continue
            if index == len(self._values):
                self._values.append(set())
            if len(self._values[index]) < _MOST_SPELLINGS:
                some = column.unique()[: 2 * _MOST_SPELLINGS]
                self._values[index].update(value.lower() for value in some.to_pylist() if value)
        self._blocks.append(block)
        check_row_count(self._source, self._blocks.row_count)

    def _refuse_extra_cells(self, block: RowBlock, column: pa.Array, width: int) -> None:
        row = pc.index(pc.equal(column, ""), False).as_py()  # The first cell that is not empty.
        if row >= 0:
            raise LexrelError(
                f"{self._source}, line {block.lines[row]}: {block.widths[row]} columns, but the "
                f"header has {width}. Name every column, and put quotes around a cell that holds "
                "the separator."
            )

    def _name_columns(self) -> dict[str, int]:
        """Return the index of each column by its name in the output, with the terms first."""
        headings = self._header.cells if self._header else []
        first_block = next(block for block in self._blocks if len(block.lines))
        # A margin of empty columns carries nothing; an empty column that has a name is kept.
        kept = [i for i, values in enumerate(self._values) if values or any(headings[i : i + 1])]
        if len(kept) < 2:
            raise _one_column_error(self._source, first_block.lines[0])
        if self._header:
            return name_columns([headings[index] for index in kept], kept)
        if self._values[kept[1]] <= {"true", "false", "1", "0"}:
            raise LexrelError(
                f"{self._source}: the hypernym column holds labels. {_NAME_THE_COLUMNS}"
            )
        first_pair = [first_block.column(index)[0].as_py() for index in kept[:2]]
        log.info(
            "%s has no header that we know. Its first pair is %s → %s.",
            self._source.name,
            *first_pair,
        )
        return dict(zip(_default_names(len(kept)), kept, strict=True))

    def _check_labels(self) -> None:
        """Refuse an unknown label, or give a hint if labels seem to be in another column."""
        if "label" not in self._columns:
            for name, index in self._columns.items():
                meanings = {_LABELS.get(value) for value in self._values[index]}
                if meanings == {True, False}:
                    log.info("If the column '%s' holds labels, name it 'label' to get AP.", name)
            return
        if self._values[self._columns["label"]] <= _LABELS.keys():
            return
        advice = "" if self._header else f" If column 3 holds no labels: {_NAME_THE_COLUMNS}"
        for block in self._blocks:
            labels = block.column(self._columns["label"]).to_pylist()
            for line, label in zip(block.lines, labels, strict=True):
                if label.lower() not in _LABELS:
                    raise LexrelError(
                        f"{self._source}, line {line}: unknown label '{label}'. Use True or False "
                        f"(1 or 0, yes or no, sim or não), or leave it empty.{advice}"
                    )


def read_pairs(source: Location, encoding: str = "utf-8") -> pa.Table:
    """Read a whole file of pairs into one table."""
    return pa.concat_tables(PairFile(source, encoding))


def code_pairs(tables: Iterable[pa.Table]) -> pa.Table:
    """Return just the terms and any labels, dictionary-encoded, which takes 12 bytes a row."""
    chunks: dict[str, list[pa.Array]] = {}
    for table in tables:
        for name in (*TERMS, "label"):
            if name in table.column_names:
                chunks.setdefault(name, []).append(code_column(table[name]))
    columns = {}
    for name in list(chunks):
        # Popping frees each column's chunks before the next column is joined.
        columns[name] = code_column(pa.chunked_array(chunks.pop(name)))
    return pa.table(columns)


def parse_labels(column: pa.ChunkedArray) -> pa.Array:
    """Return true, false, or null for a row that has no label."""
    spellings = code_column(column)
    meanings = [_LABELS[label.lower()] for label in spellings.dictionary.to_pylist()]
    return pa.array(meanings, pa.bool_()).take(spellings.indices)


def name_columns(headings: Sequence[str], indices: Sequence[int]) -> dict[str, int]:
    """Give each column its name in the output, where it must not clash with one of ours."""
    known = {index: name for name, index in find_roles(headings).items()}
    names: list[str] = []
    for index, heading in enumerate(headings):
        name = known.get(index) or heading or f"column{index + 1}"
        while index not in known and name in (*names, *known.values(), *_OUTPUT_COLUMNS):
            name = f"input_{name}"
        names.append(name)
    columns = dict(zip(names, indices, strict=True))
    term_columns = {name: columns.pop(name) for name in TERMS}
    return term_columns | columns


def unclear_header(where: object, headings: Sequence[str]) -> LexrelError:
    """Return the error for a header that does not say which term is which."""
    return LexrelError(
        f"{where}: cannot tell the hyponym from the hypernym in the header "
        f"({', '.join(headings)}). Name the columns hyponym and hypernym."
    )


def _split_header(source: Location, top: list[Row]) -> tuple[Row | None, Iterator[Row]]:
    """Find the header among the first rows, and return it with those of them that are data."""
    header, rows = split_header(top, find_roles, len(top))
    if header:
        data_above = [row for row in header.above if _could_be_data(row, header.columns)]
        if data_above:
            raise LexrelError(
                f"{source}, line {header.row.line} looks like a header, but line "
                f"{data_above[0].line} above it looks like a pair. Put the header first."
            )
        return header.row, rows
    first = next(rows, None)
    # A first row of 0, 1, 2... is the header that pandas writes for unnamed columns.
    if not first or first.cells == [str(number) for number in range(len(first.cells))]:
        return None, rows
    if first.line == 0 or _is_unclear_header(first.cells):  # Parquet's names are on line 0.
        raise unclear_header(source, first.cells)
    return None, chain([first], rows)


def _is_unclear_header(cells: list[str]) -> bool:
    """Tell whether a row looks like a header, although its two terms were not recognised."""
    has_label = len(cells) > 2 and cells[2].lower() in (*_TRUE, *_FALSE)
    filled_cells = [cell for cell in cells if cell]
    return len(filled_cells) > 1 and names_a_role(cells) and not has_label


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and not find_roles(row.cells)


def _could_be_data(row: Row, roles: dict[str, int]) -> bool:
    """Tell whether a row above the header is a pair rather than a title or a note."""
    cells = {name: row.cell(i) for name, i in roles.items()}
    is_note = cells["hyponym"].endswith(":") or row.cells[0].startswith("#")
    has_terms = bool(cells["hyponym"] and cells["hypernym"])
    return has_terms and not is_note and cells.get("label", "").lower() in _LABELS


def _default_names(count: int) -> list[str]:
    numbered = (f"column{index + 1}" for index in range(len(_UNNAMED_COLUMNS), count))
    return [*_UNNAMED_COLUMNS[:count], *numbered]


def _one_column_error(source: Location, line: int) -> LexrelError:
    return LexrelError(
        f"{source}, line {line}: only one column. A row needs a hyponym and a hypernym, separated "
        "by a tab, a comma or a semicolon. A title needs a header or an empty line below it."
    )
