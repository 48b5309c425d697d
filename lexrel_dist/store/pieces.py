"""A large file of ``out``, which workers have written to the store in pieces."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from lexrel_dist.files.locations import STORAGE_ERRORS, Location
from lexrel_dist.store.parts import Part

# S3 joins objects of at least so many bytes, but for the last, and at most so many of them.
SMALLEST_JOINED_BYTES, _MOST_JOINED = 5 * 2**20, 10_000


@dataclass(frozen=True)
class Pieces:
    """A file that is ``header`` and then the bytes of the parts, in order.

    Attributes:
        sha256: The whole file's checksum, if a worker has verified the parts and computed it.
            Only then can the file be published without being read.
    """

    parts: Sequence[Part]
    header: bytes = b""
    sha256: str | None = None

    def __iter__(self) -> Iterator[bytes]:
        yield self.header
        for part in self.parts:
            yield part.content()

    def can_be_copied_to(self, out: Location) -> bool:
        """Tell whether one S3 server has both the parts and ``out``, and can join so many."""
        is_on_same_server = out.is_s3 and all(part.folder.fs == out.fs for part in self.parts)
        return is_on_same_server and 0 < len(self.parts) < _MOST_JOINED

    @contextmanager
    def join_beside(self, target: Location) -> Iterator[Location]:
        """Give the whole file as one object, which the server can copy to ``target``.

        Only the pieces that are too small for the server to join pass through this process.
        """
        drafts: list[Location] = []

        def new_draft() -> Location:
            drafts.append(target.parent / f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
            return drafts[-1]

        try:
            objects, gathered = [], self.header
            for number, part in enumerate(self.parts, 1):
                is_last = number == len(self.parts)
                if not gathered and (is_last or (part.size or 0) >= SMALLEST_JOINED_BYTES):
                    objects.append(part.folder / part.name)
                    continue
                gathered += part.content()
                if len(gathered) >= SMALLEST_JOINED_BYTES:
                    objects.append(new_draft())
                    objects[-1].write_bytes(gathered)
                    gathered = b""
            if gathered:
                objects.append(new_draft())
                objects[-1].write_bytes(gathered)
            if len(objects) == 1:
                yield objects[0]
            else:
                whole = new_draft()
                target.fs.merge(whole.path, [each.path for each in objects])
                yield whole
        finally:
            with suppress(*STORAGE_ERRORS):  # Or it would hide the fault that brought us here.
                for draft in drafts:
                    draft.remove()
