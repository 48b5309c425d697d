"""Where the stages of the jobs that read text run: on Spark or, for a little, in this process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fsspec.utils import infer_compression

from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.engines.spark_engine import SparkEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import JobSettings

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
        yield StageRunner(context.store, lambda _: LocalEngine(), context.out)
        return
    with SparkEngine(cluster) as spark:
        yield StageRunner(context.store, lambda _: spark, context.out)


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
