"""Handing tables to tasks through the store, so that no closure has to carry them."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.mwe.extraction.keys import sort_stably
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.group_by import GroupBy
from lexrel_dist.store.parts import Part, Stored, parquet_bytes
from lexrel_dist.store.stages import Layout, StageWriter, Task

# Parquet's options for keys and counts, which are seldom equal and are always read whole.
AS_NUMBERS: dict[str, Any] = {"use_dictionary": False, "write_statistics": False}


@dataclass(frozen=True)
class StoreTable(Task):
    """Keeps a table that the driver has made."""

    name, version = "given_tables", 1

    rows: pa.Table

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        return {"": self.rows.column_names}

    def inputs(self) -> Mapping[str, str]:
        return {"rows": hashlib.sha256(parquet_bytes(self.rows)).hexdigest()}

    def run(self, writer: StageWriter) -> None:
        writer.add(self.rows)


def store_table(rows: pa.Table, runner: StageRunner) -> Stored:
    """Put a table in the store, from this process."""
    return runner.store.build(StoreTable(rows))


def read_all(parts: Sequence[Part], schema: pa.Schema) -> pa.Table:
    """Return the rows of any number of parts."""
    return pa.concat_tables([schema.empty_table(), *(part.read() for part in parts)])


@dataclass(frozen=True)
class ReturnToBlocks(GroupBy[Part]):
    """Gathers, for each block of the text, the rows that reducers have addressed to it.

    A row names its ``block``, and by an ``index`` what it is about there.
    """

    name, version = "expression_replies", 1
    keys = ["block"]
    unit = "rows"
    size_per_task = 4_000_000

    origin: str
    table: str
    columns: pa.Schema

    @property
    def schema(self) -> pa.Schema:
        return self.columns

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        return {"": self.columns.names[1:]}

    def parameters(self) -> Mapping[str, Any]:
        return {"table": self.table}

    def inputs(self) -> Mapping[str, str]:
        return {"origin": self.origin}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def assign(self, rows: pa.Table, partitions: int) -> Any:
        return rows["block"].to_numpy() % partitions

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        for block, own in split_by_block(rows):
            writer.add(own, group=block, **AS_NUMBERS)


def return_to_blocks(
    stored: Stored, table: str, columns: pa.Schema, runner: StageRunner
) -> dict[int, list[Part]]:
    """Return each block's part of a table, whose first two columns are its address."""
    stage = ReturnToBlocks(stored.parts_of(table), stored.fingerprint, table, columns)
    return runner.group("Sorting by block", stage).group_parts()


def split_by_block(rows: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Yield each ``block`` with the other columns of its rows, in the order of their ``index``."""
    blocks = rows["block"].to_numpy().astype(np.int64)
    indices = rows["index"].to_numpy()
    order = sort_stably(blocks * (int(indices.max(initial=0)) + 1) + indices)
    others = rows.drop_columns("block").combine_chunks()
    sizes = np.bincount(blocks)
    stops = np.cumsum(sizes)
    for block in np.flatnonzero(sizes).tolist():
        yield block, others.take(order[stops[block] - sizes[block] : stops[block]])
