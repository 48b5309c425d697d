"""Paths and URLs, behind one small type."""

import hashlib
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

import fsspec
from fsspec.implementations.local import LocalFileSystem

from lexrel_dist.errors import LexrelError

# A file's bytes, whole or in pieces.
Content = bytes | Iterable[bytes]


@dataclass(frozen=True)
class Location:
    """A file or folder. Unlike in ``fsspec.open``, ``[`` and ``*`` are ordinary characters."""

    fs: fsspec.AbstractFileSystem
    path: str

    @classmethod
    def parse(cls, url: str) -> "Location":
        try:
            return cls(*fsspec.url_to_fs(url))
        except (ImportError, ValueError) as error:
            raise LexrelError(
                f"Cannot open {url}: {error}. Give a path or an fsspec URL."
            ) from error

    def __truediv__(self, name: str) -> "Location":
        return Location(self.fs, f"{self.path.rstrip('/')}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else self.fs.unstrip_protocol(self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def parent(self) -> "Location":
        return Location(self.fs, self.path.rpartition("/")[0])

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    def is_file(self) -> bool:
        return bool(self.fs.isfile(self.path))

    def read_bytes(self) -> bytes:
        return bytes(self.fs.cat_file(self.path))

    def write_bytes(self, content: bytes) -> None:
        """Write the file so that it is never seen in part."""
        if self.is_local:
            write_whole({self: content})
        else:  # An object appears at once, when its upload ends.
            self.fs.pipe_file(self.path, content)

    def sha256(self) -> str:
        with self.fs.open(self.path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def content_id(self) -> str:
        """What changes when the content does. An object store knows it without a download."""
        info = self.fs.info(self.path)
        return str(info.get("ETag") or info.get("etag") or self.sha256())

    def or_inside(self, name: str) -> "Location":
        """This file or, if it is a job's ``out`` folder, the file ``name`` in it."""
        file = self / name if self.fs.isdir(self.path) else self
        file.require_file()
        return file

    def require_file(self) -> None:
        if not self.is_file():
            problem = "is a folder, not a file" if self.fs.isdir(self.path) else "does not exist"
            raise LexrelError(f"{self} {problem}. Check the path.")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed if its name says that they are compressed."""
        self.require_file()
        if not self.name.lower().endswith(".zip"):
            with self.fs.open(self.path, "rb", compression="infer") as stream:
                yield stream
            return
        with self.fs.open(self.path, "rb") as file, ZipFile(file) as archive:
            names = [n for n in archive.namelist() if n[-1] != "/" and "__MACOSX/" not in n]
            if len(names) != 1:
                raise LexrelError(f"{self} holds {len(names)} files. Unzip it, and pass one.")
            with archive.open(names[0]) as stream:
                yield stream


def pieces_of(content: Content) -> Iterable[bytes]:
    return [content] if isinstance(content, bytes) else content


def write_whole(contents: Mapping[Location, Content]) -> None:
    """Write files so that none is ever seen in part, and none is replaced until all are written."""
    # Hidden, so that a reader of the folder skips what a killed run leaves.
    drafts = {t: f"{t.parent.path}/.{t.name}.{uuid.uuid4().hex[:8]}.partial" for t in contents}
    try:
        for target, draft in drafts.items():
            if target.is_local:
                Path(draft).parent.mkdir(parents=True, exist_ok=True)
            with target.fs.open(draft, "wb") as stream:
                for piece in pieces_of(contents[target]):
                    stream.write(piece)
        for target, draft in drafts.items():
            if target.is_local:
                Path(draft).replace(target.path)
            else:
                target.fs.cp_file(draft, target.path)
    finally:
        for target, draft in drafts.items():
            if target.fs.exists(draft):
                target.fs.rm_file(draft)
