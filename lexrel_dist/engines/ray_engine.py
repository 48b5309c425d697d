"""One pool of Ray Data actors for a whole run.

This module sizes the pool, and turns each of Ray's endless waits into an error. The datasets
themselves are in ``ray_datasets.py``.
"""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lexrel_dist.engines import ray_resources
from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import MakeWorker, Result, Shard, progress_bar
from lexrel_dist.engines.pools import Pool, Resources, capacity, count_useful_actors, plan_pool
from lexrel_dist.engines.ray_actors import Outcome
from lexrel_dist.engines.ray_session import ray_session
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.models.devices import count_gpus

if TYPE_CHECKING:  # It imports Ray.
    from lexrel_dist.engines.ray_datasets import PoolStream

log = logging.getLogger(__name__)


class RayEngine(ExitStack):
    """Starts or joins Ray when there is first something to do, and leaves it on exit.

    Its actors stay until then, and each keeps the workers that it has made.
    """

    def __init__(self, cluster: Cluster) -> None:
        super().__init__()
        self.cluster = cluster
        self._is_connected = False
        self._tasks_expected = 1
        self._stream: PoolStream | None = None

    @property
    def has_pool(self) -> bool:
        """Whether the actors of this run have been started."""
        return self._stream is not None

    def reaches(self, location: Location) -> bool:
        """Actors reach all but the driver's memory and, if they may be elsewhere, its disk."""
        if location.is_local:
            return self.cluster.address is None
        return location.fs.protocol != "memory"

    @cached_property
    def gpus_per_actor(self) -> int:
        """1 if the user asked for GPUs, or there is one, or an autoscaler starts one; else 0."""
        cluster = self.cluster
        if cluster.gpus_per_actor is not None:
            return cluster.gpus_per_actor
        if cluster.address is None:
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

    def count_actors(self, tasks: int) -> int:
        """Return how many actors so many tasks would get. The pool will start with that many."""
        self._tasks_expected = max(self._tasks_expected, tasks)
        return self._obtain_pool(tasks).actors

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result as it finishes. Two threads may call a worker."""
        if not shards:
            return
        stream = self._stream or self._start_pool(max(len(shards), self._tasks_expected))
        # If the caller abandons the results, the run ends before the connection does: any later
        # call to Ray would start a new one.
        with self.enter_context(ExitStack()) as stack:
            unless_finished = stack.enter_context(ExitStack())
            unless_finished.callback(self._stop_pool)
            results = _follow(stream.run(make_worker, shards), shards, title, unit)
            for done, result in enumerate(stack.enter_context(closing(results)), 1):
                if done == 1:
                    # The pool holds its resources by now, so any further demand needs new nodes.
                    self._ask_for_more(stream.pool, len(shards), stack)
                if done == len(shards):
                    unless_finished.pop_all()
                yield result

    def _start_pool(self, tasks: int) -> "PoolStream":
        cluster, pool = self.cluster, self._obtain_pool(tasks)
        from lexrel_dist.engines.ray_datasets import PoolStream

        log.info("Starting a pool of %s.", pool)
        may_grow = cluster.actors is None
        self._stream = PoolStream(pool, may_grow, cluster.wait_seconds, self.reaches)
        self.callback(self._stop_pool)
        return self._stream

    def _stop_pool(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _nodes(self) -> list[Resources]:
        """Return the live nodes. The first call starts or joins Ray."""
        if not self._is_connected:
            self.enter_context(ray_session(self.cluster.address))
            self._is_connected = True
        return ray_resources.list_nodes()

    def _obtain_pool(self, tasks: int) -> Pool:
        """Plan the pool, and check that it fits: Ray waits for ever for what does not exist."""
        cluster = self.cluster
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
        if self.cluster.address and self.cluster.actors is None and missing > 0:
            stack.enter_context(ray_resources.asking_for(replace(pool, actors=missing)))


@dataclass(frozen=True)
class RayReaders:
    """Runs shards that need no model as Ray Data's read tasks, so that no GPU waits for them.

    If the pool already holds the CPUs, or other jobs do, the shards go to the pool.
    """

    ray: RayEngine

    def reaches(self, location: Location) -> bool:
        """Tell whether the cluster's nodes can open the location."""
        return self.ray.reaches(location)

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result."""
        self.ray.count_actors(1)  # It connects, and refuses a cluster that is too small.
        if self.ray.has_pool or not ray_resources.has_free_cpu():
            return self.ray.map(make_worker, shards, title, unit)
        from lexrel_dist.engines.ray_datasets import read_shards

        outcomes = read_shards(make_worker, shards, self.ray.cluster.wait_seconds)
        return self.ray.enter_context(closing(_follow(outcomes, shards, title, unit)))


def _follow(
    outcomes: Generator[Outcome, None, None], shards: Sequence[Shard[Any]], title: str, unit: str
) -> Generator[tuple[int, Any], None, None]:
    """Yield each shard's index and result, with a progress bar. Raise the first error."""
    with progress_bar(shards, title, unit) as progress, closing(outcomes):
        for outcome in outcomes:
            if isinstance(outcome.result, Exception):
                raise outcome.result
            if outcome.losses:
                log.warning("An actor or its node was lost, and its shard was run again.")
            progress.update(shards[outcome.number].size)
            yield outcome.number, outcome.result
