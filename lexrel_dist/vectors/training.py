"""What DIVE, word2vec and bivec share: a training that can stop between rounds and go on later."""

from collections.abc import Iterator
from typing import Protocol

import pyarrow as pa


class Training(Protocol):
    """A training in progress.

    Attributes:
        step: How many steps have been taken.
        steps: How many there are in all.
    """

    step: int
    steps: int

    def rounds(self) -> Iterator[int]:
        """Train to the end, and yield the step reached wherever ``state`` may be called."""

    def state(self) -> pa.Table:
        """Return all that has been learned so far, as columns of numbers."""

    def restore(self, step: int, state: pa.Table) -> None:
        """Resume from what ``state`` returned at ``step``."""
