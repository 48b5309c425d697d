"""Where the stages of the jobs that read text run: on Spark or, for less, in plain processes."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.engines.processes import ProcessEngine, count_processes
from lexrel_dist.engines.spark_engine import SparkEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import JobSettings
from lexrel_dist.text.formats import guess_format
from lexrel_dist.text.splits import estimate_text_bytes
from lexrel_dist.text.tagged.columns import detect_tagged_format

# Up to so much text, Spark's start would be a large share of a job, and a shuffle fits in memory.
SMALL_TEXT_BYTES = 512 * 2**20
# One core cleans or counts so much text in about the time that another process takes to start.
BYTES_PER_PROCESS = 4 * 2**20
# A byte that is tagged or parsed counts for so many, and one in a PDF or Word file for these.
_COST_OF_TAGGING, _COST_OF_LAYOUT = 16, 4
_TEXT_KEYS = ("corpus", "source", "target")
_USUAL_COMPRESSION = 4


@contextmanager
def open_text_runner(
    context: RunContext[JobSettings],
    files: Sequence[Location],
    *,
    tags: bool = True,
    parses: bool = False,
) -> Iterator[StageRunner]:
    """Run stages on Spark or, if the work is small and no cluster was chosen, without it.

    The API never starts Spark.

    Args:
        context: The job's context.
        files: All the text that it reads.
        tags: Whether it tags the files that are not tagged yet, and does not merely clean them.
        parses: Whether it runs a parser, which tagged files need too.
    """
    cluster = context.settings.cluster
    cost = _estimate_cost(files, tags, parses) + _COST_OF_TAGGING * _count_given_text(context)
    if cluster.is_chosen or (cost > SMALL_TEXT_BYTES and not context.is_api_call):
        with SparkEngine(cluster) as spark:
            yield StageRunner(context.store, lambda _: spark)
        return
    cores = min(count_processes(), int(min(cost, SMALL_TEXT_BYTES) // BYTES_PER_PROCESS))
    if cores < 2 or not _may_start_workers(context, files):
        yield StageRunner(context.store, lambda _: context.engine or LocalEngine())
        return
    with ProcessEngine(cores, "lexrel_dist.text.tagged.stages") as processes:
        yield StageRunner(context.store, lambda _: processes)


def _may_start_workers(context: RunContext[JobSettings], files: Sequence[Location]) -> bool:
    """Tell whether a new Python process would see the files and the store as this one does."""
    locations = [context.store.root, *files]
    if not context.is_api_call:
        return all(each.fs.protocol != "memory" for each in locations)
    # A program may have set up its remote storage in ways that only it knows, or embed Python.
    is_plain_python = Path(sys.executable or "").name.startswith("python")
    return is_plain_python and not context.engine and all(each.is_local for each in locations)


def _count_given_text(context: RunContext[JobSettings]) -> int:
    """Return the characters in the lines that the API was given."""
    lines = (line for key in _TEXT_KEYS for line in context.in_memory.get(key, ()))
    return sum(map(len, lines))


def _estimate_cost(files: Sequence[Location], tags: bool, parses: bool) -> float:
    """Return the work in bytes to clean, but stop counting once it is surely not small."""
    total = 0.0
    for file in files:
        needs_model = parses or (tags and not detect_tagged_format(file.name, head_text=""))
        cost_of_reading = _COST_OF_LAYOUT if guess_format(file.name).is_binary else 1
        total += _estimate_bytes(file) * (_COST_OF_TAGGING if needs_model else cost_of_reading)
        if total > SMALL_TEXT_BYTES:
            break
    return total


def _estimate_bytes(file: Location) -> float:
    """Return about how large a file's text is. A web server may not state a size."""
    size = file.describe().size
    if not (size or file.is_local):
        return math.inf
    is_table = file.name.endswith((".parquet", ".xlsx"))
    return size * _USUAL_COMPRESSION if is_table else estimate_text_bytes(file, size)
