"""The rows of a long table as Arrow blocks, which can wait on disk until they are needed again."""

import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.delimited import Row
from lexrel_dist.files.text import tidy

_CELLS_PER_BLOCK = 300_000
_CHARACTERS_PER_BLOCK = 2**24
# Letters of Latin-1 and ASCII signs, with single spaces between them: tidy as they are.
_IS_TIDY = r"^([!-~À-ÿ]+( [!-~À-ÿ]+)*)?$"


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

    def rows_equal_to(self, cells: Sequence[str]) -> NDArray[np.bool_]:
        """Tell which rows have just these cells, in any letter case."""
        is_equal = self.widths == len(cells)
        for index, cell in enumerate(cells):
            if is_equal.any():
                lowered = pc.utf8_lower(self.column(index))
                is_equal &= pc.equal(lowered, cell.lower()).to_numpy(zero_copy_only=False)
        return is_equal

    def filter(self, keep: NDArray[np.bool_]) -> "RowBlock":
        return self if keep.all() else RowBlock(self.lines[keep], self.cells.filter(keep))


def blocks_of(rows: Iterable[Row]) -> Iterator[RowBlock]:
    """Gather rows into blocks of bounded size, with tidy cells and without the empty rows."""
    lines: list[int] = []
    cells: list[str] = []
    offsets = [0]
    characters = 0
    for line, row in rows:
        lines.append(line)
        cells += row
        offsets.append(len(cells))
        characters += len("".join(row))
        if len(cells) >= _CELLS_PER_BLOCK or characters >= _CHARACTERS_PER_BLOCK:
            yield _tidy_block(lines, offsets, cells)
            lines, cells, offsets, characters = [], [], [0], 0
    if lines:
        yield _tidy_block(lines, offsets, cells)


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


def _tidy_block(lines: list[int], offsets: list[int], cells: list[str]) -> RowBlock:
    is_tidy = pc.match_substring_regex(pa.array(cells, pa.string()), _IS_TIDY)
    for index in pc.indices_nonzero(pc.invert(is_tidy)).to_pylist():
        cells[index] = tidy(cells[index])
    values = pa.array(cells, pa.string())
    text_before = np.append(0, np.cumsum(pc.binary_length(values).to_numpy()))
    has_text = np.diff(text_before[offsets]) > 0
    return RowBlock(np.array(lines), pa.ListArray.from_arrays(offsets, values)).filter(has_text)
