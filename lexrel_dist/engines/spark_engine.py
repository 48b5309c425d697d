"""Running tasks and shuffles on Spark."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import Exchange, MakeWorker, Result, Shard, progress_bar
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

    @property
    def cores(self) -> int:
        """How many tasks may run at once."""
        return int(self.context.defaultParallelism)

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result once all are done. Results should be small."""
        outcomes = self.context.accumulator({}, _Union())

        def run_one(numbered: tuple[int, Any]) -> None:
            index, task = numbered
            with _reporting_faults(outcomes, index):
                outcomes.add({index: make_worker()(task)})

        tasks = self._distribute(shards, min(len(shards), _PARTITIONS_PER_CORE * self.cores))
        yield from enumerate(
            self._watch(lambda: tasks.foreach(run_one), outcomes, shards, title, unit)
        )

    def shuffle(
        self, exchange: Exchange[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> list[Result]:
        """Return the result of each shard, and then that of each partition.

        The messages go through Spark's own shuffle. An RDD carries them as they are, and saves
        the seconds that Spark SQL takes to start.
        """
        outcomes = self.context.accumulator({}, _Union())
        senders = len(shards)

        def send(numbered: tuple[int, Any]) -> Iterator[tuple[int, tuple[int, int, bytes]]]:
            index, work = numbered
            results: list[Result] = []
            with _reporting_faults(outcomes, index):
                for place, (partition, message) in enumerate(exchange.send(work, results)):
                    yield partition, (index, place, message)
                outcomes.add({index: results[0]})

        def receive(partition: int, received: Iterable[Any]) -> list[None]:
            messages = [message for _, (_, _, message) in sorted(received)]
            with _reporting_faults(outcomes, senders + partition):
                outcomes.add({senders + partition: exchange.receive(partition, messages)})
            return []

        sent = self._distribute(shards, senders).flatMap(send)
        received = sent.partitionBy(exchange.partitions, int).mapPartitionsWithIndex(receive)
        return self._watch(received.collect, outcomes, shards, title, unit)

    def _distribute(self, shards: Sequence[Shard[Any]], partitions: int) -> Any:
        """Return an RDD of the shards' work, each with its index."""
        numbered = [(index, shard.build()) for index, shard in enumerate(shards)]
        return self.context.parallelize(numbered, max(partitions, 1))

    def _watch(
        self,
        action: Callable[[], Any],
        outcomes: Any,
        shards: Sequence[Shard[Any]],
        title: str,
        unit: str,
    ) -> list[Any]:
        """Run a Spark job, show its progress, and return its tasks' outcomes in order.

        An accumulator brings each outcome as it comes, so the first lasting fault ends the job.
        """
        context = self.context

        def run_tagged() -> None:
            context.addJobTag(_JOB_TAG)
            action()

        with ThreadPoolExecutor(1) as thread, progress_bar(shards, title, unit) as bar:
            job, is_done = thread.submit(run_tagged), False
            try:
                while not is_done:
                    is_done = bool(wait([job], _POLL_SECONDS).done)
                    arrived = dict(outcomes.value)
                    done = sum(shards[index].size for index in arrived if index < len(shards))
                    if done > bar.n:
                        bar.update(done - bar.n)
                    ordered = [arrived[index] for index in sorted(arrived)]
                    for outcome in ordered:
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
        return ordered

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


@contextmanager
def _reporting_faults(outcomes: Any, index: int) -> Iterator[None]:
    """Send the driver a fault that Spark would bury in a Java traceback."""
    try:
        yield
    except (LexrelError, OSError) as error:
        outcomes.add({index: error})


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
