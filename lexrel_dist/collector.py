"""Sparing the steps that make millions of small objects the cost of Python's cycle collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# So many new objects, and so many searches of each younger generation, start a search.
_RARELY = (200_000, 20, 20)


@contextmanager
def pause_collector() -> Iterator[None]:
    """Look for no cycles in the block. Tokens form none, and each search would visit them all."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def collect_rarely() -> Iterator[None]:
    """Look for cycles less often in the block, which saves a quarter of the time of its imports."""
    thresholds = gc.get_threshold()
    # A block that starts inside another, perhaps of another thread, leaves all to that one.
    is_first = 0 < thresholds[0] < _RARELY[0]
    if is_first:
        gc.set_threshold(*_RARELY)
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*thresholds)
