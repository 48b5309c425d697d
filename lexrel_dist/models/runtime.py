"""Where a model runs, and in which arithmetic."""

from dataclasses import dataclass
from typing import Literal

from lexrel_dist.errors import LexrelError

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
    """Only ``precision`` can change a score."""

    device: Device = "cpu"
    precision: Precision = "fp32"
    batch_tokens: int = 1024

    @classmethod
    def on(
        cls,
        device: Device,
        precision: Precision | Literal["auto"] = "auto",
        batch_tokens: int | None = None,
    ) -> "Runtime":
        """The device's defaults: small batches keep a CPU in cache, large ones keep a GPU busy."""
        if device == "cpu":
            return cls(device, "fp32" if precision == "auto" else precision, batch_tokens or 1024)
        if precision == "int16":
            raise LexrelError("precision=int16 is for CPUs. On a GPU use bf16 or fp32.")
        return cls(device, "bf16" if precision == "auto" else precision, batch_tokens or 65_536)
