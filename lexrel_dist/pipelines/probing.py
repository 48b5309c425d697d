"""Running probes on Ray, shard by shard, and keeping each shard in the store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pyarrow as pa

from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.local import load_worker
from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.hypernymy.shards import Sharding
from lexrel_dist.mlm.checkpoint import Checkpoint
from lexrel_dist.mlm.runtime import Device, Runtime
from lexrel_dist.mlm.tokenizer import Tokenizer
from lexrel_dist.pipelines.cached import CachedEngine
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.stages import Stage, Store, digest


@contextmanager
def open_prober(settings: ModelSettings) -> Iterator["StoredProber"]:
    checkpoint = Checkpoint.find(settings.model)
    cluster = settings.cluster
    if settings.device == "cpu" and cluster.gpus_per_actor is None:
        cluster = replace(cluster, gpus_per_actor=0)
    with RayEngine(cluster) as engine:
        device: Device = "cuda" if settings.device == "auto" and engine.gpus_per_actor else "cpu"
        runtime = Runtime.on(device, settings.precision, settings.batch_tokens)
        store = Store(Location.parse(settings.store))
        yield StoredProber(checkpoint, runtime, CachedEngine(store, engine))


@dataclass(frozen=True)
class StoredProber:
    """A model on the cluster, behind the store."""

    checkpoint: Checkpoint
    runtime: Runtime
    engine: CachedEngine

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
        answers = self.engine.map(
            partial(load_worker, self.checkpoint, self.runtime),
            [(self._stage(shard), shard) for shard in sharding.shards],
            size=lambda shard: len(shard.pairs),
        )
        return sharding.gather([answer.select(["value", "reason"]) for answer in answers])

    def _stage(self, shard: Request) -> Stage:
        return Stage(
            name=shard.probe.name,
            version=1,
            parameters={"pattern": str(shard.probe.pattern), "precision": self.runtime.precision},
            inputs={"model": self.checkpoint.revision, "pairs": digest(shard.pairs)},
        )
