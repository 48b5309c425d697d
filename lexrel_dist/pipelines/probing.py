"""Running probes on Ray, shard by shard, and keeping each shard in the store."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial

import pyarrow as pa

from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.evaluation.ranking import count_reasons
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.local import load_worker
from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.hypernymy.shards import Sharding
from lexrel_dist.mlm.checkpoint import Checkpoint
from lexrel_dist.mlm.runtime import Device, Runtime
from lexrel_dist.mlm.tokenizer import Tokenizer
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.stages import Stage, Store, digest

log = logging.getLogger(__name__)

_STORE_READERS = 16


@contextmanager
def open_prober(settings: ModelSettings) -> Iterator["StoredProber"]:
    checkpoint = Checkpoint.find(settings.model)
    cluster = settings.cluster
    if settings.device == "cpu" and cluster.gpus_per_actor is None:
        cluster = replace(cluster, gpus_per_actor=0)
    with RayEngine(cluster) as engine:
        device: Device = "cuda" if settings.device == "auto" and engine.gpus_per_actor else "cpu"
        runtime = Runtime.on(device, settings.precision, settings.batch_tokens)
        yield StoredProber(checkpoint, runtime, Store(Location.parse(settings.store)), engine)


class StoredProber:
    """Runs only the shards that the store lacks.

    Results are small, so the driver publishes them, and workers need no access to the store.
    """

    def __init__(
        self, checkpoint: Checkpoint, runtime: Runtime, store: Store, engine: RayEngine
    ) -> None:
        self.checkpoint = checkpoint
        self.runtime = runtime
        self._store = store
        self._engine = engine

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(self.checkpoint.folder())

    def settings(self) -> dict[str, str]:
        return {
            "model": self.checkpoint.name,
            "revision": self.checkpoint.revision,
            "precision": self.runtime.precision,
        }

    def run(self, requests: Sequence[Request]) -> list[pa.Table]:
        sharding = Sharding(requests)
        stages = [self._stage(shard) for shard in sharding.shards]
        # Requests may overlap, as when two scorers share a pattern.
        work = {s.fingerprint: (s, shard) for s, shard in zip(stages, sharding.shards, strict=True)}
        with ThreadPoolExecutor(_STORE_READERS) as threads:
            stored = threads.map(self._store.load, (stage for stage, _ in work.values()))
        answers = {key: table for key, table in zip(work, stored, strict=True) if table is not None}
        if answers:
            log.info("Reusing %d of %d shard(s) from the store.", len(answers), len(work))
        answers |= self._compute([work[key] for key in work if key not in answers])
        return sharding.gather([answers[s.fingerprint].select(["value", "reason"]) for s in stages])

    def _compute(self, missing: list[tuple[Stage, Request]]) -> dict[str, pa.Table]:
        # Largest first, so that no actor is left with a long one at the end.
        missing.sort(key=lambda item: -len(item[1].pairs))
        make_worker = partial(load_worker, self.checkpoint, self.runtime)
        computed = {}
        for index, answer in self._engine.map(make_worker, [shard for _, shard in missing]):
            stage, shard = missing[index]
            self._publish(stage, shard, answer)
            computed[stage.fingerprint] = answer
        return computed

    def _stage(self, shard: Request) -> Stage:
        return Stage(
            name=shard.probe.name,
            version=1,
            parameters={"pattern": str(shard.probe.pattern), "precision": self.runtime.precision},
            inputs={"model": self.checkpoint.revision, "pairs": digest(shard.pairs)},
        )

    def _publish(self, stage: Stage, shard: Request, answer: pa.Table) -> None:
        table = pa.table(
            shard.pairs.columns + answer.columns, shard.pairs.column_names + answer.column_names
        )
        self._store.publish(stage, table, dropped=count_reasons(answer))
