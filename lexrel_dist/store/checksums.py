"""Identifying inputs by their content, and reading none that has not changed.

An object is known by its ETag. A local file is read for its SHA-256, which is then remembered under
the file's stamp: its size, its two times to the nanosecond, and its inode.
"""

import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lexrel_dist.files.locations import FileInfo, Location, known_checksums
from lexrel_dist.store.notes import Notes

_READERS = 8
_SECOND_NS = 10**9
# Linux advances file times at least every 10 ms. FAT, the coarsest file system, does every 2 s.
_FINE_TICK_SECONDS, _COARSE_TICK_SECONDS = 0.02, 2.02


def identify_contents(
    files: Sequence[Location], notes: Notes | None = None
) -> list[tuple[FileInfo, str]]:
    """Return each file's state, and a text that changes when its content does.

    With ``notes``, the checksums of local files also outlast this process.
    """
    with ThreadPoolExecutor(_READERS) as threads:
        infos = dict(zip(files, threads.map(Location.describe, files), strict=True))
        stamps = {file.path: info.stamp for file, info in infos.items() if file.is_local}
        subject = f"checksums in {_common_folder(list(stamps))}"
        note = notes.read(subject) if notes and stamps else {}
        known_checksums.update({(path, stamp): sha256 for path, (stamp, sha256) in note.items()})

        _wait_for_next_tick([each[0] for each in stamps.items() if each not in known_checksums])
        contents = dict(zip(infos, threads.map(_identify, infos, infos.values()), strict=True))
    if notes and stamps:
        _update_note(notes, subject, note, stamps)
    return [(infos[file], contents[file]) for file in files]


def _identify(file: Location, info: FileInfo) -> str:
    if info.etag:
        return info.etag
    checksum = file.sha256()
    if file.is_local and _keeps_times(file) and not file.has_changed(info.stamp):
        known_checksums[file.path, info.stamp] = checksum
    return checksum


def _wait_for_next_tick(paths: Sequence[str]) -> None:
    """Let the file system's clock move on from the stamps that were just taken of these files.

    Two writes within one tick leave the same stamp. After the wait, a write either came before
    the file is read, or changes its stamp. No clocks are compared, since a server's may differ.
    """
    if paths:
        is_coarse = any(Path(path).stat().st_ctime_ns % _SECOND_NS == 0 for path in paths)
        time.sleep(_COARSE_TICK_SECONDS if is_coarse else _FINE_TICK_SECONDS)


def _keeps_times(file: Location) -> bool:
    """Some images and mounts date every file to the start of 1970, so a stamp shows no change."""
    return Path(file.path).stat().st_ctime_ns > _SECOND_NS


def _common_folder(paths: Sequence[str]) -> str:
    return os.path.commonpath([Path(path).parent for path in paths]) if paths else ""


def _update_note(
    notes: Notes, subject: str, note: Mapping[str, list[str]], stamps: Mapping[str, str]
) -> None:
    """Add the new checksums, and keep those of other jobs' files for as long as these exist."""
    updated = {path: entry for path, entry in note.items() if path in stamps or Path(path).exists()}
    for path, stamp in stamps.items():
        if checksum := known_checksums.get((path, stamp)):
            updated[path] = [stamp, checksum]
    if updated != note:
        notes.write(subject, updated)
