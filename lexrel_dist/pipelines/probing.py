"""Running probes on Ray, shard by shard, and keeping each shard in the store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pyarrow as pa

from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.hypernymy.scoring import CorpusScorer, Scorer
from lexrel_dist.hypernymy.shards import Sharding
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.pipelines.cached import CachedEngine
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.stages import Stage, digest


@contextmanager
def open_prober(settings: ModelSettings) -> Iterator["StoredProber"]:
    cluster = settings.cluster
    if settings.device == "cpu" and cluster.gpus_per_actor is None:
        cluster = replace(cluster, gpus_per_actor=0)
    with RayEngine(cluster) as engine:
        yield StoredProber(settings, CachedEngine(settings.open_store(), engine))


@dataclass(frozen=True)
class StoredProber:
    """A model on the cluster, behind the store. Neither is sought until it is needed."""

    wanted: ModelSettings
    engine: CachedEngine

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.wanted.model)

    @property
    def for_workers(self) -> Checkpoint:
        """Another cluster's nodes may lack a local folder, but they can reach an object store."""
        store = self.engine.store.root
        is_apart = self.wanted.cluster.address and not store.is_local
        return self.checkpoint.shared_through(store / "models") if is_apart else self.checkpoint

    @cached_property
    def runtime(self) -> Runtime:
        has_gpu = self.wanted.device == "auto" and self.engine.engine.gpus_per_actor
        device: Device = "cuda" if has_gpu else "cpu"
        return Runtime.on(device, self.wanted.precision, self.wanted.batch_tokens)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(self.checkpoint.folder())

    def settings(self, scorers: Sequence[Scorer] = ()) -> dict[str, str]:
        """What the model adds to the settings of ``scorers``."""
        if scorers and all(isinstance(each, CorpusScorer) for each in scorers):
            return {}
        return {
            "model": self.checkpoint.name,
            "revision": self.checkpoint.revision,
            "precision": self.runtime.precision,
        }

    def run(self, requests: Sequence[Request]) -> list[pa.Table]:
        from lexrel_dist.hypernymy.local import load_worker  # It imports PyTorch.

        sharding = Sharding(requests)
        answers = self.engine.map(
            partial(load_worker, self.for_workers, self.runtime),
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
