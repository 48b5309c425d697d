"""Running independent tasks on Spark."""

import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import MakeWorker, Result, Shard, progress_bar
from lexrel_dist.engines.spark_session import spark_context
from lexrel_dist.errors import LexrelError

# Enough to even out the load. Each costs Spark about a tenth of a second.
_PARTITIONS_PER_CORE = 16
_POLL_SECONDS = 0.1
_JOB_TAG = "lexrel"


class SparkEngine(ExitStack):
    """Starts or joins Spark when there is first something to do, and leaves it on exit."""

    reaches_store = True

    def __init__(self, cluster: Cluster) -> None:
        super().__init__()
        self._cluster = cluster

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result once all are done. Results should be small."""
        context = self.context
        tasks = [shard.build() for shard in shards]
        # An accumulator brings each result as it comes, so the first error ends the job.
        outcomes = context.accumulator({}, _Union())

        def run_one(numbered: tuple[int, Any]) -> None:
            index, task = numbered
            try:
                outcomes.add({index: make_worker()(task)})
            except (LexrelError, OSError) as error:  # Spark would bury it in a Java traceback.
                outcomes.add({index: error})

        def run_all() -> None:
            context.addJobTag(_JOB_TAG)
            partitions = min(len(tasks), _PARTITIONS_PER_CORE * context.defaultParallelism)
            context.parallelize(list(enumerate(tasks)), partitions).foreach(run_one)

        with (
            ThreadPoolExecutor(1) as thread,
            progress_bar(shards, title, unit) as bar,
        ):
            job, is_done = thread.submit(run_all), False
            try:
                while not is_done:
                    is_done = bool(wait([job], _POLL_SECONDS).done)
                    arrived = dict(outcomes.value)
                    if progress := sum(shards[index].size for index in arrived) - bar.n:
                        bar.update(progress)
                    for _, outcome in sorted(arrived.items()):
                        if isinstance(outcome, Exception):
                            raise outcome
                    if not is_done:
                        self._await_workers(context)
            finally:
                context.cancelJobsWithTag(_JOB_TAG)
        if failure := job.exception():
            raise LexrelError(
                f"A Spark task failed ({_cause(failure)}). Finished tasks are stored, so the same "
                "command resumes. If memory ran out, lower cluster.spark_cores."
            ) from failure
        yield from sorted(arrived.items())

    @cached_property
    def context(self) -> Any:
        context = self.enter_context(spark_context(self._cluster))
        self._await_workers(context)
        return context

    def _await_workers(self, context: Any) -> None:
        """Spark would wait for ever for workers that do not exist, or that have all died."""
        deadline = time.monotonic() + self._cluster.wait_seconds
        tracker = context._jsc.statusTracker()
        # The driver is one of this list.
        while not context.master.startswith("local") and len(tracker.getExecutorInfos()) < 2:
            if time.monotonic() > deadline:
                raise LexrelError(
                    f"The Spark master at {context.master} has no free worker. Start one, or "
                    "raise cluster.wait_seconds. Finished tasks are stored."
                )
            time.sleep(_POLL_SECONDS)


class _Union:
    """A task that Spark runs twice still has one entry."""

    def zero(self, _: dict[int, Any]) -> dict[int, Any]:
        return {}

    def addInPlace(self, total: dict[int, Any], more: dict[int, Any]) -> dict[int, Any]:  # noqa: N802
        total.update(more)
        return total


def _cause(failure: BaseException) -> str:
    """The last Python exception that the Java traceback quotes, or else its first line."""
    text = str(failure)
    named = re.findall(r"^(?:[a-z_.]+\.)?\w*(?:Error|Exception)\b.*", text, re.MULTILINE)
    return (named or re.findall(r"(?<=^: ).*", text, re.MULTILINE) or [repr(failure)])[-1]
