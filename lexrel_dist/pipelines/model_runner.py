"""Where a job's models run: on Ray or, if that would be no quicker, in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from joblib import cpu_count

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import Engine, LocalEngine, MakeWorker
from lexrel_dist.engines.pools import plan_pool
from lexrel_dist.engines.ray_engine import RayEngine, RayReaders
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.devices import choose_device, choose_runtime, count_gpus
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import JobSettings, ModelSettings
from lexrel_dist.store.store import Store

# One process keeps so many cores as busy as actors would, and need not wait for Ray.
_CORES_PER_PROCESS = 4


@contextmanager
def open_model_runner(context: RunContext[ModelSettings]) -> Iterator["ModelRunner"]:
    """Ray is started inside the block if it is needed, and stopped at its end."""
    settings, store = context.settings, context.store
    with RayEngine(apply_device(settings.cluster, settings.device)) as ray:
        models = context.keep(_list_models)
        yield ModelRunner(settings, store, ray, context.is_api_call, models, context.engine)


@contextmanager
def open_local_model_runner(context: RunContext[JobSettings]) -> Iterator["ModelRunner"]:
    """For a few seconds' work, which this process does on its CPUs whatever the cluster."""
    settings = ModelSettings(language=context.settings.language, cluster=Cluster(), device="cpu")
    with RayEngine(apply_device(settings.cluster, "cpu")) as ray:
        models = context.keep(_list_models)
        yield ModelRunner(settings, context.store, ray, True, models, context.engine)


def _list_models() -> dict[MakeWorker[Any], Any]:
    return {}


def apply_device(cluster: Cluster, device: Device | Literal["auto"]) -> Cluster:
    """Return the cluster with the GPUs that ``device`` asks for, and refuse any it cannot have."""
    if device == "auto":
        return cluster
    if device == "cuda" and cluster.gpus_per_actor == 0:
        raise LexrelError(
            "device=cuda needs a GPU, but cluster.gpus_per_actor is 0. Leave one of them out."
        )
    if device == "cuda" and cluster.address is None:
        choose_device(device)  # It gives PyTorch's own reason for having no GPU.
    if cluster.gpus_per_actor is None:
        return replace(cluster, gpus_per_actor=int(device == "cuda"))
    return cluster


@dataclass(frozen=True)
class ModelRunner:
    """Chooses the device, the arithmetic and the engine for the stages that need a model.

    Wherever they run, each process loads a model once for the whole run.

    Attributes:
        is_in_process: Whether Ray is ruled out, as it is for the API.
        models: The workers of ``stages`` that this process has made. The API keeps them.
        engine: The caller's own, for ``stages``.
    """

    settings: ModelSettings
    store: Store
    ray: RayEngine
    is_in_process: bool = False
    models: dict[MakeWorker[Any], Any] = field(default_factory=dict)
    engine: Engine | None = None
    _step_workers: dict[MakeWorker[Any], Any] = field(default_factory=dict)

    def uses_ray(self, is_large: bool) -> bool:
        """Tell whether work goes to Ray. Work is large if it takes longer than Ray's start."""
        if self.settings.cluster.is_chosen or self.ray.has_pool:
            return True
        return is_large and self._count_local_actors() > 1

    def stages(self, small_size: int, threads: int = 1) -> StageRunner:
        """Return a runner for which work past ``small_size`` is large.

        ``threads`` is how many stages run at once, if they stay in this process.
        """

        local = self.engine or LocalEngine(threads=threads, workers=self.models)

        def choose_engine(size: int) -> Engine:
            return self.ray if self.uses_ray(size > small_size) else local

        return StageRunner(self.store, choose_engine)

    def steps(self, store: Store, is_large: bool) -> StageRunner:
        """Return a runner for work on tables, which needs what the actors have loaded."""
        local = self._engine_for_tables()
        return StageRunner(store, lambda _: self.ray if self.uses_ray(is_large) else local)

    def chores(self, store: Store, is_large: bool, reads: Location | None) -> StageRunner:
        """Return a runner for work that needs no model, and so stays beside what it ``reads``.

        That is ``None`` if only the driver can read it.
        """
        local = self._engine_for_tables()
        is_reached = reads is not None and all(map(self.ray.reaches, (store.root, reads)))

        def choose_engine(_: int) -> Engine:
            return RayReaders(self.ray) if is_reached and self.uses_ray(is_large) else local

        return StageRunner(store, choose_engine)

    def count_workers(self, tasks: int) -> int:
        """Return among how many actors so many tasks would be shared. It is 1 without Ray."""
        if self.settings.cluster.is_chosen:
            return self.ray.count_actors(tasks)
        return min(tasks, self._count_local_actors())

    def choose_runtime(self, allows_int16: bool = False) -> Runtime:
        """Return the device, the arithmetic and the batch size for the workers."""
        settings = self.settings
        has_gpu = settings.device != "cpu" and self.ray.gpus_per_actor
        device: Device = "cuda" if has_gpu else "cpu"
        return choose_runtime(device, settings.precision, settings.batch_tokens, allows_int16)

    def choose_own_device(self) -> Device:
        """Return the device for the driver's own work, such as the search of discovery."""
        is_allowed = self.settings.device != "cpu" and self.settings.cluster.gpus_per_actor != 0
        return "cuda" if is_allowed and count_gpus() else "cpu"

    def share(self, checkpoint: Checkpoint) -> Checkpoint:
        """Copy a local model to the object store, if the nodes of another cluster need it."""
        is_apart = self.settings.cluster.address and not self.store.root.is_local
        return checkpoint.share_through(self.store.root / "models") if is_apart else checkpoint

    def _count_local_actors(self) -> int:
        """Return how many actors this machine could keep busier than one process does."""
        if self.is_in_process:
            return 1
        if self.ray.gpus_per_actor:
            return count_gpus()
        cores = cpu_count()
        if cores <= _CORES_PER_PROCESS:
            return 1
        return plan_pool(self.ray.cluster, 0, [{"CPU": cores}], tasks=cores).actors

    def _engine_for_tables(self) -> LocalEngine:
        return LocalEngine(threads=count_table_threads(), workers=self._step_workers)


def count_table_threads() -> int:
    """Return how many blocks of a table this process works on at once."""
    return min(cpu_count(), _CORES_PER_PROCESS)
