"""A small group-by, and what plain Python makes of the same rows."""

from collections import defaultdict
from dataclasses import dataclass

import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.group_by import GroupBy, sum_by
from lexrel_dist.store.store import Store


@dataclass(frozen=True)
class ListValues(GroupBy):
    """Lists each key's values in order. A source is a list of (text, number, value)."""

    name, version = "listed", 1
    tables = {"": ["text", "number", "values"]}
    schema = pa.schema({"text": pa.string(), "number": pa.int64(), "value": pa.int64()})
    keys = ["text", "number"]

    partitions: int

    def inputs(self):
        return {"rows": str(len(self.sources))}

    def count_partitions(self, cores):
        return self.partitions

    def map(self, source, writer):
        writer.totals["rows"] += len(source)
        names = self.schema.names
        yield pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in source])

    def reduce(self, rows, writer):
        groups = rows.group_by(self.keys, use_threads=False).aggregate([("value", "list")])
        writer.add(groups.rename_columns(self.tables[""]))


class SumValues(ListValues):
    name = "summed"
    size_per_task = 3

    def combine(self, rows):
        return sum_by(rows, self.keys)

    def reduce(self, rows, writer):
        super().reduce(self.combine(rows), writer)


def runner_on(engine, root):
    return StageRunner(Store(Location.parse(str(root))), lambda _: engine)


def assert_groups_as_python_does(runner, sources, partitions):
    expected = defaultdict(list)
    for text, number, value in (row for source in sources for row in source):
        expected[text, number].append(value)
    sums = {key: [sum(values)] for key, values in expected.items()}
    for kind, wanted in ((ListValues, expected), (SumValues, sums)):
        stored = runner.group("Test", kind(sources, partitions))
        rows = stored.read().to_pylist()
        assert {(row["text"], row["number"]): row["values"] for row in rows} == wanted
        assert len(rows) == len(wanted)
        assert stored.totals["rows"] == sum(map(len, sources))
