"""A real standalone Spark master and its workers, on loopback."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyspark

from lexrel_dist import extras


@contextmanager
def standalone_spark(folder, workers):
    """The master's URL. Each worker has one core, and its own folder under ``folder``."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home, url = Path(pyspark.__file__).parent, f"spark://127.0.0.1:{port}"
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_JAVA_OPTS": "-Dspark.master.rest.enabled=false -XX:TieredStopAtLevel=1",
    }
    if java := extras.own_java_home():
        environment["JAVA_HOME"] = str(java)
    processes = []

    def start(role, *arguments):
        command = [home / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--webui-port", "0"]
        with (folder / f"daemon-{len(processes)}.log").open("w") as log:
            command += ["--host", "127.0.0.1", *arguments]
            processes.append(psutil.Popen(command, env=environment, stdout=log, stderr=log))

    def wait_for(text, times):
        deadline = time.monotonic() + 180
        while (folder / "daemon-0.log").read_text().count(text) < times:
            if time.monotonic() > deadline or processes[0].poll() is not None:
                raise subprocess.SubprocessError((folder / "daemon-0.log").read_text())
            time.sleep(0.2)

    try:
        start("master.Master", "--port", str(port))
        wait_for("ALIVE", 1)
        for number in range(workers):
            start("worker.Worker", "--cores", "1", "--work-dir", folder / f"worker-{number}", url)
        wait_for("Registering worker", workers)
        yield url
    finally:
        alive = [process for process in processes if process.poll() is None]
        started = [each for process in alive for each in (process, *process.children(True))]
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(started, 10)
