"""What the user asks of a cluster."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.keys import Role, key

_cluster_key = partial(key, role=Role.NO_EFFECT, rare=True)
_OWN_KEYS = {"spark.master": "cluster.spark_master", "spark.ui.enabled": "cluster.spark_ui"}
_A_SECRET = re.compile(r"secret|password|token|credential|(access|account).?key", re.IGNORECASE)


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
    spark_conf: dict[str, str | bool | int | float] | None = _cluster_key(
        None, "Spark's own settings, as in cluster.spark_conf.spark.driver.memory=4g"
    )
    spark_ui: bool = _cluster_key(False, "Serve Spark's web page while the job runs")
    wait_seconds: NonNegativeFloat = _cluster_key(
        30, "How long to wait for an autoscaler's nodes, or for a first Spark worker"
    )
    # Whether the user gave +cluster or one of these keys, and so wants an engine for any work.
    is_chosen: bool = False

    def read_spark_conf(self) -> dict[str, str]:
        """Return ``spark_conf`` as texts. No message quotes a value, which may be a secret."""
        settings = {}
        for name, value in (self.spark_conf or {}).items():
            if not name.startswith("spark."):
                raise LexrelError(
                    f"Spark has no setting '{name}'. Give its whole name, as in "
                    "cluster.spark_conf.spark.driver.memory=4g."
                )
            if name in _OWN_KEYS:
                raise LexrelError(f"Pass {_OWN_KEYS[name]}=, and not {name} in cluster.spark_conf.")
            settings[name] = str(value).lower() if isinstance(value, bool) else str(value)
        return settings


def is_secret(name: str) -> bool:
    """Tell whether the value of this setting of Spark's must never be shown."""
    return bool(_A_SECRET.search(name))
