"""Building on Spark only those stages that the store lacks."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from lexrel_dist.engines.spark_engine import SparkEngine
from lexrel_dist.pipelines.settings import JobSettings
from lexrel_dist.store.stages import Fill, Stage, Store, Stored

log = logging.getLogger(__name__)

Work = tuple[Stage, Fill]

_STORE_READERS = 16


@contextmanager
def open_stages(settings: JobSettings) -> Iterator["SparkStages"]:
    with SparkEngine(settings.cluster) as engine:
        yield SparkStages(settings.open_store(), engine)


@dataclass(frozen=True)
class SparkStages:
    """Each task publishes its own stage, so no data passes through the driver."""

    store: Store
    engine: SparkEngine

    def build(self, title: str, work: Sequence[Work]) -> list[Stored]:
        # Stages may repeat, as when two files have the same content.
        distinct = {stage.fingerprint: (stage, fill) for stage, fill in work}
        with ThreadPoolExecutor(_STORE_READERS) as threads:
            found = threads.map(self.store.find, (stage for stage, _ in distinct.values()))
        done = {stored.fingerprint: stored for stored in found if stored}
        if done:
            log.info("%s: reusing %d of %d task(s).", title, len(done), len(distinct))
        # A store of its own keeps the driver's list of stages out of every task.
        build = Store(self.store.root).build
        tasks = [partial(build, *each) for k, each in distinct.items() if k not in done]
        done |= {stored.fingerprint: stored for stored in self.engine.run(title, tasks)}
        return [done[stage.fingerprint] for stage, _ in work]
