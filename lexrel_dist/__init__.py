"""Batch jobs that turn text into lexical resources."""

import importlib
from typing import TYPE_CHECKING, Any

from lexrel_dist.collector import collect_rarely
from lexrel_dist.errors import LexrelError

if TYPE_CHECKING:
    from lexrel_dist.api.expressions import Expressions
    from lexrel_dist.api.hypernymy import Hypernymy

__all__ = ["Expressions", "Hypernymy", "LexrelError"]


def __getattr__(name: str) -> Any:
    # On first use, since importing PyTorch would cost every --help several seconds.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with collect_rarely():
        return getattr(importlib.import_module(f"lexrel_dist.api.{name.lower()}"), name)
