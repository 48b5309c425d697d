"""Stages that read a user's file, which may be replaced while they do."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.store.stages import Draft, Fill, Stage


@dataclass(frozen=True)
class SourceFile:
    """A file as it was when its content was identified."""

    file: Location
    stamp: str
    content_id: str

    @classmethod
    def of(cls, file: Location) -> "SourceFile":
        return cls(file, file.stamp(), file.content_id())

    def work(self, name: str, keys: Mapping[str, Any], fill: Fill) -> tuple[Stage, Fill]:
        # The file's name can decide the compression and the format.
        parameters = {**keys, "suffixes": PurePosixPath(self.file.name).suffixes}
        return Stage(name, 1, parameters, {"file": self.content_id}), partial(self._fill, fill)

    def _fill(self, fill: Fill, draft: Draft) -> None:
        """Or the store would keep the new text under the old text's fingerprint, for good."""
        fill(draft)
        if self.file.stamp() != self.stamp:
            raise LexrelError(f"{self.file} changed while the job ran. Run the command again.")
