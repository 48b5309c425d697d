"""Finished work, kept under a fingerprint of everything that determines it."""

import hashlib
import json
import logging
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from importlib import metadata
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexrel_dist.errors import DamagedPartError
from lexrel_dist.files.locations import Location
from lexrel_dist.store.versions import FORMAT_VERSION, refuse_newer

log = logging.getLogger(__name__)

MANIFEST = "_manifest.json"
_MANIFEST_READERS = 16
_LIBRARIES = ("lexrel-dist", "gensim", "numpy", "pyarrow", "spacy", "torch", "transformers")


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


@dataclass(frozen=True)
class Part:
    """One Parquet file of a stage. A stage may hold several tables, each in several parts."""

    folder: Location
    name: str
    rows: int
    sha256: str
    size: int | None = None
    table: str = ""

    def content(self) -> bytes:
        with suppress(FileNotFoundError):
            content = (self.folder / self.name).read_bytes()
            if hashlib.sha256(content).hexdigest() == self.sha256:
                return content
        (self.folder / MANIFEST).remove()  # So that the stage is built again.
        raise DamagedPartError(str(self.folder / self.name))

    def read(self) -> pa.Table:
        return pq.ParquetFile(pa.BufferReader(self.content())).read(use_threads=False)


@dataclass(frozen=True)
class Stored:
    """A finished stage, as its manifest describes it. It holds no data, so tasks can be sent it."""

    fingerprint: str
    parts: tuple[Part, ...]
    dropped: Mapping[str, int]
    totals: Mapping[str, int]

    def read(self, table: str = "") -> pa.Table:
        return pa.concat_tables(part.read() for part in self.parts if part.table == table)


class Draft:
    """A stage that is being written. ``dropped`` counts lost records by reason."""

    def __init__(self, stage: Stage, folder: Location) -> None:
        self.dropped: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self._stage, self._folder = stage, folder
        self._parts: list[Part] = []

    def add(self, rows: pa.Table, table: str = "", **parquet_options: Any) -> None:
        # A name of its own keeps a second writer, or a rerun, off this file.
        name, content = f"part-{uuid.uuid4().hex}.parquet", parquet_bytes(rows, **parquet_options)
        (self._folder / name).write_bytes(content)
        checksum = hashlib.sha256(content).hexdigest()
        self._parts.append(Part(self._folder, name, len(rows), checksum, len(content), table))

    def publish(self) -> Stored:
        stored = Stored(self._stage.fingerprint, (*self._parts,), +self.dropped, self.totals)
        keys = [each.name for each in fields(Part) if each.name != "folder"]
        manifest = {
            "format_version": FORMAT_VERSION,
            "stage": asdict(self._stage),
            "files": [{key: getattr(part, key) for key in keys} for part in stored.parts],
            "dropped": stored.dropped,
            "totals": stored.totals,
            "libraries": library_versions(),
        }
        (self._folder / MANIFEST).write_bytes(json.dumps(manifest, indent=1).encode())
        return stored


Fill = Callable[[Draft], None]


class Store:
    """Tables under ``ROOT/STAGE/FINGERPRINT/``. A stage exists once its manifest does.

    Each stage that is sought is added to ``sought``, as its path under the root.
    """

    def __init__(self, root: Location, sought: set[str] | None = None) -> None:
        self.root = root
        self._sought = set() if sought is None else sought
        self._listed: dict[str, list[tuple[Stage, Stored]]] = {}

    def find(self, stage: Stage) -> Stored | None:
        """``None`` if the stage was never finished, or has lost a file or part of one since."""
        self.note_use(stage.name, stage.fingerprint)
        found = self._read_manifest(self._folder(stage), checks_sizes=True)
        return found[1] if found else None

    def list_stages(self, name: str) -> list[tuple[Stage, Stored]]:
        """Return the finished stages of that name, which are listed again only after a write."""
        if name not in self._listed:
            files = (self.root / name).listing()
            folders = sorted((file.parent for file in files if file.name == MANIFEST), key=str)
            with ThreadPoolExecutor(_MANIFEST_READERS) as threads:
                self._listed[name] = list(filter(None, threads.map(self._read_manifest, folders)))
        return self._listed[name]

    def note_use(self, name: str, fingerprint: str) -> None:
        """Record that this run rests on a stage."""
        self._sought.add(f"{name}/{fingerprint}")

    def draft(self, stage: Stage) -> Draft:
        """Start to write a stage."""
        self._listed.pop(stage.name, None)
        return Draft(stage, self._folder(stage))

    def load(self, stage: Stage) -> pa.Table | None:
        """The stage's table, or ``None`` if it was never finished or has been damaged since."""
        try:
            return stored.read() if (stored := self.find(stage)) else None
        except DamagedPartError:
            log.warning("%s is damaged and will be rebuilt.", self._folder(stage))
            return None

    def build(self, stage: Stage, fill: Fill) -> Stored:
        """The finished stage or, if there is none yet, what ``fill`` puts in its draft."""
        if stored := self.find(stage):
            return stored
        fill(draft := self.draft(stage))
        return draft.publish()

    def publish(
        self, stage: Stage, table: pa.Table, dropped: Mapping[str, int] | None = None
    ) -> Stored:
        """Keep ``table`` as the stage's whole result."""
        draft = self.draft(stage)
        draft.add(table)
        draft.dropped.update(dropped or {})
        return draft.publish()

    def discard(self, stage: Stage) -> None:
        """Remove a stage that a later one has made needless, such as a checkpoint."""
        if stored := self.find(stage):
            for name in (MANIFEST, *(part.name for part in stored.parts)):
                (self._folder(stage) / name).remove()

    def _read_manifest(
        self, folder: Location, checks_sizes: bool = False
    ) -> tuple[Stage, Stored] | None:
        try:
            content = (folder / MANIFEST).read_bytes()
        except FileNotFoundError:
            return None
        try:
            manifest = json.loads(content)
            refuse_newer(manifest["format_version"], self.root)
            stage = Stage(**manifest["stage"])
            parts = tuple(Part(folder, **entry) for entry in manifest["files"])
            for part in parts if checks_sizes else ():
                if part.size not in (None, folder.fs.size((folder / part.name).path)):
                    raise ValueError(f"{part.name} has changed in size")
            totals = manifest.get("totals", {})
            return stage, Stored(folder.name, parts, manifest["dropped"], totals)
        except (FileNotFoundError, KeyError, TypeError, ValueError) as damage:
            log.warning("%s is damaged and will be rebuilt: %s", folder, damage)
            return None

    def _folder(self, stage: Stage) -> Location:
        return self.root / stage.name / stage.fingerprint


def joint_fingerprint(stages: Iterable[Stage | Stored]) -> str:
    """One input that stands for many, in order."""
    return hashlib.sha256(" ".join(each.fingerprint for each in stages).encode()).hexdigest()[:32]


def digest(table: pa.Table) -> str:
    """A checksum of a table's values, whatever their layout in memory."""
    return hashlib.sha256(json.dumps(table.to_pydict()).encode()).hexdigest()


def parquet_bytes(table: pa.Table, **options: Any) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", **options)
    return bytes(sink.getvalue())


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _LIBRARIES}
