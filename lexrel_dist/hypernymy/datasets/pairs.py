"""Reading a user's list of pairs."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.blocks import RowBlock, SpooledBlocks
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.columns import code_column
from lexrel_dist.files.delimited import Row
from lexrel_dist.files.header_search import ROWS_SAMPLED, find_header, is_repeat, report_repeats
from lexrel_dist.files.headers import Header, advise
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import check_row_count, read_blocks
from lexrel_dist.hypernymy.datasets.pair_layout import LABELS, PAIRS, TERMS

log = logging.getLogger(__name__)

_USUAL_ROLES = (*TERMS, "label", "relation")
_OUTPUT_COLUMNS = ("score", "probability", "reason")
# A column with more distinct values than this holds no labels.
_MOST_SPELLINGS = 200


class PairFile:
    """A checked file of pairs, which yields its rows in tables of limited size.

    Each table has ``hyponym``, ``hypernym``, then the other columns, all as text. The file is
    read once, and its rows wait on disk, so its size is not bound by memory.
    """

    def __init__(
        self, source: Location, encoding: str = "utf-8", columns: Columns = NOT_GIVEN
    ) -> None:
        self._source = source
        self._blocks = SpooledBlocks()
        top, blocks = _peek(read_blocks(source, encoding))
        self._header = find_header(source, top, PAIRS, columns)
        if not (self._header.row or self._header.roles or self._header.is_chosen):
            self._header = _skip_numbering(self._header, top)
        self._headings = self._header.row.cells if self._header.row else []
        self._repeats = 0
        # The distinct values of each filled column in lower case, or some of them if it has many.
        self._values: dict[int, set[str]] = {}
        for block in blocks:
            self._add(block.filter(block.lines >= self._header.first_line))
        report_repeats(source, self._repeats)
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
        if self._header.may_repeat:
            block = self._drop_repeats(block)
        is_short = block.widths < 2
        if is_short.any():
            raise _one_column_error(self._source, block.lines[is_short][0])
        for index in block.filled_columns():
            if self._headings and index >= len(self._headings):
                self._refuse_extra_cells(block, block.column(index), len(self._headings))
            values = self._values.setdefault(index, set())
            if len(values) < _MOST_SPELLINGS:
                some = block.column(index).unique()[: 2 * _MOST_SPELLINGS]
                values.update(value.lower() for value in some.to_pylist() if value)
        self._blocks.append(block)
        check_row_count(self._source, self._blocks.row_count)

    def _drop_repeats(self, block: RowBlock) -> RowBlock:
        """Leave out the repeats of the header, which files joined end to end have."""
        is_dropped = block.rows_made_of(self._headings)
        suspects = block.filter(is_dropped).rows()
        is_dropped[is_dropped.copy()] = [is_repeat(self._source, self._header, r) for r in suspects]
        self._repeats += int(is_dropped.sum())
        return block.filter(~is_dropped)

    def _refuse_extra_cells(self, block: RowBlock, column: pa.Array, width: int) -> NoReturn:
        row = pc.index(pc.equal(column, ""), False).as_py()  # The first cell that is not empty.
        raise LexrelError(
            f"{self._source}, line {block.lines[row]}: {block.widths[row]} columns, but the "
            f"header has {width}. Name every column, and put quotes around a cell that holds "
            "the separator."
        )

    def _name_columns(self) -> dict[str, int]:
        """Return the index of each column by its name in the output, with the terms first."""
        # A margin of empty columns carries nothing; an empty column that has a name is kept.
        named = {index for index, heading in enumerate(self._headings) if heading}
        kept = sorted({*self._values, *named, *self._header.roles.values()})
        if len(kept) < 2:
            raise _one_column_error(self._source, self.line_numbers()[0])
        roles = self._header.roles
        if not roles:
            # Under a header, a further column keeps its heading.
            roles = dict(zip(TERMS if self._headings else _USUAL_ROLES, kept, strict=False))
            hypernyms = self._values.get(kept[1], set())
            if not self._header.is_chosen and hypernyms <= {"true", "false", "1", "0"}:
                raise LexrelError(
                    f"{self._source}: the hypernym column holds labels. {self._advise_naming()}"
                )
        header = Row(0, self._headings)
        return name_columns({index: header.cell(index) for index in kept}, roles)

    def _advise_naming(self) -> str:
        example = advise(self._source, "hyponym=1,hypernym=2")
        return f"Name the columns hyponym and hypernym in a header, or as in {example}."

    def _check_labels(self) -> None:
        """Refuse an unknown label, or give a hint if labels seem to be in another column."""
        if "label" not in self._columns:
            for name, index in self._columns.items():
                meanings = {LABELS.get(value) for value in self._values.get(index, ())}
                if meanings == {True, False}:
                    hint = "If the column '%s' holds labels, add label=%d to columns= to get AP."
                    log.info(hint, name, index + 1)
            return
        if self._values.get(self._columns["label"], set()) <= LABELS.keys():
            return
        advice = f" If column 3 holds no labels: {self._advise_naming()}"
        for block in self._blocks:
            labels = block.column(self._columns["label"]).to_pylist()
            for line, label in zip(block.lines, labels, strict=True):
                if label.lower() not in LABELS:
                    raise LexrelError(
                        f"{self._source}, line {line}: unknown label '{label}'. Use True or False "
                        "(1 or 0, yes or no, sim or não), or leave it empty."
                        + ("" if self._header.roles else advice)
                    )


def read_pairs(source: Location, encoding: str = "utf-8", columns: Columns = NOT_GIVEN) -> pa.Table:
    """Read a whole file of pairs into one table."""
    return pa.concat_tables(PairFile(source, encoding, columns))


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
    meanings = [LABELS[label.lower()] for label in spellings.dictionary.to_pylist()]
    return pa.array(meanings, pa.bool_()).take(spellings.indices)


def name_columns(headings: Mapping[int, str], roles: Mapping[str, int]) -> dict[str, int]:
    """Give each column its name in the output, where it must not clash with one of ours."""
    role_of = {index: role for role, index in roles.items()}
    taken = {*roles, *_OUTPUT_COLUMNS}
    columns = {role: roles[role] for role in TERMS}
    for position, (index, heading) in enumerate(headings.items(), 1):
        name = role_of.get(index) or heading or f"column{position}"
        if index not in role_of and name in taken:
            name = f"input_{name}"
            while name in taken:
                name = f"{name}_{position}"
        taken.add(name)
        columns[name] = index
    return columns


def _skip_numbering(header: Header, top: Sequence[Row]) -> Header:
    """Find the terms in rows of number, hyponym and hypernym, as SemEval's taxonomies have."""
    rows = [row for row in top if row.line >= header.first_line]
    is_numbered = all(len(row.cells) == 3 and row.cells[0].isdecimal() for row in rows)
    if is_numbered and any(row.cell(2).lower() not in LABELS for row in rows):
        return replace(header, roles={"hyponym": 1, "hypernym": 2})
    return header


def _peek(blocks: Iterator[RowBlock]) -> tuple[list[Row], Iterator[RowBlock]]:
    """Return a table's first rows, and all its blocks."""
    top: list[Row] = []
    seen = []
    for block in blocks:
        seen.append(block)
        top += block.head(ROWS_SAMPLED - len(top)).rows()
        if len(top) == ROWS_SAMPLED:
            break
    return top, chain(seen, blocks)


def _one_column_error(source: Location, line: int) -> LexrelError:
    return LexrelError(
        f"{source}, line {line}: only one column. A row needs a hyponym and a hypernym, separated "
        "by a tab, a comma or a semicolon. A title needs a header or an empty line below it."
    )
