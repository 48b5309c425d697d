"""Stages that read a user's file, which may be replaced while they do."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.store.stages import StageWriter, Task


@dataclass(frozen=True)
class SourceFile:
    """A file as it was when its content was identified."""

    file: Location
    size: int
    stamp: str
    content_id: str

    @classmethod
    def identify(cls, file: Location) -> "SourceFile":
        """Note the file's state, and then read a local one for its checksum."""
        info = file.describe()
        return cls(file, info.size, info.stamp, info.etag or file.sha256())


@dataclass(frozen=True)
class FileTask(Task):
    """A stage whose one input is a user's file."""

    source: SourceFile

    unit = "bytes"

    @abstractmethod
    def read(self, writer: StageWriter) -> None:
        """Read the file, and give its tables to ``writer``."""

    def parameters(self) -> Mapping[str, Any]:
        # The file's name can decide the compression and the format.
        return {"suffixes": PurePosixPath(self.source.file.name).suffixes}

    def inputs(self) -> Mapping[str, str]:
        return {"file": self.source.content_id}

    def size(self) -> int:
        return self.source.size

    def run(self, writer: StageWriter) -> None:
        """Read the file, and fail if it has changed meanwhile.

        Otherwise the new content would be stored under the fingerprint of the old.
        """
        self.read(writer)
        file = self.source.file
        if file.describe().stamp != self.source.stamp:
            raise LexrelError(f"{file} changed while the job ran. Run the command again.")
