"""Finished work, kept under a fingerprint of everything that determines it."""

import hashlib
import json
import logging
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib import metadata
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MANIFEST = "_manifest.json"
_LIBRARIES = ("lexrel-dist", "numpy", "pyarrow", "torch", "transformers")


@dataclass(frozen=True)
class Stage:
    """A piece of work. ``inputs`` identifies data by content, never by where it lies."""

    name: str
    version: int
    parameters: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:32]


class Store:
    """Tables under ``ROOT/STAGE/FINGERPRINT/``. A stage exists once its manifest does."""

    def __init__(self, root: Location) -> None:
        self.root = root

    def load(self, stage: Stage) -> pa.Table | None:
        """The stage's table, or ``None`` if it was never finished or has been damaged since."""
        folder = self._folder(stage)
        if not (folder / MANIFEST).is_file():
            return None
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            self._refuse_newer(manifest["format_version"])
            return pa.concat_tables(_read_part(folder, part) for part in manifest["files"])
        except (FileNotFoundError, KeyError, ValueError) as damage:
            log.warning("%s is damaged and will be rebuilt: %s", folder, damage)
            return None

    def publish(
        self, stage: Stage, table: pa.Table, dropped: Mapping[str, int] | None = None
    ) -> None:
        """Keep ``table`` as the stage's result. ``dropped`` counts lost records by reason."""
        folder = self._folder(stage)
        # A name of its own keeps a second writer, or a rerun, off this file.
        name, content = f"part-{uuid.uuid4().hex}.parquet", parquet_bytes(table)
        part = {"name": name, "rows": len(table), "sha256": hashlib.sha256(content).hexdigest()}
        manifest = {
            "format_version": FORMAT_VERSION,
            "stage": asdict(stage),
            "files": [part],
            "dropped": dict(dropped or {}),
            "libraries": library_versions(),
        }
        (folder / name).write_bytes(content)
        (folder / MANIFEST).write_bytes(json.dumps(manifest, indent=1).encode())

    def _folder(self, stage: Stage) -> Location:
        return self.root / stage.name / stage.fingerprint

    def _refuse_newer(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise LexrelError(
                f"The store {self.root} has format version {version}, and this release reads up "
                f"to {FORMAT_VERSION}. Upgrade lexrel-dist, or pass another store=FOLDER."
            )


def digest(table: pa.Table) -> str:
    """A checksum of a table's values, whatever their layout in memory."""
    return hashlib.sha256(json.dumps(table.to_pydict()).encode()).hexdigest()


def parquet_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return bytes(sink.getvalue())


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _LIBRARIES}


def _read_part(folder: Location, part: Mapping[str, Any]) -> pa.Table:
    content = (folder / part["name"]).read_bytes()
    if hashlib.sha256(content).hexdigest() != part["sha256"]:
        raise ValueError(f"{part['name']} does not match its checksum")
    return pq.read_table(pa.BufferReader(content))
