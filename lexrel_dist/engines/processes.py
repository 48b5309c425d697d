"""Running tasks on this machine's cores, for work that would be over before Spark had started."""

import gc
import importlib
import multiprocessing
import operator
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cached_property, partial
from queue import SimpleQueue
from typing import Any

import psutil
from joblib.externals import loky

from lexrel_dist.collector import RARELY
from lexrel_dist.engines.engine import (
    Exchange,
    LocalEngine,
    MakeWorker,
    Result,
    Shard,
    shuffle_in_memory,
    track_progress,
)
from lexrel_dist.engines.environment import environment_with
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.imports import own_this_process

Call = Callable[[Callable[[Any], Any], Any], Any]

_BYTES_PER_WORKER = 2 * 2**30
_SECONDS_BETWEEN_LOOKS = 0.5
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


def count_processes() -> int:
    """Return how many workers this machine has the cores and the memory for."""
    return max(1, min(loky.cpu_count(), psutil.virtual_memory().total // _BYTES_PER_WORKER))


class ProcessEngine(ExitStack):
    """Shares tasks between the driver and workers, which start with the first and end on exit.

    The workers are new processes, since a fork would inherit the locks of the driver's threads.

    Args:
        cores: How many tasks run at once, one of them in the driver.
        module: What a worker imports before it takes a task.
    """

    def __init__(self, cores: int, module: str) -> None:
        super().__init__()
        self._cores, self._module = cores, module

    @property
    def cores(self) -> int:
        """How many tasks may run at once."""
        return self._cores

    def reaches(self, location: Location) -> bool:
        """Return true, since the workers are on the driver's machine."""
        return True

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result."""
        return enumerate(self._run(partial(_work, make_worker), shards, title, unit))

    def shuffle(
        self, exchange: Exchange[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> list[Result]:
        """Run the map tasks and then the reduce tasks, with their messages in the driver."""
        return shuffle_in_memory(self._run, exchange, shards, title, unit)

    def restart_workers(self) -> None:
        """End the workers, which keep every model that they have loaded. A task starts new ones."""
        self.close()
        vars(self).pop("_idle", None)

    @cached_property
    def _idle(self) -> "SimpleQueue[Call]":
        """A way to call each process that is free. A worker joins once it is ready."""
        # This kind of process does not run the user's main script again, as Python's own would.
        context = loky.backend.get_context("loky")
        preparation = os.getpid(), self._module
        pool = ProcessPoolExecutor(self._cores - 1, context, _prepare_worker, preparation)
        self.callback(pool.shutdown, cancel_futures=True)
        idle: SimpleQueue[Call] = SimpleQueue()
        idle.put(operator.call)

        def call_worker(task: Callable[[Any], Any], work: Any) -> Any:
            return pool.submit(task, work).result()

        others = set(multiprocessing.active_children())
        with environment_with(_ONE_THREAD):
            for _ in range(self._cores - 1):
                pool.submit(int).add_done_callback(lambda _: idle.put(call_worker))
        for worker in set(multiprocessing.active_children()) - others:
            self.callback(worker.terminate)
        return idle

    def _run(
        self, task: Callable[[Any], Any], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[Any]:
        idle = self._idle

        def run_anywhere(shard: Shard[Any]) -> Any:
            call = idle.get()
            try:
                return call(task, shard.build())
            except BrokenProcessPool as error:
                raise LexrelError(
                    "A worker was killed, most likely for want of memory. Finished tasks are "
                    "stored, so the same command resumes. To use fewer cores, pass "
                    "cluster.spark_cores=1."
                ) from error
            finally:
                idle.put(call)

        # A lone task stays with the driver, which has the dictionaries of the last one loaded.
        if len(shards) == 1:
            yield from LocalEngine().run(task, shards, title, unit)
            return
        threads = ThreadPoolExecutor(self._cores)
        try:
            yield from track_progress(threads.map(run_anywhere, shards), shards, title, unit)
        finally:
            threads.shutdown(cancel_futures=True)


def _prepare_worker(driver: int, module: str) -> None:
    """Leave Ctrl-C to the driver, and end with it even if it is killed."""

    def follow_driver() -> None:
        while os.getppid() == driver:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    own_this_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_driver, daemon=True).start()
    gc.set_threshold(*RARELY)
    importlib.import_module(module)


def _work(make_worker: MakeWorker[Result], work: Any) -> Result:
    return make_worker()(work)
