"""Declaring a group-by: a stage in which all the rows with one key meet in one task.

>>> @dataclass(frozen=True)
... class CountLetters(GroupBy[str]):
...     name, version = "letters", 1
...     tables = {"": ["letter", "count"]}
...     schema = pa.schema({"letter": pa.string(), "count": pa.int64()})
...     keys = ["letter"]
...
...     def inputs(self):
...         return {"texts": " ".join(self.sources)}
...
...     def map(self, source, writer):
...         yield pa.table({"letter": list(source), "count": [1] * len(source)})
...
...     def combine(self, rows):
...         return sum_by(rows, self.keys)
...
...     def reduce(self, rows, writer):
...         writer.add(self.combine(rows))
>>> CountLetters(["banana", "bread"]).count_partitions(cores=1)
1
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.store.key_hashes import hash_rows
from lexrel_dist.store.stages import Stage, StageWriter

Source = TypeVar("Source")

# To fill idle cores, a task may shrink to this share of its full size, and no further.
_SMALLEST_SHARE = 1 / 256


@dataclass(frozen=True)
class GroupBy(Stage, Generic[Source]):
    """A stage that maps its sources to rows, deals the rows into partitions, and reduces each.

    The numbers of tasks follow the cluster and are not in the fingerprint, so the stage's rows
    must not depend on them. The manifest lists the parts of the map steps in the order of the
    sources, and then those of the reduce steps in the order of the partitions.

    Attributes:
        sources: Small references to stored data. A task is sent only its own, so ``map``,
            ``combine`` and ``reduce`` find this field empty. No other field may grow with the data.
        schema: The columns of the rows that are shuffled.
        keys: The columns that decide a row's partition. They hold integers, text or bytes.
        size_per_task: The most that one task should take on, in ``unit``.
    """

    schema: ClassVar[pa.Schema]
    keys: ClassVar[Sequence[str]]
    size_per_task: ClassVar[int] = 2_000_000

    sources: Sequence[Source]

    def size_of(self, source: Source) -> int:
        """Return how much work a source is, in ``unit``. By default that is a part's rows."""
        return getattr(source, "rows", 1)

    def size(self) -> int:
        return sum(map(self.size_of, self.sources))

    def count_partitions(self, cores: int) -> int:
        """Return how many reduce tasks there are on so many cores."""
        return count_tasks(self.size(), self.size_per_task, cores)

    @abstractmethod
    def map(self, source: Source, writer: StageWriter) -> Iterable[pa.Table]:
        """Yield a source's rows. A column of ``schema`` that a table lacks is filled with nulls.

        ``writer`` takes any counts, and any parts that need no shuffle.
        """

    def combine(self, rows: pa.Table) -> pa.Table:
        """Return fewer rows that reduce to the same result. It may be run on its own output."""
        return rows

    def assign(self, rows: pa.Table, partitions: int) -> NDArray[np.integer[Any]]:
        """Return each row's partition. ``assign_by_range`` here gives a sorted output."""
        return hash_rows(rows.select(self.keys)) % np.uint64(partitions)

    @abstractmethod
    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        """Write the result for one partition, whose rows come in the order of their sources.

        An empty partition is skipped, except the first, so that a table need never lack a part.
        """


def count_tasks(size: int, size_per_task: int, cores: int) -> int:
    """Return a number of tasks that keeps each within its size, and the cores evenly busy."""
    rounds = math.ceil(size / size_per_task / cores)
    worthwhile = math.ceil(size / max(1, size_per_task * _SMALLEST_SHARE))
    return max(1, min(rounds * cores, worthwhile))


def assign_by_range(places: ArrayLike, stop: int, partitions: int) -> NDArray[np.int64]:
    """Return the partitions of whole numbers below ``stop``, each of which gets an equal range."""
    return np.asarray(places, np.int64) * partitions // max(stop, 1)


def assign_by_sample(
    rows: pa.Table, sample: pa.Table, order: Sequence[tuple[str, str]], partitions: int
) -> NDArray[np.int64]:
    """Return partitions that are ranges in ``order``, each with an equal share of ``sample``."""
    both = pa.concat_tables([sample, rows.select(sample.column_names)])
    ordered = pc.sort_indices(both, order).to_numpy()
    # The sort is stable, so equal rows all come after the same rows of the sample.
    samples_before = np.empty(len(both), np.int64)
    samples_before[ordered] = np.cumsum(ordered < len(sample))
    return assign_by_range(samples_before[len(sample) :], len(sample) + 1, partitions)


def sum_by(rows: pa.Table, keys: Sequence[str]) -> pa.Table:
    """Return one row for each key, with the sum of each other column."""
    summed = [name for name in rows.column_names if name not in keys]
    groups = rows.group_by(list(keys), use_threads=False)
    sums = groups.aggregate([(name, "sum") for name in summed])
    return sums.rename_columns([*keys, *summed]).select(rows.column_names)
