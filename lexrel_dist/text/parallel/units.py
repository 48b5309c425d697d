"""Choosing the reader for a file that holds both sides of a parallel text."""

import re
from collections.abc import Iterator

from lexrel_dist.files.locations import Location
from lexrel_dist.text.parallel import Codes
from lexrel_dist.text.parallel.tmx import read_tmx
from lexrel_dist.text.parallel.two_columns import read_two_columns


def holds_both_sides(file: Location) -> bool:
    """Tell from a file's name whether it can hold both languages of a parallel text."""
    return bool(re.search(r"\.(tmx|xml|[ct]sv|xlsx|parquet)\b", file.name.lower()))


def read_units(file: Location, codes: Codes, encoding: str) -> Iterator[tuple[str, str]]:
    """Yield each sentence with its translation, from a TMX file or a table."""
    is_xml = re.search(r"\.(tmx|xml)\b", file.name.lower())
    return read_tmx(file, codes) if is_xml else read_two_columns(file, codes, encoding)
