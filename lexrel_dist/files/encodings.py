"""The value of ``encoding=``, which may give some files an encoding of their own.

>>> file = Location.parse("/corpus/old/1998.txt")
>>> choose_encoding("old/*.txt:cp1252", file), choose_encoding("1999.txt:cp1252,utf-16", file)
('cp1252', 'utf-16')
"""

import re
import shlex
from fnmatch import fnmatchcase

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location


def choose_encoding(given: str, file: Location) -> str:
    """Return the encoding of the last entry that names the file, or else the one for all files."""
    for_all, for_this = "utf-8", None
    for entry in given.split(","):
        pattern, _, encoding = entry.strip().rpartition(":")
        _check_known(encoding)
        if not pattern:
            for_all = encoding
        elif _names_file(pattern, file):
            for_this = encoding
    return for_this or for_all


def advise_encoding(file: Location, encoding: str) -> str:
    """Return the remedy for a file that is not in the encoding that it was read in."""
    # A comma would end the entry, and a question mark stands for any character.
    argument = shlex.quote(f"encoding={str(file).replace(',', '?')}:{encoding}")
    return (
        f"Save it as UTF-8, or name this file's encoding, as in {argument} (a glob names many "
        "files, and commas part several entries)."
    )


def _names_file(pattern: str, file: Location) -> bool:
    """Tell whether a path or a glob names the file or a folder above it, in full or by its end."""
    path = str(file)
    in_full = str(Location.parse(pattern)).rstrip("/")
    globs = [in_full, f"*/{pattern.rstrip('/')}"]
    # Brackets are more often part of a name than of a glob.
    globs += [re.sub(r"\[", "[[]", glob) for glob in globs]
    return any(fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*") for glob in globs)


def _check_known(encoding: str) -> None:
    try:
        "text".encode(encoding)
    except (LookupError, ValueError) as error:
        raise LexrelError(
            f"encoding={encoding} is not a known encoding. Write encoding=cp1252 for all files, "
            "or encoding=FILE:cp1252 for one."
        ) from error
