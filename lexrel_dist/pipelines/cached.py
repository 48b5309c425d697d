"""Running a model's shards on the cluster, and keeping each result in the store."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

import pyarrow as pa

from lexrel_dist.engines.ray_engine import RayEngine, Shard
from lexrel_dist.files.columns import count_reasons
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.stages import Stage, Store

log = logging.getLogger(__name__)

Task = TypeVar("Task")
MakeWorker = Callable[[], Callable[[Task], pa.Table]]

_STORE_READERS, _STORE_WRITERS = 16, 4


@contextmanager
def open_runner(settings: ModelSettings) -> Iterator["ModelRunner"]:
    cluster = settings.cluster
    if settings.device == "cpu" and cluster.gpus_per_actor is None:
        cluster = replace(cluster, gpus_per_actor=0)
    with RayEngine(cluster) as engine:
        yield ModelRunner(settings, settings.open_store(), engine)


@dataclass(frozen=True)
class ModelRunner:
    """The driver stores the results, so workers need no access to the store."""

    settings: ModelSettings
    store: Store
    engine: RayEngine

    def choose_runtime(self, allows_int16: bool = False) -> Runtime:
        """Return the device, the arithmetic and the batch size for the actors."""
        from lexrel_dist.models.devices import choose_runtime  # It imports PyTorch.

        settings = self.settings
        has_gpu = settings.device == "auto" and self.engine.gpus_per_actor
        device: Device = "cuda" if has_gpu else "cpu"
        return choose_runtime(device, settings.precision, settings.batch_tokens, allows_int16)

    def share(self, checkpoint: Checkpoint) -> Checkpoint:
        """Copy a local model to the object store, if the nodes of another cluster need it."""
        is_apart = self.settings.cluster.address and not self.store.root.is_local
        return checkpoint.shared_through(self.store.root / "models") if is_apart else checkpoint

    def run(
        self,
        make_worker: MakeWorker[Task],
        shards: Sequence[Shard[Task]],
        unit: str,
        publish: Callable[[int, pa.Table], object],
    ) -> Iterator[tuple[int, pa.Table]]:
        """Yield each shard's index and result as it finishes, while other threads store it."""
        writes: deque[Future[object]] = deque()
        with ThreadPoolExecutor(_STORE_WRITERS) as threads:
            for index, result in self.engine.map(make_worker, shards, unit):
                writes.append(threads.submit(publish, index, result))
                # A failed write ends the job now, and a slow store holds the results back.
                while writes and (writes[0].done() or len(writes) > _STORE_WRITERS):
                    writes.popleft().result()
                yield index, result
            for write in writes:
                write.result()

    def run_stages(
        self,
        make_worker: MakeWorker[Task],
        work: Sequence[tuple[Stage, Task]],
        size: Callable[[Task], int],
        unit: str,
    ) -> list[pa.Table]:
        """Return each task's table, which has a ``reason`` for any record that failed.

        Only the tasks whose stages the store lacks are run.
        """
        distinct = {stage.fingerprint: (stage, task) for stage, task in work}
        with ThreadPoolExecutor(_STORE_READERS) as threads:
            stored = threads.map(self.store.load, (stage for stage, _ in distinct.values()))
        done = {
            key: table for key, table in zip(distinct, stored, strict=True) if table is not None
        }
        if done:
            log.info("Reusing %d of %d shard(s) from the store.", len(done), len(distinct))
        missing = [item for key, item in distinct.items() if key not in done]

        def publish(index: int, result: pa.Table) -> None:
            self.store.publish(missing[index][0], result, dropped=count_reasons(result))

        shards = [Shard.of(task, size(task)) for _, task in missing]
        for index, result in self.run(make_worker, shards, unit, publish):
            done[missing[index][0].fingerprint] = result
        return [done[stage.fingerprint] for stage, _ in work]
