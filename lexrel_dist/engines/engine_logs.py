"""Keeping an engine's own messages off the terminal."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def new_log(engine: str) -> Path:
    """In the temporary folder, and readable by this user alone."""
    handle, name = tempfile.mkstemp(".log", f"lexrel-{engine}-")
    os.close(handle)
    return Path(name)


@contextmanager
def native_stderr_to(file: Path) -> Iterator[None]:
    """For C++ and Java, which write past Python's logging. A process started inside keeps it."""
    saved = os.dup(2)
    with file.open("a") as target:
        os.dup2(target.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
