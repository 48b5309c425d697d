"""Finding this machine's GPUs, and choosing how a model runs on a GPU or a CPU.

A run whose work is all stored needs these answers too, so PyTorch is imported only for a GPU.
"""

import logging
import re
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.runtime import Device, Precision, Runtime, runs_int16

log = logging.getLogger(__name__)

_OLDER_BUILD = (
    "For a driver older than 580, or a V100 or P100, install torch from "
    "https://download.pytorch.org/whl/cu126."
)
_NEWER_BUILD = (
    "Install a build for a later CUDA, as the default one is. The cu126 build ends at the H100."
)
_ARCHITECTURE = re.compile(r"(sm|compute)_(\d+)")
# The files through which Linux reaches the cards of NVIDIA, of AMD, of WSL and of a Jetson.
_DEVICE_FILES = ("nvidia*", "kfd", "dxg", "nvmap")


def choose_runtime(
    device: Device,
    precision: Precision | Literal["auto"] = "auto",
    batch_tokens: int | None = None,
    allows_int16: bool = False,
) -> Runtime:
    """Return a runtime with the device's defaults for whatever is not given.

    Small batches keep a CPU in cache, and large ones keep a GPU busy. ``allows_int16`` is for
    work whose results int16 does not harm, where it is the default on a CPU that can run it.
    """
    if device == "cpu":
        if precision == "auto":
            precision = "int16" if allows_int16 and runs_int16() else "fp32"
        default_tokens = 480 if precision == "int16" else 1024
        return Runtime(device, precision, batch_tokens or default_tokens)
    if precision == "int16":
        raise LexrelError("precision=int16 is for CPUs. On a GPU use bf16 or fp32.")
    if precision == "auto":
        precision = "fp32" if _lacks_bf16() else "bf16"
    return Runtime(device, precision, batch_tokens or 65_536)


def choose_device(asked: Device | Literal["auto"]) -> Device:
    """Return the device for work in this process, and refuse a GPU that cannot be used."""
    if asked == "auto":
        return "cuda" if count_gpus() else "cpu"
    check_device(Runtime(asked))
    return asked


def count_gpus() -> int:
    """Count the GPUs that PyTorch can use here, and say so if it cannot use one that is there."""
    has_card = any(any(Path("/dev").glob(name)) for name in _DEVICE_FILES)
    if not has_card and "torch" not in sys.modules:
        return 0
    count, complaint = _look_for_gpus()
    if complaint:
        log.warning("Running on CPUs, since PyTorch cannot use the GPU: %s", complaint)
    return count


def _lacks_bf16() -> bool:
    """Tell whether this machine has a GPU that could only emulate bf16, such as a T4."""
    import torch

    has_gpu = _look_for_gpus()[0] > 0
    return has_gpu and not torch.cuda.is_bf16_supported(including_emulation=False)


def check_device(runtime: Runtime) -> None:
    """Refuse to load a model on a GPU that is missing or cannot run it."""
    if runtime.device == "cpu":
        return
    import torch

    count, complaint = _look_for_gpus()
    if not count:
        raise LexrelError(
            "A GPU was asked for, but PyTorch can use none on this node. "
            f"{complaint or _explain_missing_gpu()} To run on CPUs, pass device=cpu."
        )
    if runtime.precision == "bf16" and _lacks_bf16():
        raise LexrelError(f"The {torch.cuda.get_device_name()} has no bf16. Pass precision=fp32.")


def _explain_missing_gpu() -> str:
    """Return the reason for having no GPU, when PyTorch has given none unasked."""
    import torch

    if not torch.version.cuda:
        return f"torch {torch.__version__} is built for CPUs. Install a CUDA build of torch."
    advice = "In a container, the driver's libraries must be on LD_LIBRARY_PATH."
    try:
        torch.cuda.init()
    except RuntimeError as error:
        return f"PyTorch says: {str(error).splitlines()[0].rstrip('.')}. {advice}"
    return advice


@cache
def _look_for_gpus() -> tuple[int, str]:
    """Return the number of usable GPUs and, if PyTorch gave one, its reason for having none."""
    import torch

    # PyTorch reports an old driver as a warning, and a lack of kernels only when one is run.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if not count:
        return 0, f"{caught[0].message} {_OLDER_BUILD}" if caught else ""
    major, minor = torch.cuda.get_device_capability()
    capability = 10 * major + minor
    found = _ARCHITECTURE.findall(" ".join(torch.cuda.get_arch_list()))
    built = [(kind, int(number)) for kind, number in found]
    not_later = [(kind, number) for kind, number in built if number <= capability]
    # Machine code runs only within its major version. The driver compiles PTX for any later card.
    if not built or any(kind == "compute" or number // 10 == major for kind, number in not_later):
        return count, ""
    card, remedy = torch.cuda.get_device_name(), _NEWER_BUILD if not_later else _OLDER_BUILD
    return 0, f"This build of torch has no kernels for the {card}. {remedy}"
