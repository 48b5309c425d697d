"""Refusing an archive that unpacks to far more than any real text would."""

import io
from typing import IO, Any

from lexrel_dist.errors import LexrelError

MAX_RATIO = 500
# So much is always allowed: for what is held in memory, and for what is streamed.
_FREE_BYTES, _STREAMING_BYTES = 2**24, 2**28


def check_unpacked(name: str, packed: int, unpacked: int, streaming: bool = False) -> None:
    if unpacked > max(MAX_RATIO * packed, _STREAMING_BYTES if streaming else _FREE_BYTES):
        raise LexrelError(
            f"{name} unpacks to over {MAX_RATIO} times its size, which is past the limit. If it "
            "really is your data, pass it uncompressed."
        )


def within_limit(stream: Any, packed: IO[bytes], name: str, streaming: bool) -> IO[bytes]:
    return io.BufferedReader(_Counted(stream, packed, name, streaming))


class _Counted(io.RawIOBase):
    def __init__(self, stream: Any, packed: IO[bytes], name: str, streaming: bool) -> None:
        self._stream, self._packed, self._name, self._generous = stream, packed, name, streaming
        self._unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._unpacked += (count := self._stream.readinto(buffer))
        check_unpacked(self._name, self._packed.tell(), self._unpacked, self._generous)
        return int(count)

    def seekable(self) -> bool:
        return bool(self._stream.seekable())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._unpacked = 0
        return int(self._stream.seek(offset, whence))
