"""What the user asks of a cluster."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from lexrel_dist.keys import Role, key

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
