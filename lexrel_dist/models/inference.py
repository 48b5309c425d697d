"""Running PyTorch's networks on the device that was chosen for them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import cache
from typing import TypeVar

import torch
from joblib import cpu_count
from torch.nn.attention import SDPBackend, sdpa_kernel

from lexrel_dist.models.runtime import Device, Runtime

Network = TypeVar("Network", bound=torch.nn.Module)

# cuDNN's kernel is left out: it builds a plan for each shape of batch, and our shapes vary.
_ATTENTION_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]


def copy_to(network: Network, device: Device) -> Network:
    """Return a network on a device. The caller's own stays on the CPU, where it can be saved."""
    return network if device == "cpu" else deepcopy(network).to(device)


@contextmanager
def inference_on(runtime: Runtime) -> Iterator[None]:
    """Run without gradients and with the kernels that suit the device, and then restore both."""
    limit_torch_threads()
    with ExitStack() as stack:
        stack.enter_context(torch.inference_mode())
        if runtime.device == "cuda":
            stack.enter_context(sdpa_kernel(_ATTENTION_KERNELS, set_priority=True))
        if runtime.device == "cuda" and runtime.precision == "bf16":
            # The prediction head stays in fp32. TF32 is still finer than the layers below it.
            matmul = torch.backends.cuda.matmul
            stack.callback(setattr, matmul, "fp32_precision", matmul.fp32_precision)
            matmul.fp32_precision = "tf32"
        yield


def limit_torch_threads() -> None:
    """Lower PyTorch's number of threads to a container's CPU limit, which it does not see."""
    if torch.get_num_threads() > (cores := _count_cores()):
        torch.set_num_threads(cores)


_count_cores = cache(cpu_count)
