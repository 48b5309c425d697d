"""The device and the precision that a model runs with."""

from dataclasses import dataclass
from typing import Literal

Precision = Literal["fp32", "bf16", "int16"]
Device = Literal["cpu", "cuda"]


def processor_has(instructions: str) -> bool:
    """Tell whether this machine's processor has an instruction set, named as LLVM names it."""
    import llvmlite.binding

    return bool(llvmlite.binding.get_host_cpu_features().get(instructions))


def runs_int16() -> bool:
    """Tell whether this machine's processor has the instructions for ``precision=int16``."""
    return processor_has("avx2")


@dataclass(frozen=True)
class Runtime:
    """The device, precision and batch size of a model. Only ``precision`` can change a score."""

    device: Device = "cpu"
    precision: Precision = "fp32"
    batch_tokens: int = 1024
