"""Translation memories in TMX."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location, chunks_of
from lexrel_dist.files.xml import local_name, records
from lexrel_dist.text.parallel import Codes
from lexrel_dist.text.splits import Reading, Split

# These hold the formatting codes of the translated document, not its text.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read_tmx(file: Location, codes: Codes) -> Iterator[tuple[str, str]]:
    """Yield the two sides of each unit. A missing side is empty, so that numbers do not shift."""
    found: set[str] = set()
    with Split(file, Reading()).open() as stream:
        for unit in records(str(file), chunks_of(stream), "tu"):
            segments = {
                _language_code(variant): _segment_text(variant.find("{*}seg"))
                for variant in reversed(unit.findall("{*}tuv"))
            }
            found.update(segments)
            yield segments.get(codes[0], ""), segments.get(codes[1], "")
    if missing := [code for code in codes if code not in found]:
        raise LexrelError(
            f"{file} has no text in '{missing[0]}' (found: {', '.join(sorted(found)) or 'none'}). "
            "Check language= and target_language=."
        )


def _language_code(variant: Element) -> str:
    given = next((value for key, value in variant.items() if local_name(key) == "lang"), "")
    return re.split("[-_]", given.lower())[0]


def _segment_text(element: Element | None) -> str:
    if element is None or local_name(element.tag) in _NATIVE_CODES:
        return ""
    children = (_segment_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(children)
