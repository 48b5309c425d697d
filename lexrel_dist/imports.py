"""Keeping a library from importing another that it can do without, where no user's code runs."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_IS_OURS = threading.Event()


def own_this_process() -> None:
    """Declare that this is a job's or a worker's process, and no program that calls the API."""
    _IS_OURS.set()


@contextmanager
def hide_module(name: str) -> Iterator[None]:
    """Make a module seem missing in the block, if this process is ours and has not imported it."""
    hides = _IS_OURS.is_set() and name not in sys.modules
    if hides:
        sys.modules[name] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hides:
            del sys.modules[name]
