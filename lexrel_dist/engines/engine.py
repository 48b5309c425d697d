"""What Ray, Spark and this process have in common: each maps a worker over shards."""

import errno
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

from botocore import exceptions as aws
from tqdm import tqdm

from lexrel_dist.files.locations import Location
from lexrel_dist.threads import map_ahead

Work = TypeVar("Work", covariant=True)
Result = TypeVar("Result")
MakeWorker = Callable[[], Callable[[Any], Result]]
# What a map task sends through a shuffle: the number of a partition, and bytes for it.
Message = tuple[int, bytes]

_LASTING_ERRORS = (
    FileExistsError,
    FileNotFoundError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
)
_LASTING_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ENAMETOOLONG)


@dataclass(frozen=True)
class Shard(Generic[Work]):
    """A piece of work that is built only when it is about to be sent, and how large it is."""

    build: Callable[[], Work]
    size: int


@dataclass(frozen=True)
class Loader:
    """A call that loads a model or makes a worker. Equal ones are made once in each process."""

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def __call__(self) -> Any:
        return self.function(*self.arguments)


class Engine(Protocol):
    """Runs shards somewhere."""

    def reaches(self, location: Location) -> bool:
        """Tell whether the workers can read and write there. If not, the driver must."""

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result, and show progress in ``unit`` under ``title``."""


class Exchange(Protocol[Result]):
    """The tasks on the two sides of a shuffle."""

    @property
    def partitions(self) -> int:
        """The number of tasks that receive."""

    def send(self, work: Any, results: list[Result]) -> Iterator[Message]:
        """Yield a shard's messages, and at last append the task's own result to ``results``."""

    def receive(self, partition: int, messages: Sequence[bytes]) -> Result:
        """Take all the messages for one partition, in the order of the shards that sent them."""


@runtime_checkable
class ShufflingEngine(Engine, Protocol):
    """An engine that can run a group-by."""

    @property
    def cores(self) -> int:
        """How many tasks may run at once."""

    def shuffle(
        self, exchange: Exchange[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> list[Result]:
        """Return the result of each shard, and then that of each partition."""

    def restart_workers(self) -> None:
        """Free what the workers have loaded, if they share this machine's memory."""


@dataclass
class LocalEngine:
    """Runs shards in this process, for work that another engine would not make quicker.

    Attributes:
        cores: The size of the cluster that work is planned for.
        threads: How many shards run at once.
        workers: Those that have been made, which engines may share.
    """

    cores: int = 1
    threads: int = 1
    workers: dict[MakeWorker[Any], Any] = field(default_factory=dict)

    def reaches(self, location: Location) -> bool:
        """Return true, since this process can open whatever the driver can."""
        return True

    def restart_workers(self) -> None:
        """Do nothing, since the only worker is this process."""

    def shuffle(
        self, exchange: Exchange[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> list[Result]:
        """Run the map tasks and then the reduce tasks, with their messages in memory."""
        return shuffle_in_memory(self.run, exchange, shards, title, unit)

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result, from a worker that is kept for later calls."""
        if make_worker not in self.workers:
            self.workers[make_worker] = make_worker()
        yield from enumerate(self.run(self.workers[make_worker], shards, title, unit))

    def run(
        self, task: Callable[[Any], Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[Result]:
        """Yield the task's result for each shard, in order."""
        with closing(map_ahead(lambda shard: task(shard.build()), shards, self.threads)) as results:
            yield from track_progress(results, shards, title, unit)


def shuffle_in_memory(
    run: Callable[[Callable[[Any], Any], Sequence[Shard[Any]], str, str], Iterator[Any]],
    exchange: Exchange[Result],
    shards: Sequence[Shard[Any]],
    title: str,
    unit: str,
) -> list[Result]:
    """Have ``run`` do the map tasks and then the reduce tasks, and hold their messages between."""
    results: list[Result] = []
    inboxes: dict[int, list[bytes]] = {number: [] for number in range(exchange.partitions)}
    for result, messages in run(partial(_send, exchange), shards, title, unit):
        results.append(result)
        for partition, message in messages:
            inboxes[partition].append(message)

    def take(number: int) -> tuple[int, list[bytes]]:
        return number, inboxes.pop(number)

    full = [Shard(partial(take, number), 1) for number in inboxes]
    return [*results, *run(partial(_receive, exchange), full, title, "partitions")]


def _send(exchange: Exchange[Result], work: Any) -> tuple[Result, list[Message]]:
    results: list[Result] = []
    messages = list(exchange.send(work, results))
    return results[0], messages


def _receive(exchange: Exchange[Result], inbox: tuple[int, list[bytes]]) -> Result:
    return exchange.receive(*inbox)


def track_progress(
    results: Iterable[Result], shards: Sequence[Shard[Any]], title: str, unit: str
) -> Iterator[Result]:
    """Yield the results of the shards, which are in order, and move a bar on for each."""
    with progress_bar(shards, title, unit) as progress:
        for result, shard in zip(results, shards, strict=True):
            progress.update(shard.size)
            yield result


def progress_bar(shards: Sequence[Shard[Any]], title: str, unit: str) -> tqdm:
    """Return a bar with an estimate of the time left. It shows only once a second has passed."""
    total = sum(shard.size for shard in shards)
    is_bytes = unit == "bytes"
    label = "B" if is_bytes else f" {unit}"
    return tqdm(desc=title, total=total, unit=label, unit_scale=is_bytes, smoothing=0.05, delay=1)


def is_transient(error: Exception) -> bool:
    """Tell whether an error is one of storage that might be gone at the next attempt."""
    if isinstance(error, OSError):
        return not isinstance(error, _LASTING_ERRORS) and error.errno not in _LASTING_CODES
    return isinstance(error, aws.ConnectionError | aws.HTTPClientError | aws.IncompleteReadError)
