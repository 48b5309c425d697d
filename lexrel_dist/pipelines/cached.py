"""Running on the cluster only those shards that the store lacks."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import pyarrow as pa

from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.evaluation.ranking import count_reasons
from lexrel_dist.store.stages import Stage, Store

log = logging.getLogger(__name__)

Task = TypeVar("Task")

_STORE_READERS = 16


@dataclass(frozen=True)
class CachedEngine:
    """Results are small, so the driver publishes them, and workers need no access to the store."""

    store: Store
    engine: RayEngine

    def map(
        self,
        make_worker: Callable[[], Callable[[Task], pa.Table]],
        work: Sequence[tuple[Stage, Task]],
        size: Callable[[Task], int],
    ) -> list[pa.Table]:
        """The result of each task: a table with a ``reason`` for any record that failed."""
        # Tasks may repeat, as when two scorers share a pattern.
        distinct = {stage.fingerprint: (stage, task) for stage, task in work}
        with ThreadPoolExecutor(_STORE_READERS) as threads:
            stored = threads.map(self.store.load, (stage for stage, _ in distinct.values()))
        done = {
            key: table for key, table in zip(distinct, stored, strict=True) if table is not None
        }
        if done:
            log.info("Reusing %d of %d shard(s) from the store.", len(done), len(distinct))
        missing = [item for key, item in distinct.items() if key not in done]
        # Largest first, so that no actor is left with a long one at the end.
        missing.sort(key=lambda item: -size(item[1]))
        for index, result in self.engine.map(make_worker, [task for _, task in missing]):
            stage = missing[index][0]
            self.store.publish(stage, result, dropped=count_reasons(result))
            done[stage.fingerprint] = result
        return [done[stage.fingerprint] for stage, _ in work]
