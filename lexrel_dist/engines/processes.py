"""Running tasks on this machine's cores, for work that would be over before Spark had started.

Each worker is a new Python process, since a fork would inherit the locks of the driver's threads.
It has a pipe of its own, so that its death is always seen: Python's pools share one, and can hang.
"""

import importlib
import logging
import os
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, Pipe
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import psutil
from joblib import cpu_count

from lexrel_dist.collector import collect_rarely
from lexrel_dist.engines.engine import (
    Exchange,
    MakeWorker,
    Result,
    Shard,
    is_transient,
    shuffle_in_memory,
    track_progress,
)
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.imports import own_this_process

Task = Callable[[Any], Any]

_BYTES_PER_WORKER = 2 * 2**30
_PAUSES_BETWEEN_ATTEMPTS = (0.5, 1, 2)
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
# Ctrl-C is left to the driver, from before the imports on.
_WORKER_PROGRAM = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
from {__name__} import serve
serve(int(sys.argv[1]), sys.argv[2])
"""


def count_processes() -> int:
    """Return how many processes this machine has the cores and the memory for."""
    return max(1, min(cpu_count(), psutil.virtual_memory().total // _BYTES_PER_WORKER))


class _Order(NamedTuple):
    """A shard that waits for whichever process is free first."""

    task: Task
    shard: Shard[Any]
    outcome: Future[Any]

    def fill(self, call: Callable[[Task, Any], Any]) -> None:
        if not self.outcome.set_running_or_notify_cancel():
            return
        try:
            self.outcome.set_result(call(self.task, self.shard.build()))
        except Exception as error:
            self.outcome.set_exception(error)


class ProcessEngine(ExitStack):
    """Shares tasks between the driver and workers, which start with the first and end on exit.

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
        vars(self).pop("_waiting", None)

    @cached_property
    def _waiting(self) -> "SimpleQueue[_Order | None]":
        """The orders that nobody has taken. A thread for each worker takes them to its pipe."""
        waiting: SimpleQueue[_Order | None] = SimpleQueue()
        path = os.pathsep.join(each for each in sys.path if isinstance(each, str))
        environment = os.environ | _ONE_THREAD | {"PYTHONPATH": path}
        for _ in range(self._cores - 1):
            ours, theirs = Pipe()
            with theirs:
                command = [sys.executable, "-P", "-c", _WORKER_PROGRAM, str(theirs.fileno())]
                worker = subprocess.Popen(
                    [*command, self._module], pass_fds=[theirs.fileno()], env=environment
                )
            self.enter_context(worker)
            self.callback(worker.kill)
            self.callback(waiting.put, None)
            threading.Thread(target=_relay, args=(waiting, ours), daemon=True).start()
        return waiting

    def _run(
        self, task: Task, shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[Any]:
        return track_progress(self._share(task, shards), shards, title, unit)

    def _share(self, task: Task, shards: Sequence[Shard[Any]]) -> Iterator[Any]:
        """Yield the results in order, and work here whenever the next is not ready."""
        if not shards:
            return
        waiting = self._waiting
        orders = [_Order(task, shard, Future()) for shard in reversed(shards)]
        for order in reversed(orders[:-1]):
            waiting.put(order)
        try:
            # A lone task thus stays with the driver, which has the last one's dictionaries loaded.
            orders[-1].fill(_attempt)
            while orders:
                with suppress(Empty):
                    while not orders[-1].outcome.done() and (taken := waiting.get_nowait()):
                        taken.fill(_attempt)
                yield orders.pop().outcome.result()
        finally:
            for order in orders:
                order.outcome.cancel()


def _relay(waiting: "SimpleQueue[_Order | None]", pipe: Connection) -> None:
    """Wait until the worker is ready, and then hand it one order after another."""
    with pipe, suppress(EOFError, OSError):  # The others do without a worker that never starts.
        pipe.recv()
        while order := waiting.get():
            order.fill(partial(_ask, pipe))
            del order  # Its result may be large.


def _ask(pipe: Connection, task: Task, work: Any) -> Any:
    try:
        pipe.send((task, work))
        result, error, records = pipe.recv()
    except (EOFError, OSError) as cause:
        raise LexrelError(
            "A worker was killed, most likely for want of memory. Finished tasks are stored, so "
            "the same command resumes. To start no worker, set LOKY_MAX_CPU_COUNT=1."
        ) from cause
    for record in records:
        logger = logging.getLogger(record.name)
        if logger.isEnabledFor(record.levelno):
            logger.handle(record)
    if error:
        raise error
    return result


@collect_rarely()
def serve(descriptor: int, module: str) -> None:
    """Be a worker, until the driver closes the pipe or dies. Warnings go to the driver's log."""
    own_this_process()
    logged: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger("lexrel_dist").addHandler(QueueHandler(logged))
    importlib.import_module(module)
    with Connection(descriptor) as pipe, suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            result, error = _answer(*pipe.recv())
            pipe.send((result, error, [logged.get() for _ in range(logged.qsize())]))


def _answer(task: Task, work: Any) -> tuple[Any, Exception | None]:
    try:
        return _attempt(task, work), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error


def _attempt(task: Task, work: Any) -> Any:
    """Run a task, and try again after a fault of storage that may pass, as Spark would."""
    for pause in _PAUSES_BETWEEN_ATTEMPTS:
        try:
            return task(work)
        except Exception as error:
            if not is_transient(error):
                raise
        time.sleep(pause)
    return task(work)


def _work(make_worker: MakeWorker[Result], work: Any) -> Result:
    return make_worker()(work)
