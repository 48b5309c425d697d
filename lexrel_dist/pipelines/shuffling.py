"""The two halves of a group-by, as the tasks that an engine's shuffle connects."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.engines.engine import Message, Shard
from lexrel_dist.files.locations import Location
from lexrel_dist.store.group_by import GroupBy, count_tasks
from lexrel_dist.store.stages import StageWriter
from lexrel_dist.store.store import Store

# A map task combines its rows, and sends them on, whenever it holds so many bytes.
_BUFFER_BYTES = 2**26
# Spark's JVM holds several messages of a partition as one array.
_MESSAGE_BYTES = 2**20


def plan_map_tasks(stage: GroupBy[Any], cores: int) -> list[Shard[Sequence[Any]]]:
    """Cut the sources into runs of about equal size, one for each map task."""
    sizes = np.array([stage.size_of(source) for source in stage.sources], np.int64)
    total = int(sizes.sum())
    count = count_tasks(total, stage.size_per_task, cores)
    task_of_source = (np.cumsum(sizes) - sizes) * count // max(total, 1)
    bounds = [*np.unique(task_of_source, return_index=True)[1].tolist(), len(sizes)]
    return [
        Shard(partial(list, stage.sources[start:stop]), int(sizes[start:stop].sum()))
        for start, stop in pairwise(bounds)
    ]


@dataclass(frozen=True)
class GroupByExchange:
    """What every task of a group-by is sent. Its size does not depend on the sources."""

    stage: GroupBy[Any]
    root: Location
    partitions: int

    @classmethod
    def of(cls, stage: GroupBy[Any], root: Location, cores: int) -> "GroupByExchange":
        """Plan the stage's partitions, and leave its sources behind."""
        bare = copy.copy(stage)
        vars(bare).update(key=stage.key, sources=())
        return cls(bare, root, stage.count_partitions(cores))

    def send(self, sources: Sequence[Any], results: list[StageWriter]) -> Iterator[Message]:
        """Map the sources, and yield each partition's rows as an Arrow batch."""
        writer = Store(self.root).open_writer(self.stage)
        tables = (table for source in sources for table in self.stage.map(source, writer))
        for rows in self._combine_in_buffers(tables):
            yield from self._deal(rows)
        results.append(writer)

    def receive(self, partition: int, messages: Sequence[bytes]) -> StageWriter:
        """Reduce one partition's batches."""
        writer = Store(self.root).open_writer(self.stage)
        schema = self.stage.schema
        batches = [pa.ipc.read_record_batch(pa.py_buffer(each), schema) for each in messages]
        if batches or partition == 0:
            rows = pa.Table.from_batches(batches, schema) if batches else schema.empty_table()
            self.stage.reduce(rows, writer)
        return writer

    def _combine_in_buffers(self, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Yield combined rows. Those that combining has made few wait for more."""
        held: list[pa.Table] = []
        held_bytes = 0
        for table in filter(len, tables):
            held.append(self._conform(table))
            held_bytes += held[-1].nbytes
            if held_bytes >= _BUFFER_BYTES:
                held = [self._combine(held)]
                held_bytes = held[0].nbytes
                if held_bytes >= _BUFFER_BYTES // 2:
                    yield held.pop()
                    held_bytes = 0
        if held:
            yield self._combine(held)

    def _combine(self, tables: Sequence[pa.Table]) -> pa.Table:
        return self._conform(self.stage.combine(pa.concat_tables(tables)))

    def _conform(self, rows: pa.Table) -> pa.Table:
        """Return the rows in the stage's schema, so that equal keys have equal hashes."""
        schema, given = self.stage.schema, set(rows.column_names)
        if unknown := given.difference(schema.names):
            raise TypeError(f"The schema of {self.stage.name} lacks {sorted(unknown)}.")
        columns = [
            rows[each.name].cast(each.type)
            if each.name in given
            else pa.nulls(len(rows), each.type)
            for each in schema
        ]
        return pa.table(columns, schema=schema)

    def _deal(self, rows: pa.Table) -> Iterator[Message]:
        if not len(rows):
            return
        counts = np.array([len(rows)])
        if self.partitions > 1:
            # NumPy's stable sort is a radix sort for 16 bits or fewer.
            narrow = np.min_scalar_type(self.partitions)
            assigned = self.stage.assign(rows, self.partitions).astype(narrow)
            counts = np.bincount(assigned)
            if len(counts) > self.partitions:
                raise ValueError(f"{self.stage.name} assigned a row to no partition.")
            rows = rows.take(np.argsort(assigned, kind="stable"))
        starts = np.cumsum(counts) - counts
        for partition in np.flatnonzero(counts).tolist():
            share = rows.slice(starts[partition], counts[partition])
            rows_at_once = max(1, len(share) * _MESSAGE_BYTES // max(share.nbytes, 1))
            for batch in share.to_batches(rows_at_once):
                yield partition, batch.serialize().to_pybytes()
