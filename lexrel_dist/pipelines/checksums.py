"""Having workers verify the pieces of large files, and compute each whole file's checksum."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.store.group_by import GroupBy
from lexrel_dist.store.parts import Part, digest
from lexrel_dist.store.pieces import Pieces
from lexrel_dist.store.stages import StageWriter

_READERS = 16


@dataclass(frozen=True)
class _Piece:
    """A part, the number of the file that it belongs to, and any bytes that go before it."""

    file: int
    before: bytes
    part: Part


@dataclass(frozen=True)
class ChecksumFiles(GroupBy[_Piece]):
    """Reads each file's pieces in order. Only their names are shuffled."""

    name, version = "file_checksums", 1
    tables = {"": ["file", "sha256"]}
    schema = pa.schema(
        {"file": pa.int64(), "before": pa.binary()}
        | dict.fromkeys(["folder", "name", "sha256"], pa.string())
    )
    keys = ["file"]
    unit, size_per_task = "bytes", 2**32

    root: Location

    @classmethod
    def of(cls, files: Sequence[Pieces], root: Location) -> "ChecksumFiles":
        """Return the stage for these files, which it numbers from 0."""
        pieces = [
            _Piece(number, b"" if place else file.header, part)
            for number, file in enumerate(files)
            for place, part in enumerate(file.parts)
        ]
        return cls(pieces, root)

    def inputs(self) -> Mapping[str, str]:
        # With the objects' own tags among the inputs, a part that is damaged later is read again.
        with ThreadPoolExecutor(_READERS) as threads:
            return {"pieces": digest(pa.table({"id": list(threads.map(_identify, self.sources))}))}

    def size_of(self, source: _Piece) -> int:
        return source.part.size or 0

    def map(self, source: _Piece, writer: StageWriter) -> Iterator[pa.Table]:
        part = source.part
        row = [source.file, source.before, part.folder.path, part.name, part.sha256]
        yield pa.table([[value] for value in row], schema=self.schema)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        checksums = []
        for file, pieces in groupby(rows.to_pylist(), itemgetter("file")):
            checksum = hashlib.sha256()
            for piece in pieces:
                folder = Location(self.root.fs, piece["folder"])
                checksum.update(piece["before"])
                checksum.update(Part(folder, piece["name"], 0, piece["sha256"]).content())
            checksums.append({"file": file, "sha256": checksum.hexdigest()})
        if checksums:
            writer.add(pa.Table.from_pylist(checksums))


def _identify(piece: _Piece) -> str:
    stamp = (piece.part.folder / piece.part.name).describe().stamp
    return f"{piece.file} {piece.before.hex()} {piece.part.sha256} {stamp}"
