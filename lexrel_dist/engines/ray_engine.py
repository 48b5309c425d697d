"""A Ray Data actor pool that builds one worker per actor and maps it over shards.

Ray Data deals out the shards, holds them back while the pool is busy, restarts a lost actor, runs
its shards again, and grows the pool when nodes join. This module sizes the pool, and turns each of
Ray's endless waits into an error.
"""

import logging
import pickle
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from lexrel_dist.engines import ray_resources
from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.credentials import Credentials
from lexrel_dist.engines.engine import MakeWorker, Result, Shard, progress_bar
from lexrel_dist.engines.pools import Pool, Resources, capacity, count_useful_actors, plan_pool
from lexrel_dist.engines.ray_actors import (
    RETRIES,
    Attempts,
    Outcome,
    PassingStorageError,
    ShardActor,
    actor_failure,
    pack_shard,
)
from lexrel_dist.engines.ray_session import ray_session
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

log = logging.getLogger(__name__)

# One call has the model while the other prepares its input.
_CALLS_PER_ACTOR = 2
_ACTOR_START_SECONDS = 120


class RayEngine(ExitStack):
    """Starts or joins Ray when there is first something to do, and leaves it on exit.

    The actors read and write the ``store`` themselves, unless it is on the driver's disk and they
    may be on other machines.
    """

    def __init__(self, cluster: Cluster, store: Location | None = None) -> None:
        super().__init__()
        self._cluster = cluster
        self._is_connected = False
        self.reaches_store = store is not None and _is_within_reach(store, cluster)

    @cached_property
    def gpus_per_actor(self) -> int:
        """1 if the user asked for GPUs, or there is one, or an autoscaler starts one; else 0."""
        cluster = self._cluster
        if cluster.gpus_per_actor is not None:
            return cluster.gpus_per_actor
        if cluster.address is None:
            from lexrel_dist.models.devices import count_gpus  # It imports PyTorch.

            return min(1, count_gpus())
        if any(node.get("GPU") for node in self._nodes()):
            return 1
        if not ray_resources.is_head_alone():
            return 0
        log.info("The cluster has no worker, so a GPU is asked for. device=cpu skips this.")
        if ray_resources.wait_for_room(Pool(actors=1, cpus=1, gpus=1), cluster.wait_seconds):
            return 1
        log.warning("No GPU came, so CPUs are used. To wait longer, raise cluster.wait_seconds.")
        return 0

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result as it finishes. Two threads may call a worker."""
        if not shards:
            return
        pool = self._obtain_pool(len(shards))
        log.info("Running %d shard(s) on %s.", len(shards), pool)
        done: Counter[str] = Counter()
        # If the caller abandons the results, the run ends before the connection does: any later
        # call to Ray would start a new one.
        with self.enter_context(ExitStack()) as stack:
            progress = stack.enter_context(progress_bar(shards, title, unit))
            attempts = self._start_attempts(stack)
            outcomes = stack.enter_context(closing(self._run(make_worker, shards, pool, attempts)))
            for outcome in outcomes:
                if isinstance(outcome.result, Exception):
                    raise outcome.result
                if outcome.losses:
                    log.warning("An actor or its node was lost, and its shard was run again.")
                if not done:
                    # The pool holds its resources by now, so any further demand needs new nodes.
                    self._ask_for_more(pool, len(shards), stack)
                done[outcome.actor] += 1
                progress.update(shards[outcome.index].size)
                yield outcome.index, outcome.result
        for actor, count in sorted(done.items()):
            log.info("Actor %s ran %d shard(s).", actor, count)

    def _run(
        self, make_worker: MakeWorker[Any], shards: Sequence[Shard[Any]], pool: Pool, attempts: Any
    ) -> Generator[Outcome, None, None]:
        import ray.data

        self._configure_ray_data(pool)
        # Largest first, so that no actor is left with a long one at the end.
        order = sorted(range(len(shards)), key=lambda index: -shards[index].size)
        # A block per shard: Ray would merge small ones, and one actor would get them all. Each is
        # built and handed over in turn, and Ray spills to disk those that its memory cannot hold.
        blocks: list[Any] = [
            ray.put(pack_shard(index, shards[index].build(), with_parts=not self.reaches_store))
            for index in order
        ]
        results = ray.data.from_arrow_refs(blocks).map(
            ShardActor,
            fn_constructor_args=(make_worker, pool.threads, Credentials(with_hub=True), attempts),
            compute=ray.data.ActorPoolStrategy(
                min_size=pool.actors,
                max_size=max(pool.actors, len(shards)) if self._may_grow else pool.actors,
                max_tasks_in_flight_per_actor=_CALLS_PER_ACTOR,
                max_concurrent_calls_per_actor=_CALLS_PER_ACTOR,
                enable_true_multi_threading=True,
            ),
            num_cpus=pool.cpus,
            num_gpus=pool.gpus,
        )
        try:
            for block in results.iter_batches(batch_size=None, prefetch_batches=0):
                yield from map(pickle.loads, block["outcome"])
        except ray.exceptions.GetTimeoutError as error:
            raise LexrelError(
                f"The cluster is large enough for {pool}, but they did not start: other jobs may "
                "hold it. Try later, or raise cluster.wait_seconds, or lower cluster.actors."
            ) from error
        except ray.exceptions.RayError as error:
            raise actor_failure(str(error).strip().splitlines()[-1]) from error

    @property
    def _may_grow(self) -> bool:
        return self._cluster.address is not None and self._cluster.actors is None

    def _nodes(self) -> list[Resources]:
        """Return the live nodes. The first call starts or joins Ray."""
        if not self._is_connected:
            self.enter_context(ray_session(self._cluster.address))
            self._is_connected = True
        return ray_resources.list_nodes()

    def _obtain_pool(self, tasks: int) -> Pool:
        """Plan the pool, and check that it fits: Ray waits for ever for what does not exist."""
        cluster = self._cluster
        pool = plan_pool(cluster, self.gpus_per_actor, self._nodes(), tasks)
        if capacity(pool, self._nodes()) < pool.actors and cluster.address:
            ray_resources.wait_for_room(pool, cluster.wait_seconds)
            # Only now is the size of the new nodes known.
            pool = plan_pool(cluster, self.gpus_per_actor, self._nodes(), tasks)
        if capacity(pool, nodes := self._nodes()) < pool.actors:
            cpus, gpus = (sum(node.get(name, 0) for node in nodes) for name in ("CPU", "GPU"))
            where = f"the cluster at {cluster.address}" if cluster.address else "this machine"
            raise LexrelError(
                f"The job asks for {pool}, but {where} has {cpus:g} CPU and {gpus:g} GPU. Choose "
                "another +cluster, or lower cluster.actors or cluster.gpus_per_actor; if an "
                "autoscaler needs longer, raise cluster.wait_seconds."
            )
        return pool

    def _ask_for_more(self, pool: Pool, tasks: int, stack: ExitStack) -> None:
        """Ask any autoscaler for the actors that the work could keep busy, until ``stack`` ends."""
        missing = count_useful_actors(tasks) - pool.actors
        if self._may_grow and missing > 0:
            stack.enter_context(ray_resources.asking_for(replace(pool, actors=missing)))

    def _start_attempts(self, stack: ExitStack) -> Any:
        """Start the counter of attempts on the driver's node, until ``stack`` ends."""
        import ray

        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        attempts: Any = ray.remote(num_cpus=0, label_selector=here)(Attempts).remote()
        stack.callback(ray.kill, attempts)
        return attempts

    def _configure_ray_data(self, pool: Pool) -> None:
        import ray.data

        wait_seconds = self._cluster.wait_seconds
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = False
        context.print_on_execution_start = False
        # Work is dealt out once every actor is up, or the first would take it all.
        context.wait_for_min_actors_s = int(wait_seconds + _ACTOR_START_SECONDS)
        # The pool grows, as far as there is room, whenever all its actors are busy.
        context.autoscaling_config.actor_pool_util_upscaling_threshold = 1.0
        context.retried_map_errors = [PassingStorageError.__name__]
        context.max_map_retries = RETRIES
        # One shard may be a whole training, so the nodes are watched and not the clock.
        context.execution_no_progress_timeout_s = -1
        watch: Any = partial(ray_resources.NodeWatch, pool, wait_seconds)
        context.custom_execution_callback_classes = [watch]
        for handler in logging.getLogger("ray.data").handlers:
            if handler.name == "console":
                handler.setLevel(logging.CRITICAL)


def _is_within_reach(store: Location, cluster: Cluster) -> bool:
    if store.is_local:
        return cluster.address is None
    return store.fs.protocol != "memory"
