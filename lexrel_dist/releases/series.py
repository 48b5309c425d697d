"""A folder of releases, and the pointer to the current one."""

import json
import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import TypeAdapter

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.conditional import Version, read_version, replace_version
from lexrel_dist.files.locations import Facts, Location
from lexrel_dist.releases.records import Pointer, Release
from lexrel_dist.store.results import json_bytes
from lexrel_dist.store.versions import refuse_newer

Record = TypeVar("Record", Pointer, Release)

LATEST, RELEASE, REPORT = "latest.json", "release.json", "report.html"
_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}\.\d{6}Z")


def now() -> str:
    """The name of a release that starts now. Names sort in order of time."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H%M%S.%fZ")


@dataclass(frozen=True)
class Current:
    """``latest.json`` as it was read."""

    pointer: Pointer | None
    version: Version

    @property
    def name(self) -> str | None:
        return self.pointer.release if self.pointer else None


@dataclass(frozen=True)
class Series:
    """A release exists once its ``release.json`` does, and is never written to again."""

    folder: Location

    def current(self) -> Current:
        version = read_version(file := self.folder / LATEST)
        pointer = None if version.content is None else _parsed(Pointer, file, version.content)
        return Current(pointer, version)

    def move(self, current: Current, pointer: Pointer) -> bool:
        """Unless someone has moved it since ``current`` was read."""
        return replace_version(self.folder / LATEST, current.version, json_bytes(asdict(pointer)))

    def release(self, name: str | None) -> Release | None:
        if name is None or not _NAME.fullmatch(name):
            return None
        try:
            return _parsed(Release, file := self.folder / name / RELEASE, file.read_bytes())
        except FileNotFoundError:
            return None

    def seal(self, release: Release) -> None:
        (self.folder / release.name / RELEASE).write_bytes(json_bytes(asdict(release)))

    def folders(self) -> dict[str, dict[Location, Facts]]:
        """The files of each release, finished or not, oldest first."""
        found: dict[str, dict[Location, Facts]] = {}
        for file, facts in self.folder.listing().items():
            name, _, inside = file.path.removeprefix(f"{self.folder.path}/").partition("/")
            if inside and _NAME.fullmatch(name):
                found.setdefault(name, {})[file] = facts
        return dict(sorted(found.items()))

    def damaged(self, release: Release) -> dict[str, str]:
        """For each target that has lost a file or part of one, that file."""
        folder = self.folder / release.name
        sizes = {file: facts.size for file, facts in folder.listing().items()}
        return {
            name: file
            for name, target in release.targets.items()
            for file, record in target.files.items()
            if sizes.get(folder / name / file) != record.size
        }


def _parsed(kind: type[Record], file: Location, content: bytes) -> Record:
    try:
        record = json.loads(content)
        refuse_newer(record["format_version"], file)
        return TypeAdapter(kind).validate_python(record)
    except (KeyError, TypeError, ValueError) as error:
        raise LexrelError(
            f"{file} is damaged. Restore it, or delete it and let jobs.nightly build a release."
        ) from error
