"""Handing a table from the driver to tasks through the store, so that no closure carries it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from lexrel_dist.store.parts import Stored, parquet_bytes
from lexrel_dist.store.stages import Layout, StageWriter, Task
from lexrel_dist.store.store import Store


@dataclass(frozen=True)
class StoreTable(Task):
    """Keeps a table that the driver has made."""

    name, version = "given_tables", 4

    rows: pa.Table

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        return {"": self.rows.column_names}

    def inputs(self) -> Mapping[str, str]:
        return {"rows": hashlib.sha256(parquet_bytes(self.rows)).hexdigest()}

    def run(self, writer: StageWriter) -> None:
        writer.add(self.rows)


def store_table(rows: pa.Table, store: Store) -> Stored:
    """Put a table in the store, from this process."""
    return store.build(StoreTable(rows))
