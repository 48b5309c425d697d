"""How PyTorch's work is shared among the cores of this machine."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch
from joblib import cpu_count

from lexrel_dist.models.runtime import Runtime

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def limit_torch_threads() -> None:
    """Lower PyTorch's number of threads to a container's CPU limit, which it does not see."""
    torch.set_num_threads(min(torch.get_num_threads(), cpu_count()))


def map_batches(
    run: Callable[[Batch], Result], batches: Iterable[Batch], runtime: Runtime
) -> list[Result]:
    """Run the batches without gradients, and return their results in order.

    In int16, each core takes whole batches. If the cores shared each product, they would spend
    much of their time waiting for each other.
    """
    run = torch.inference_mode()(run)
    threads = torch.get_num_threads()
    if runtime.precision != "int16" or threads == 1:
        return list(map(run, batches))
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(run, batches))
    finally:
        torch.set_num_threads(threads)
