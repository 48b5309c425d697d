"""The rows of a long table as Arrow blocks, which can wait on disk until they are needed again."""

import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.delimited import Row, TsvSplitter
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import tidy

_CELLS_PER_BLOCK = 300_000
_CHARACTERS_PER_BLOCK = 2**24
# Letters of Latin-1 and ASCII signs, with single spaces between them: tidy as they are.
_IS_TIDY = r"^([!-~À-ÿ]+( [!-~À-ÿ]+)*)?$"
# But ASCII may spell another character, as in "&apos;" and "_x000D_".
_MAY_HAVE_ESCAPE = r"&|_x[0-9A-Fa-f]{4}_"
# A line of TSV without a quote or a guarded formula is just its cells between tabs.
_MAY_HAVE_QUOTING = r"""["]|'[=+@-]"""
_LINES_AT_ONCE = 128


@dataclass(frozen=True)
class RowBlock:
    """Rows that may differ in width: the line on which each starts, and its list of cells."""

    lines: NDArray[np.int64]
    cells: pa.ListArray

    @cached_property
    def widths(self) -> NDArray[np.int32]:
        return self.cells.value_lengths().to_numpy()

    def column(self, index: int) -> pa.Array:
        """Return each row's cell at ``index``, which is empty past the end of a row."""
        positions = self.cells.offsets.to_numpy()[:-1] + index
        return self.cells.values.take(pa.array(positions, mask=self.widths <= index)).fill_null("")

    def rows(self) -> Iterator[Row]:
        """Yield the rows as Python objects, which is slow for many."""
        return map(Row, self.lines.tolist(), self.cells.to_pylist())

    def head(self, count: int) -> "RowBlock":
        """Return the first rows."""
        return RowBlock(self.lines[:count], self.cells[:count])

    def sum_by_row(self, numbers: NDArray[np.integer | np.bool_]) -> NDArray[np.int64]:
        """Add up, for each row, the numbers that are given for each of ``cells.values``."""
        before = np.append(0, np.cumsum(numbers, dtype=np.int64))
        return np.diff(before[self.cells.offsets.to_numpy()])

    def filled_columns(self) -> list[int]:
        """Return the columns in which some row has text, in order."""
        offsets = self.cells.offsets.to_numpy()
        columns = np.arange(offsets[0], offsets[-1]) - np.repeat(offsets[:-1], self.widths)
        is_filled = pc.binary_length(self.cells.flatten()).to_numpy() > 0
        return np.flatnonzero(np.bincount(columns[is_filled])).tolist()

    def rows_made_of(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Tell which rows have no other cells than these and empty ones, in any letter case."""
        allowed = pc.utf8_lower(pa.array(["", *texts], pa.string()))
        is_allowed = pc.is_in(pc.utf8_lower(self.cells.values), allowed)
        return self.sum_by_row(~is_allowed.to_numpy(zero_copy_only=False)) == 0

    def filter(self, keep: NDArray[np.bool_]) -> "RowBlock":
        return self if keep.all() else RowBlock(self.lines[keep], self.cells.filter(keep))


def gather_rows(rows: Iterable[Row]) -> Iterator[RowBlock]:
    """Gather rows into blocks of bounded size."""
    lines: list[int] = []
    cells: list[str] = []
    offsets = [0]
    characters = 0
    for line, row in rows:
        lines.append(line)
        cells += row
        offsets.append(len(cells))
        characters += len("".join(row))
        if _is_full(len(cells), characters):
            yield _make_block(lines, offsets, cells)
            lines, cells, offsets, characters = [], [], [0], 0
    if lines:
        yield _make_block(lines, offsets, cells)


def join_blocks(blocks: Iterable[RowBlock]) -> Iterator[RowBlock]:
    """Join small blocks into blocks of bounded size."""
    waiting: list[RowBlock] = []
    cells = characters = 0
    for block in blocks:
        waiting.append(block)
        cells += len(block.cells.values)
        characters += block.cells.nbytes
        if _is_full(cells, characters):
            yield _concatenate(waiting)
            waiting, cells, characters = [], 0, 0
    if waiting:
        yield _concatenate(waiting)


def split_tsv(source: Location, lines: Iterator[str]) -> Iterator[RowBlock]:
    """Split TSV into blocks: by Arrow where no line has quoting, and otherwise line by line.

    pyarrow.csv would need rows of one width, and could not give their line numbers.
    """
    splitter = TsvSplitter(source)
    while chunk := _take_lines(lines):
        texts = pa.array(chunk, pa.string())
        if pc.any(pc.match_substring_regex(texts, _MAY_HAVE_QUOTING)).as_py():
            yield from gather_rows(splitter.split(chunk))
            continue
        numbers = splitter.lines_read + 1 + np.arange(len(chunk))
        block = RowBlock(numbers, pc.split_pattern(pc.ascii_rtrim(texts, "\r\n"), "\t"))
        splitter.note_plain_lines(len(chunk), int(block.widths.max()))
        yield block


def tidy_block(block: RowBlock) -> RowBlock:
    """Return the block with tidy cells, and without the rows that are then empty."""
    values = block.cells.values
    is_untidy = pc.or_(
        pc.invert(pc.match_substring_regex(values, _IS_TIDY)),
        pc.match_substring_regex(values, _MAY_HAVE_ESCAPE),
    )
    untidy = values.filter(is_untidy).dictionary_encode()
    if len(untidy):
        tidied = pa.array(map(tidy, untidy.dictionary.to_pylist()), pa.string())
        values = pc.replace_with_mask(values, is_untidy, tidied.take(untidy.indices))
        block = RowBlock(block.lines, pa.ListArray.from_arrays(block.cells.offsets, values))
    return block.filter(block.sum_by_row(pc.binary_length(values).to_numpy()) > 0)


class SpooledBlocks:
    """Blocks in a temporary file that has no name, and so vanishes however the process ends."""

    def __init__(self) -> None:
        self.row_count = 0
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._extents: list[tuple[int, int]] = []
        weakref.finalize(self, self._file.close)

    def append(self, block: RowBlock) -> None:
        batch = pa.record_batch({"lines": block.lines, "cells": block.cells})
        content = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4")
        with pa.ipc.new_stream(content, batch.schema, options=options) as writer:
            writer.write_batch(batch)
        start = self._file.seek(0, 2)
        self._extents.append((start, self._file.write(content.getvalue())))
        self.row_count += len(batch)

    def __iter__(self) -> Iterator[RowBlock]:
        for start, size in self._extents:
            self._file.seek(start)
            batch = pa.ipc.open_stream(self._file.read(size)).read_next_batch()
            yield RowBlock(batch["lines"].to_numpy(), batch["cells"])


def _is_full(cells: int, characters: int) -> bool:
    return cells >= _CELLS_PER_BLOCK or characters >= _CHARACTERS_PER_BLOCK


def _take_lines(lines: Iterator[str]) -> list[str]:
    """Return as many lines of TSV as fill a block."""
    taken: list[str] = []
    cells = characters = 0
    while not _is_full(cells, characters) and (some := list(islice(lines, _LINES_AT_ONCE))):
        taken += some
        text = "".join(some)
        cells += len(some) + text.count("\t")
        characters += len(text)
    return taken


def _make_block(lines: list[int], offsets: list[int], cells: list[str]) -> RowBlock:
    values = pa.array(cells, pa.string())
    return RowBlock(np.array(lines), pa.ListArray.from_arrays(offsets, values))


def _concatenate(blocks: Sequence[RowBlock]) -> RowBlock:
    lines = np.concatenate([block.lines for block in blocks])
    return RowBlock(lines, pa.concat_arrays([block.cells for block in blocks]))
