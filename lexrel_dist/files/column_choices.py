"""The value of ``columns=``, by which users say which column of a table is which.

>>> items = ["hyponym=child", "hypernym=2", "counts.tsv:none"]
>>> choices = parse_choices(items)
>>> choices[""]
Columns(named=(('hyponym', 'child'), ('hypernym', '2')), has_header=None)
>>> choices["counts.tsv"]
Columns(named=(), has_header=False)
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

MAIN_TABLE = ""
_ITEM = re.compile(
    r"(?:(?P<file>.+?):\s*)??(?:(?P<flag>header|none)|(?P<role>\w+)\s*=\s*(?P<column>.+))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Columns:
    """What a user has said about one table.

    Attributes:
        named: Each role with its column, which is a heading or a number that counts from 1.
        has_header: Whether the first row is a header, or None if the user has not said.
    """

    named: tuple[tuple[str, str], ...] = ()
    has_header: bool | None = None


NOT_GIVEN = Columns()


def parse_choices(items: Iterable[str]) -> dict[str, Columns]:
    """Return the choices for each file name or glob, and under ``MAIN_TABLE`` those with none.

    A file's name holds for the items after it, until the next name.
    """
    choices: dict[str, Columns] = {}
    file = MAIN_TABLE
    for item in items:
        parts = _ITEM.fullmatch(item.strip())
        if not parts:
            raise LexrelError(
                f"columns= cannot read '{item}'. Give ROLE=HEADING, ROLE=NUMBER, header or none, "
                "as in columns=hyponym=child,hypernym=2 or columns=counts.tsv:none."
            )
        file = parts["file"] or file
        earlier = choices.get(file, NOT_GIVEN)
        if parts["flag"]:
            has_header = parts["flag"].lower() == "header"
            if earlier.has_header not in (None, has_header):
                raise LexrelError("columns= says both header and none for one table. Keep one.")
            choices[file] = replace(earlier, has_header=has_header)
            continue
        role = parts["role"].lower()
        if role in dict(earlier.named):
            raise LexrelError(f"columns= names {role} twice for one table. Keep one.")
        choices[file] = replace(earlier, named=(*earlier.named, (role, parts["column"])))
    return choices


def find_choice(names: Iterable[str], file: Location, is_main: bool) -> str | None:
    """Return the first name or glob that fits the end of the file's path, or else the default."""
    path = f"/{file}"
    for name in names:
        ending = "/" + name.removeprefix("./").lstrip("/")
        if name and (path.endswith(ending) or fnmatchcase(path, f"*{ending}")):
            return name
    return MAIN_TABLE if is_main else None
