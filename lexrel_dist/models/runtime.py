"""The device and the precision that a model runs with."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Precision = Literal["fp32", "bf16", "int16"]
Device = Literal["cpu", "cuda"]

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
# These variables may name another target than this machine, or turn its AVX off.
_NUMBA_TARGET = ("NUMBA_CPU_", "NUMBA_ENABLE_AVX")


def processor_has(instructions: str) -> bool:
    """Tell whether numba compiles for an instruction set, named as LLVM names it."""
    # numba takes a quarter of a second to import, so it is asked only if it has been configured.
    if any(name.startswith(_NUMBA_TARGET) for name in os.environ):
        from numba.core import codegen, config

        chosen: str | None = config.CPU_FEATURES  # type: ignore[attr-defined]
        features = codegen.get_host_cpu_features() if chosen is None else chosen
    else:
        from llvmlite import binding

        features = binding.get_host_cpu_features().flatten()
    return f"+{instructions}" in features.split(",")


def runs_int16() -> bool:
    """Tell whether this machine's processor has instructions that make int16 fast.

    Any other processor gives the same sums in int16, but is better served by fp32.
    """
    return processor_has("avx2")


def suits_int16(config: Mapping[str, Any]) -> bool:
    """Tell from a masked model's ``config.json`` whether our own layers, and so int16, run it."""
    return config.get("model_type") in BERT_FAMILY and not config.get("is_decoder")


@dataclass(frozen=True)
class Runtime:
    """The device, precision and batch size of a model. Only ``precision`` can change a score."""

    device: Device = "cpu"
    precision: Precision = "fp32"
    batch_tokens: int = 1024

    @property
    def shards_at_once(self) -> int:
        """How many threads should take turns with the model, and prepare its input meanwhile.

        In a CPU's floats there is one, since a second set of OpenMP workers costs a third.
        """
        return 4 if self.device == "cuda" else 2 if self.precision == "int16" else 1
