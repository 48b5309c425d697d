"""Text files, as lines of clean text."""

import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from fsspec.compression import zstd

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

MAX_LINE_LENGTH = 100_000
_REMEDY = "Save it as UTF-8, or name its encoding, for example encoding=cp1252 or encoding=utf-16."
_UNDECODED = re.compile("[\udc80-\udcff]")
DAMAGED_ARCHIVE = (
    EOFError,
    OSError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)


def tidy(text: str) -> str:
    """Composed accents, and single spaces between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def normalise_term(term: str) -> str:
    """A term as it is read: lexicons and word lists write an underscore for a space."""
    return tidy(term.replace("_", " "))


def read_lines(
    source: Location, encoding: str | None = None, newline: str | None = None
) -> Iterator[str]:
    """Each line with its ending, which may be LF, CRLF or CR unless ``newline`` names one."""
    try:
        with source.open() as stream:
            yield from decode_lines(stream, str(source), encoding, MAX_LINE_LENGTH, newline)
    except DAMAGED_ARCHIVE as error:
        raise LexrelError(f"Cannot read {source}: {error}. Check the file.") from error


def decode_lines(
    stream: IO[bytes], name: str, encoding: str | None, longest: int, newline: str | None = None
) -> Iterator[str]:
    """With no ``encoding``, the file is of a kind that is always UTF-8."""
    encoding, remedy = (encoding, _REMEDY) if encoding else ("utf-8", "Save it as UTF-8.")
    try:
        # Escaping bad bytes, instead of failing on a whole buffer, lets us name their line.
        text = io.TextIOWrapper(stream, checked_encoding(encoding), "surrogateescape", newline)
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise LexrelError(
                    f"{name}, line {number}: longer than the limit of {longest:,} "
                    "characters. Put one record on each line."
                )
            if "\0" in line or (not line.isascii() and _UNDECODED.search(line)):
                raise LexrelError(f"{name}, line {number}: not {encoding} text. {remedy}")
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise LexrelError(f"{name} is not {encoding} text. {remedy}") from error


def checked_encoding(encoding: str) -> str:
    try:
        "text".encode(encoding)
    except LookupError as error:
        raise LexrelError(f"encoding={encoding} is not a known encoding. {_REMEDY}") from error
    return encoding
