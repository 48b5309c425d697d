"""Text files, as lines of clean text."""

import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

MAX_LINE_LENGTH = 100_000
_UNDECODED = re.compile("[\0\udc80-\udcff]")
DAMAGED_ARCHIVE = (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def tidy(text: str) -> str:
    """Composed accents, and single spaces between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def spelled(term: str) -> str:
    """A term as it is read: lexicons and word lists write an underscore for a space."""
    return tidy(term.replace("_", " "))


def read_lines(source: Location, encoding: str = "utf-8") -> Iterator[str]:
    """Each line with its ending, which may be LF, CRLF or CR."""
    remedy = (
        "Save it as UTF-8, or name its encoding, for example encoding=cp1252 or encoding=utf-16."
    )
    try:
        with source.open() as stream:
            # Escaping bad bytes, instead of failing on a whole buffer, lets us name their line.
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise LexrelError(
                        f"{source}, line {number}: longer than the limit of {MAX_LINE_LENGTH:,} "
                        "characters. Put one record on each line."
                    )
                if _UNDECODED.search(line):
                    raise LexrelError(f"{source}, line {number}: not {encoding} text. {remedy}")
                yield line.removeprefix("\ufeff")
    except LookupError as error:
        raise LexrelError(f"encoding={encoding} is not a known encoding. {remedy}") from error
    except UnicodeError as error:
        raise LexrelError(f"{source} is not {encoding} text. {remedy}") from error
    except DAMAGED_ARCHIVE as error:
        raise LexrelError(f"Cannot read {source}: {error}. Check the file.") from error
