"""A large file of ``out``, which workers have written to the store in pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexrel_dist.store.parts import Part


@dataclass(frozen=True)
class Pieces:
    """A file that is ``header`` and then the bytes of the parts, in order."""

    parts: Sequence[Part]
    header: bytes = b""

    def __iter__(self) -> Iterator[bytes]:
        yield self.header
        for part in self.parts:
            yield part.content()
