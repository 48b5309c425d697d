"""Where a job's models run: on Ray or, for a little work, in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import Engine, LocalEngine
from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.errors import LexrelError
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import ModelSettings
from lexrel_dist.store.store import Store


@contextmanager
def open_model_runner(context: RunContext[ModelSettings]) -> Iterator["ModelRunner"]:
    """Ray is started inside the block if it is needed, and stopped at its end."""
    settings = context.settings
    with RayEngine(apply_device(settings.cluster, settings.device), context.store.root) as ray:
        yield ModelRunner(settings, context.store, ray)


def apply_device(cluster: Cluster, device: Device | Literal["auto"]) -> Cluster:
    """Return the cluster with the GPUs that ``device`` asks for, and refuse any it cannot have."""
    if device == "auto":
        return cluster
    if device == "cuda" and cluster.gpus_per_actor == 0:
        raise LexrelError(
            "device=cuda needs a GPU, but cluster.gpus_per_actor is 0. Leave one of them out."
        )
    if device == "cuda" and cluster.address is None:
        from lexrel_dist.models.devices import choose_device  # It imports PyTorch.

        choose_device(device)  # It gives PyTorch's own reason for having no GPU.
    if cluster.gpus_per_actor is None:
        return replace(cluster, gpus_per_actor=int(device == "cuda"))
    return cluster


@dataclass(frozen=True)
class ModelRunner:
    """Chooses the device, the arithmetic and the engine for the stages that need a model."""

    settings: ModelSettings
    store: Store
    ray: RayEngine

    def stages(self, small_size: int) -> StageRunner:
        """Return a runner that keeps work of up to ``small_size`` in this process.

        That size should take about as long as Ray takes to start and load its actors.
        """

        def choose_engine(size: int) -> Engine:
            is_small = size <= small_size and not self.settings.cluster.is_chosen
            return LocalEngine() if is_small else self.ray

        return StageRunner(self.store, choose_engine)

    def choose_runtime(self, allows_int16: bool = False) -> Runtime:
        """Return the device, the arithmetic and the batch size for the workers."""
        from lexrel_dist.models.cores import limit_torch_threads  # These import PyTorch.
        from lexrel_dist.models.devices import choose_runtime

        limit_torch_threads()
        settings = self.settings
        has_gpu = settings.device != "cpu" and self.ray.gpus_per_actor
        device: Device = "cuda" if has_gpu else "cpu"
        return choose_runtime(device, settings.precision, settings.batch_tokens, allows_int16)

    def share(self, checkpoint: Checkpoint) -> Checkpoint:
        """Copy a local model to the object store, if the nodes of another cluster need it."""
        is_apart = self.settings.cluster.address and not self.store.root.is_local
        return checkpoint.share_through(self.store.root / "models") if is_apart else checkpoint
