"""What a run has learnt about its inputs, kept in the store to save the next run some reading.

A note never decides a result. Two runs may overwrite each other's, and one that is lost or damaged
costs only the reading that it would have saved.
"""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lexrel_dist.files.locations import Location

_FOLDER = "_notes"


@dataclass(frozen=True)
class Notes:
    """Small JSON objects under ``STORE/_notes/``, each of which is found by its subject."""

    store: Location
    is_read_only: bool = False

    def read(self, subject: str) -> dict[str, Any]:
        """Return the note, which is empty if there is none."""
        try:
            checksum, _, content = self._file(subject).read_bytes().partition(b"\n")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        return dict(json.loads(content)) if checksum == _checksum(content) else {}

    def write(self, subject: str, note: dict[str, Any]) -> None:
        """Replace the note. Its first line is a checksum, so that damage is never believed."""
        if self.is_read_only:
            return
        content = json.dumps(note).encode()
        with suppress(OSError):  # Finished work may be read from a read-only store.
            self._file(subject).write_bytes(_checksum(content) + b"\n" + content)

    def _file(self, subject: str) -> Location:
        return self.store / _FOLDER / _checksum(os.fsencode(subject)).decode()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:32].encode()
