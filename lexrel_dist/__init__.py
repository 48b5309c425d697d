"""Batch jobs that turn text into lexical resources."""

from typing import TYPE_CHECKING, Any

from lexrel_dist.errors import LexrelError

if TYPE_CHECKING:
    from lexrel_dist.api import Hypernymy

__all__ = ["Hypernymy", "LexrelError"]


def __getattr__(name: str) -> Any:
    # On first use, since importing PyTorch would cost every --help several seconds.
    if name != "Hypernymy":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lexrel_dist.api import Hypernymy

    return Hypernymy
