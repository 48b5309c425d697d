"""The user's cache, for what follows from models and libraries alone and is slow to make.

All stores and objects of the API share it. It holds none of a user's text, and may be deleted at
any time. An entry that is missing, damaged or cannot be written is simply made again.
"""

import hashlib
import os
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_ENTRIES_PER_BUCKET = 8


def find_cache() -> Path:
    """Return the cache's folder, which need not exist."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("LEXREL_CACHE") or Path(caches, "lexrel-dist")).expanduser()


def recall(kind: str, identity: Sequence[object], make: Callable[[], Arrays]) -> Arrays:
    """Return the arrays that ``make`` gives, from the cache if they are there.

    Args:
        kind: The entry's folder. It ends in a version, which is raised when the arrays change.
        identity: All else that they depend on, as values that ``repr`` spells in full.
        make: Computes them.
    """
    name = f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}.npz"
    # The archive checks each array against its CRC. A user with no home has a RuntimeError.
    faults = (OSError, BadZipFile, EOFError, KeyError, RuntimeError, ValueError, zlib.error)
    with suppress(*faults), (find_cache() / kind / name).open("rb") as file:
        saved = dict(np.load(file))
        if saved.pop("names").tolist() == list(saved):
            return saved
    arrays = make()
    with suppress(OSError, RuntimeError):
        _save(arrays, find_cache() / kind / name)
    return arrays


def _save(arrays: Arrays, file: Path) -> None:
    """Write under another name first, so that a job which runs beside this one sees all or none."""
    file.parent.mkdir(parents=True, exist_ok=True)
    listed: dict[str, Any] = {**arrays, "names": np.array(list(arrays), str)}
    draft = file.with_name(f"draft-{uuid.uuid4().hex}.npz")
    try:
        np.savez(draft, **listed)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def pack_text(text: str) -> NDArray[np.uint8]:
    """Return a text as an array for the cache."""
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(packed: NDArray[np.uint8]) -> str:
    """Undo ``pack_text``."""
    return packed.tobytes().decode()


class TextMap(Mapping[str, str]):
    """A hash table in two arrays, which is ready at once where a large dict takes a second to fill.

    >>> words = TextMap(TextMap.pack({"cães": "cão", "mice": "mouse"}))
    >>> words["cães"], words.get("cão"), len(words)
    ('cão', None, 2)
    """

    # No text in UTF-8 has these bytes.
    _BEFORE_KEY, _BEFORE_VALUE = b"\xff", b"\xfe"

    def __init__(self, arrays: Arrays) -> None:
        self._entries = arrays["entries"].tobytes()
        self._bounds = arrays["bounds"].data

    @classmethod
    def pack(cls, texts: Mapping[str, str]) -> dict[str, NDArray[Any]]:
        """Return the arrays of a map with these entries."""
        buckets = [bytearray() for _ in range(1 + len(texts) // _ENTRIES_PER_BUCKET)]
        for key, value in texts.items():
            opening = cls._open_entry(key)
            buckets[zlib.crc32(opening) % len(buckets)] += opening + value.encode()
        entries = np.frombuffer(b"".join(buckets) + cls._BEFORE_KEY, np.uint8)
        return {"entries": entries, "bounds": np.cumsum([0, *map(len, buckets)])}

    def get(self, key: str, default: Any = None) -> Any:
        opening = self._open_entry(key)
        bucket = zlib.crc32(opening) % (len(self._bounds) - 1)
        place = self._entries.find(opening, self._bounds[bucket], self._bounds[bucket + 1])
        if place < 0:
            return default
        start = place + len(opening)
        return self._entries[start : self._entries.index(self._BEFORE_KEY, start)].decode()

    def __getitem__(self, key: str) -> str:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        entries = self._entries.split(self._BEFORE_KEY)[1:-1]
        return (entry.partition(self._BEFORE_VALUE)[0].decode() for entry in entries)

    def __len__(self) -> int:
        return self._entries.count(self._BEFORE_VALUE)

    @classmethod
    def _open_entry(cls, key: str) -> bytes:
        return cls._BEFORE_KEY + key.encode(errors="surrogatepass") + cls._BEFORE_VALUE
