"""What Ray, Spark and this process have in common: each maps a worker over shards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from tqdm import tqdm

Work = TypeVar("Work", covariant=True)
Result = TypeVar("Result")
MakeWorker = Callable[[], Callable[[Any], Result]]


@dataclass(frozen=True)
class Shard(Generic[Work]):
    """A piece of work that is built only when it is about to be sent, and how large it is."""

    build: Callable[[], Work]
    size: int


class Engine(Protocol):
    """Runs shards somewhere.

    Attributes:
        reaches_store: Whether the workers can write to the store. If not, they send back their
            tables, and the driver stores them.
    """

    reaches_store: bool

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        """Yield each shard's index and result, and show progress in ``unit`` under ``title``."""


class LocalEngine:
    """Runs shards one after another in this process, for work that is quicker than a start-up."""

    reaches_store = True

    def map(
        self, make_worker: MakeWorker[Result], shards: Sequence[Shard[Any]], title: str, unit: str
    ) -> Iterator[tuple[int, Result]]:
        worker = make_worker()
        with progress_bar(shards, title, unit) as progress:
            for index, shard in enumerate(shards):
                result = worker(shard.build())
                progress.update(shard.size)
                yield index, result


def progress_bar(shards: Sequence[Shard[Any]], title: str, unit: str) -> tqdm:
    """Return a bar with an estimate of the time left. It shows only once a second has passed."""
    total = sum(shard.size for shard in shards)
    is_bytes = unit == "bytes"
    label = "B" if is_bytes else f" {unit}"
    return tqdm(desc=title, total=total, unit=label, unit_scale=is_bytes, smoothing=0.05, delay=1)
