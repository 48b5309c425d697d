"""A Ray Data actor pool that builds one worker per actor and maps it over tasks."""

import logging
import os
import pickle
import socket
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.credentials import Credentials
from lexrel_dist.engines.engine import MakeWorker, Result, Shard, progress_bar
from lexrel_dist.engines.pools import Pool, Resources, capacity, plan_pool
from lexrel_dist.engines.ray_session import ray_session
from lexrel_dist.errors import LexrelError

log = logging.getLogger(__name__)

# One call has the model while the other prepares its input.
_CALLS_PER_ACTOR = 2
_ACTOR_START_SECONDS = 120
# Pools in a row that may die with nothing done, as when an actor always runs out of memory.
_RETRIES = 3
# Tasks wait in Ray's object store, so a pool is given only so many, and the next pool the rest.
_BYTES_PER_WAVE = 64 * 2**20


class RayEngine(ExitStack):
    """Starts or joins Ray when there is first something to do, and leaves it on exit."""

    reaches_store = False

    def __init__(self, cluster: Cluster) -> None:
        super().__init__()
        self._cluster = cluster

    @cached_property
    def gpus_per_actor(self) -> int:
        if self._cluster.gpus_per_actor is not None:
            return self._cluster.gpus_per_actor
        if self._cluster.address is None:
            from lexrel_dist.models.devices import count_gpus  # It imports PyTorch.

            return min(1, count_gpus())
        return int(any(node.get("GPU") for node in self._nodes()))

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result as it finishes. Two threads may call a worker."""
        # Largest first, so that no actor is left with a long one at the end.
        remaining = dict(sorted(enumerate(shards), key=lambda item: -item[1].size))
        self._nodes()  # Ray announces its start, which should not cut through the bar.
        done: Counter[str] = Counter()
        with progress_bar(shards, title, unit) as progress:
            for actor, index, result in self._map_until_done(make_worker, remaining):
                done[actor] += 1
                progress.update(shards[index].size)
                yield index, result
        for actor, count in sorted(done.items()):
            log.info("Actor %s ran %d shard(s).", actor, count)

    def _map_until_done(
        self, make_worker: Callable[[], Any], remaining: dict[int, Shard[Any]]
    ) -> Iterator[tuple[str, int, Any]]:
        failures, is_first = 0, True
        while remaining:
            pool = self._obtain_pool(len(remaining), may_shrink=not is_first)
            log.info("Running %d shard(s) on %s.", len(remaining), pool)
            is_first = False
            try:
                for actor, index, result in self._run(make_worker, remaining, pool):
                    del remaining[index]
                    failures = 0
                    yield actor, index, result
            except self._ray.exceptions.GetTimeoutError as error:
                # Ray takes some seconds to miss a node, so the pool may have counted on a dead one.
                if capacity(pool, self._nodes()) >= pool.actors:
                    raise LexrelError(
                        f"The cluster is large enough for {pool}, but they did not start: other "
                        "jobs may hold it. Try later, or raise cluster.wait_seconds, or lower "
                        "cluster.actors."
                    ) from error
                log.warning("A node was lost. The rest will run on a smaller pool.")
            except self._ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                is_ours = isinstance(error, self._ray.exceptions.RayTaskError)
                if is_ours or (failures := failures + 1) > _RETRIES:
                    raise LexrelError(
                        f"An actor failed: {cause} Finished shards are stored, so the same "
                        "command resumes. If memory ran out, lower cluster.actors."
                    ) from error
                log.warning("An actor or its node was lost. The rest will run on a new pool.")

    def _run(
        self, make_worker: Callable[[], Any], shards: dict[int, Shard[Any]], pool: Pool
    ) -> Iterator[tuple[str, int, Any]]:
        import ray

        self._configure_ray_data()
        # A block per task: Ray would merge small ones, and one actor would get them all.
        results = ray.data.from_arrow(list(_next_wave(shards))).map(
            _Actor,
            fn_constructor_args=(make_worker, pool.threads, Credentials()),
            compute=ray.data.ActorPoolStrategy(
                size=pool.actors,
                max_tasks_in_flight_per_actor=_CALLS_PER_ACTOR,
                max_concurrent_calls_per_actor=_CALLS_PER_ACTOR,
                enable_true_multi_threading=True,
            ),
            num_cpus=pool.cpus,
            num_gpus=pool.gpus,
            # Ray would hold a lost actor's shards for ever if its node never came back.
            max_restarts=0,
            max_task_retries=0,
        )
        blocks = results.iter_batches(batch_size=None, prefetch_batches=0)
        outcomes = (pickle.loads(packed) for block in blocks for packed in block["outcome"])
        for actor, index, result in outcomes:
            if isinstance(result, LexrelError | OSError):
                raise result
            yield actor, index, result

    @cached_property
    def _ray(self) -> Any:
        self.enter_context(ray_session(self._cluster.address))
        import ray

        return ray

    def _nodes(self) -> list[Resources]:
        return [node["Resources"] for node in self._ray.nodes() if node["Alive"]]

    def _obtain_pool(self, tasks: int, may_shrink: bool) -> Pool:
        """Ray waits for ever for resources that do not exist, so they are checked first."""
        pool = plan_pool(self._cluster, self.gpus_per_actor, self._nodes(), tasks)
        if may_shrink:
            pool = replace(pool, actors=max(1, min(pool.actors, capacity(pool, self._nodes()))))
        if capacity(pool, self._nodes()) < pool.actors and self._cluster.address:
            self._wait_for_autoscaler(pool)
        if capacity(pool, nodes := self._nodes()) < pool.actors:
            cpus, gpus = (sum(node.get(name, 0) for node in nodes) for name in ("CPU", "GPU"))
            where = f"the cluster at {self._cluster.address}" if self._cluster.address else None
            raise LexrelError(
                f"The job asks for {pool}, but {where or 'this machine'} has {cpus:g} CPU and "
                f"{gpus:g} GPU. Choose another +cluster, or lower cluster.actors or "
                "cluster.gpus_per_actor; if an autoscaler needs longer, raise cluster.wait_seconds."
            )
        return pool

    def _wait_for_autoscaler(self, pool: Pool) -> None:
        log.info("Waiting up to %g s for room for %s.", self._cluster.wait_seconds, pool)
        # A pending placement group is demand that an autoscaler sees, and it ends with the job.
        demand = self._ray.util.placement_group(
            [{"CPU": pool.cpus, "GPU": pool.gpus}] * pool.actors
        )
        deadline = time.monotonic() + self._cluster.wait_seconds
        while capacity(pool, self._nodes()) < pool.actors and time.monotonic() < deadline:
            time.sleep(0.5)
        self._ray.util.remove_placement_group(demand)

    def _configure_ray_data(self) -> None:
        import ray.data

        # Ray offers no other way to limit retries, so pyproject.toml caps its version.
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = False
        context.print_on_execution_start = False
        # Work is dealt out once every actor is up, or the first would take it all.
        context.wait_for_min_actors_s = int(self._cluster.wait_seconds + _ACTOR_START_SECONDS)
        for handler in logging.getLogger("ray.data").handlers:
            if handler.name == "console":
                handler.setLevel(logging.CRITICAL)


class _Actor:
    def __init__(
        self,
        make_worker: Callable[[], Callable[[Any], Any]],
        threads: int,
        credentials: Credentials,
    ) -> None:
        import ray
        import torch

        gpus = "".join(f" on GPU {gpu}" for gpu in ray.get_gpu_ids())
        self._name = f"{socket.gethostname()}/{os.getpid()}{gpus}"
        torch.set_num_threads(threads)
        os.environ.update(credentials.variables, RAYON_NUM_THREADS=str(threads))
        self._make_worker = make_worker
        self._worker: Callable[[Any], Any] | None = None
        self._building = threading.Lock()

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        try:
            with self._building:
                self._worker = self._worker or self._make_worker()
            result = self._worker(pickle.loads(row["task"]))
        except (LexrelError, OSError) as error:  # Or Ray would bury it in a traceback.
            result = error
        return {"outcome": pickle.dumps((self._name, int(row["index"]), result))}


def _next_wave(shards: dict[int, Shard[Any]]) -> Iterator[pa.Table]:
    """Yield a block of one row for each of the first shards."""
    room = _BYTES_PER_WAVE
    for index, shard in shards.items():
        task = pickle.dumps(shard.build())
        yield pa.table({"index": [index], "task": [task]})
        room -= len(task)
        if room <= 0:
            return
