"""Starting a private Spark on this machine, or joining the master that the user named."""

import ipaddress
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from lexrel_dist import extras
from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.credentials import Credentials
from lexrel_dist.engines.engine_logs import native_stderr_to, new_log
from lexrel_dist.engines.environment import environment_with
from lexrel_dist.errors import LexrelError

log = logging.getLogger(__name__)

# As a master, this leaves the choice to spark-submit.
SUBMITTED = "submitted"
_CONNECT_SECONDS = 10
_STANDALONE_PORT = 7077
_SETTINGS = {
    "spark.app.name": "lexrel-dist",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "WARN",
    # Python does the work, so the JVM needs no second compiler and no collector threads.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


@contextmanager
def spark_context(cluster: Cluster) -> Iterator[Any]:
    """A ``SparkContext``. One that the caller already has is kept."""
    from pyspark import SparkConf, SparkContext

    if SparkContext._active_spark_context:
        yield SparkContext.getOrCreate()
        return
    master = cluster.spark_master or f"local[{cluster.spark_cores or '*'}]"
    settings = _SETTINGS | ({} if master == SUBMITTED else {"spark.master": master})
    environment = {"PYSPARK_PYTHON": os.environ.get("PYSPARK_PYTHON", sys.executable)}
    if master == SUBMITTED and "PYSPARK_GATEWAY_PORT" not in os.environ:
        raise LexrelError(
            "This +cluster is for a job that spark-submit or Spark's operator starts."
        )
    if java := extras.own_java_home():
        environment["JAVA_HOME"] = str(java)
    if is_private := master.startswith("local"):
        settings["spark.authenticate"] = "true"  # Or any user of this machine could join.
    elif cluster.spark_cores:
        settings["spark.cores.max"] = str(cluster.spark_cores)
    if is_private or _is_on_loopback(master):
        environment |= {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "127.0.0.1"}
    engine_log = new_log("spark")
    action = "Starting Spark on this machine" if is_private else f"Joining Spark at {master}"
    log.info("%s. Its log is %s.", action, engine_log)
    try:
        with environment_with(environment), native_stderr_to(engine_log):
            context = SparkContext(conf=SparkConf().setAll(list(settings.items())))
    except Exception as error:  # PySpark, Py4J and Java each have their own.
        cause = (
            (engine_log.read_text(errors="replace").strip() or str(error)).splitlines()[-1].strip()
        )
        raise LexrelError(
            f"Cannot start Spark: {cause} It needs Java 17 or later, which '{extras.INSTALL}' "
            "installs, and cluster.spark_master, if given, like spark://HOST:PORT."
        ) from error
    with context:
        context.environment.update(Credentials().variables)
        yield context


def _is_on_loopback(master: str) -> bool:
    """Also checks that a standalone master answers: Spark would retry for a minute."""
    if not master.startswith("spark://") or "," in master:
        return False
    try:
        url = urlsplit(master)
        address = url.hostname, url.port or _STANDALONE_PORT
        with socket.create_connection(address, _CONNECT_SECONDS) as connection:
            return ipaddress.ip_address(connection.getpeername()[0]).is_loopback
    except (OSError, ValueError) as error:
        raise LexrelError(
            f"Cannot reach the Spark master at {master}: {error}. Check cluster.spark_master."
        ) from error
