"""Decompressing a file, and refusing one that unpacks to far more than any real text would."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZipFile

from fsspec.compression import compr
from fsspec.utils import infer_compression

from lexrel_dist.errors import LexrelError

MAX_RATIO = 500
# So much is always allowed: for what is held in memory, and for what is streamed.
_FREE_BYTES, _STREAMING_BYTES = 2**24, 2**28


@contextmanager
def decompressed(file: IO[bytes], name: str, streaming: bool) -> Iterator[IO[bytes]]:
    """Give the file's bytes, decompressed if its name says that they are compressed."""
    compression = infer_compression(name)
    if compression is None:
        yield file
        return
    is_zip = compression == "zip"
    with (
        _only_member(ZipFile(file), name)
        if is_zip
        else compr[compression](file, mode="rb") as stream
    ):
        yield within_limit(stream, file, name, streaming)


def _only_member(archive: ZipFile, name: str) -> IO[bytes]:
    members = [each for each in archive.namelist() if each[-1] != "/" and "__MACOSX/" not in each]
    if len(members) != 1:
        raise LexrelError(f"{name} holds {len(members)} files. Unzip it, and pass one.")
    try:
        return archive.open(members[0])
    except RuntimeError as error:
        raise LexrelError(
            f"{name} has a password, or is packed in a way that is not read. Unzip it first."
        ) from error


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
