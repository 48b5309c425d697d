"""What runs on Ray's nodes, and the form in which a shard travels there."""

import os
import pickle
import socket
import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import pyarrow as pa

from lexrel_dist.engines.credentials import Credentials
from lexrel_dist.engines.engine import MakeWorker
from lexrel_dist.engines.storage_errors import may_pass
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import STORAGE_ERRORS
from lexrel_dist.store.parts import Part

# How often a shard is run again after a lost actor, and how often after a storage error.
RETRIES = 3


class PassingStorageError(Exception):
    """Has Ray Data wait a little, and then run the shard again."""


@dataclass(frozen=True)
class Outcome:
    """A shard's result or error, and the number of actors that were lost while they ran it."""

    index: int
    result: Any
    actor: str
    losses: int


class Attempts:
    """Counts the actors that have begun each shard. It lives on the driver's node.

    Ray Data restarts a lost actor without limit, even if the shard itself is what kills it.
    """

    def __init__(self) -> None:
        self._actors: defaultdict[int, set[str]] = defaultdict(set)

    def begin(self, index: int, actor_id: str) -> int:
        """Note that an actor begins a shard, and return how many others began it before."""
        self._actors[index].add(actor_id)
        return len(self._actors[index]) - 1


class ShardActor:
    """One actor of the pool. It builds its worker once, and runs it on each row's shard."""

    def __init__(
        self, make_worker: MakeWorker[Any], threads: int, credentials: Credentials, attempts: Any
    ) -> None:
        credentials.apply()
        import ray
        import torch

        gpus = "".join(f" on GPU {gpu}" for gpu in ray.get_gpu_ids())
        self._name = f"{socket.gethostname()}/{os.getpid()}{gpus}"
        self._id = ray.get_runtime_context().get_worker_id()
        torch.set_num_threads(threads)
        os.environ["RAYON_NUM_THREADS"] = str(threads)
        self._make_worker = make_worker
        self._worker: Callable[[Any], Any] | None = None
        self._building = threading.Lock()
        self._attempts = attempts
        self._storage_errors: Counter[int] = Counter()

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        import ray

        index = int(row["index"])
        losses = ray.get(self._attempts.begin.remote(index, self._id))
        # An error that users should read is sent as a result, or Ray would bury it in a traceback.
        try:
            result = self._run(row, losses)
        except LexrelError as error:
            result = error
        except STORAGE_ERRORS as error:
            self._storage_errors[index] += 1
            if may_pass(error) and self._storage_errors[index] <= RETRIES:
                raise PassingStorageError(str(error)) from error
            result = error
        return {"outcome": pickle.dumps(Outcome(index, result, self._name, losses))}

    def _run(self, row: dict[str, Any], losses: int) -> Any:
        if losses > RETRIES:
            raise actor_failure(f"it died {losses} times on one shard.")
        with self._building:
            self._worker = self._worker or self._make_worker()
        return self._worker(pickle.loads(pa.decompress(row["work"], int(row["bytes"]), "zstd")))


def actor_failure(cause: str) -> LexrelError:
    """Return the error that ends a job whose actors cannot finish."""
    return LexrelError(
        f"An actor failed: {cause} Finished shards are stored, so the same command resumes. If "
        "memory ran out, lower cluster.actors."
    )


def pack_shard(index: int, work: Any, with_parts: bool) -> pa.Table:
    """Return a block of one row. ``with_parts`` adds the bytes of the parts that it refers to."""
    pickled = BytesIO()
    (_PartFetcher if with_parts else pickle.Pickler)(pickled).dump(work)
    packed = pa.compress(pickled.getbuffer(), "zstd", asbytes=True)
    return pa.table(
        {"index": [index], "bytes": [pickled.tell()], "work": pa.array([packed], pa.large_binary())}
    )


class _PartFetcher(pickle.Pickler):
    """Pickles each stored part with its content, for an actor that cannot reach the store."""

    def reducer_override(self, value: Any) -> Any:
        return value.fetch().__reduce_ex__(5) if isinstance(value, Part) else NotImplemented
