"""The ``out`` folder: plain files for people and other programs."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Content, Location, pieces_of, write_whole

RUN_RECORD = "run.json"


def check_out(out: Location, files: Sequence[str], inputs: Iterable[str | None]) -> None:
    """Refuse, before any long work, a folder that cannot take ``files`` or would lose an input."""
    targets = {_identity(out / name) for name in files}
    for source in map(Location.parse, filter(None, inputs)):
        if _identity(source) in targets:
            raise LexrelError(f"The results would replace the input {source}. Pass another out=.")
    if out.is_file():
        raise LexrelError(f"out={out} is a file. Name a folder, and the results go inside it.")
    written = {checksum for job in recorded_files(out).values() for checksum in job.values()}
    for sheet in (out / name for name in files if name.endswith(".xlsx")):
        if sheet.is_file() and sheet.sha256() not in written:
            raise LexrelError(
                f"{sheet} may hold someone's answers. Rename it, or pass another out=."
            )
    if out.is_local:
        out.fs.makedirs(out.path, exist_ok=True)


def write_results(
    out: Location, job: str, files: Mapping[str, Content], settings: Mapping[str, Any]
) -> None:
    """Replace an earlier run's files, and remove those of them that this run does not renew.

    Otherwise an old report would stand beside new scores. A file is removed only if an
    earlier run of the same job recorded it and it has not been edited since.
    """
    others = recorded_files(out)
    earlier = others.pop(job, {})
    kept = {"other_jobs": others} if others else {}
    hashes = {name: hashlib.sha256() for name in files}

    def hashed(name: str) -> Iterator[bytes]:
        for piece in pieces_of(files[name]):
            hashes[name].update(piece)
            yield piece

    def record() -> Iterator[bytes]:
        checksums = {name: each.hexdigest() for name, each in hashes.items()}
        yield json_bytes({"job": job, "settings": settings, "files": checksums} | kept)

    write_whole({out / name: hashed(name) for name in files} | {out / RUN_RECORD: record()})
    for name in earlier.keys() - files.keys():
        if (stale := out / name).is_file() and stale.sha256() == earlier[name]:
            stale.remove()


def json_bytes(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def _identity(file: Location) -> str:
    return str(Path(file.path).resolve() if file.is_local else file)


def recorded_files(out: Location) -> dict[str, dict[str, str]]:
    """For each job that has written to ``out``, its files and their checksums."""
    try:
        record = json.loads((out / RUN_RECORD).read_bytes())
        jobs = record.get("other_jobs", {}) | {record["job"]: record["files"]}
        return {
            job: {name: checksum for name, checksum in files.items() if ".." not in name}
            for job, files in jobs.items()
        }
    except (AttributeError, FileNotFoundError, KeyError, TypeError, ValueError):
        return {}
