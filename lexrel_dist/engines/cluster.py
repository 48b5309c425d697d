"""What the user asks of a cluster, and how many actors a given set of nodes can hold."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from lexrel_dist.keys import Role, key

Resources = Mapping[str, float]

# More copies of a model on one node cost memory and gain little over more threads.
_CPU_ACTORS_PER_NODE = 4
_CPUS_PER_GPU = 4


_cluster_key = partial(key, role=Role.NO_EFFECT, rare=True)


@dataclass(frozen=True, kw_only=True)
class Cluster:
    """The ``cluster`` settings. ``None`` means "whatever suits the nodes"."""

    address: str | None = _cluster_key(None, "The Ray head to join, as HOST:PORT")
    actors: PositiveInt | None = _cluster_key(None, "How many Ray actors")
    gpus_per_actor: Annotated[int, Field(ge=0, le=1)] | None = _cluster_key(None, "0 or 1")
    cpus_per_actor: PositiveInt | None = _cluster_key(
        None, "Also an actor's number of threads; up to 4 by default beside a GPU"
    )
    spark_master: str | None = _cluster_key(None, "The Spark master, as spark://HOST:PORT")
    spark_cores: PositiveInt | None = _cluster_key(
        None, "The most cores that Spark uses; each task may take about 2 GB"
    )
    wait_seconds: NonNegativeFloat = _cluster_key(
        30, "How long to wait for an autoscaler's nodes, or for a first Spark worker"
    )
    # Whether the user gave +cluster or one of these keys, and so wants an engine for any work.
    is_chosen: bool = False


@dataclass(frozen=True)
class Pool:
    """A number of identical actors."""

    actors: int
    cpus: float
    gpus: int

    @property
    def threads(self) -> int:
        return max(1, int(self.cpus))

    def __str__(self) -> str:
        return f"{self.actors} actor(s), each with {self.cpus:g} CPU and {self.gpus} GPU"


def plan_pool(cluster: Cluster, gpus: int, nodes: Sequence[Resources], tasks: int) -> Pool:
    """The pool to ask for. It may be more than ``nodes`` can hold: see ``capacity``."""
    useful = [node for node in nodes if node.get("CPU", 0) and node.get("GPU", 0) >= gpus]
    if cluster.cpus_per_actor:
        cpus: float = cluster.cpus_per_actor
    elif gpus:
        # A few CPUs tokenise for each GPU, and a node with fewer CPUs than GPUs shares them.
        share = min((node["CPU"] / node["GPU"] for node in useful), default=1)
        cpus = min(math.floor(share), _CPUS_PER_GPU) or math.floor(100 * share) / 100
    else:
        smallest = min((node["CPU"] for node in useful), default=1)
        cpus = math.ceil(smallest / _CPU_ACTORS_PER_NODE)
        if cluster.actors:
            cpus = max(1, smallest // math.ceil(cluster.actors / max(1, len(useful))))
    room = capacity(Pool(1, cpus, gpus), nodes)
    return Pool(cluster.actors or max(1, min(room, tasks)), cpus, gpus)


def capacity(pool: Pool, nodes: Sequence[Resources]) -> int:
    """How many of the pool's actors fit. An actor cannot span two nodes."""
    needs = {"CPU": pool.cpus, "GPU": pool.gpus}
    return sum(
        min(int(node.get(name, 0) / amount + 1e-6) for name, amount in needs.items() if amount)
        for node in nodes
    )
