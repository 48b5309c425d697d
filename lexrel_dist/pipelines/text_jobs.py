"""What the jobs that read text share: where their stages run, and the account that they give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from fsspec.utils import infer_compression

from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.engines.spark_engine import SparkEngine
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import JobSettings
from lexrel_dist.store.parts import Stored

# One core tags so much text in about the time that Spark takes to start and load its taggers.
SMALL_TEXT_BYTES = 2**20
_USUAL_COMPRESSION = 4


@contextmanager
def open_text_runner(
    context: RunContext[JobSettings], files: Sequence[Location]
) -> Iterator[StageRunner]:
    """Run stages on Spark or, if the files are small and no cluster was chosen, in this process."""
    cluster = context.settings.cluster
    if not cluster.is_chosen and _is_small(files):
        yield StageRunner(context.store, lambda _: LocalEngine())
        return
    with SparkEngine(cluster) as spark:
        yield StageRunner(context.store, lambda _: spark)


@dataclass(frozen=True)
class RunStats:
    """What a job kept, what it dropped by reason, and where its results are."""

    kept: dict[str, int] = field(default_factory=dict)
    dropped: Counter[str] = field(default_factory=Counter)
    results: tuple[Location, ...] = ()

    def plus(self, stages: Iterable[Stored]) -> "RunStats":
        """Return these counts with those of the stages added."""
        kept, dropped = Counter(self.kept), self.dropped.copy()
        for stored in stages:
            kept.update(stored.totals)
            dropped.update(stored.dropped)
        return RunStats(dict(kept), +dropped)


def write_with_stats(
    context: RunContext[JobSettings], files: Mapping[str, Content], stats: RunStats, **record: Any
) -> RunStats:
    """Write the results, with ``stats`` and ``record`` in ``run.json``, and say where they are."""
    context.write_results(files, record | {"kept": stats.kept, "dropped": stats.dropped})
    names = dict.fromkeys(name.partition("/")[0] for name in files)
    return replace(stats, results=tuple(context.out / name for name in names))


def _is_small(files: Sequence[Location]) -> bool:
    total = 0
    for file in files:
        is_packed = infer_compression(file.name) or file.name.endswith((".parquet", ".xlsx"))
        # A web server may not state a size.
        size = file.describe().size or (0 if file.is_local else SMALL_TEXT_BYTES + 1)
        total += size * (_USUAL_COMPRESSION if is_packed else 1)
        if total > SMALL_TEXT_BYTES:
            return False
    return True
