"""The version of what we store, and the refusal of a later one."""

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

FORMAT_VERSION = 1


def refuse_newer(version: int, folder: Location) -> None:
    if version > FORMAT_VERSION:
        raise LexrelError(
            f"{folder} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade lexrel-dist, or pass another folder."
        )
