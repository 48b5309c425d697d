"""XML from users, read as a stream and within limits."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from lexrel_dist.errors import LexrelError

MAX_DEPTH = 100
MAX_RECORD_BYTES = 2**27


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def records(name: str, chunks: Iterable[bytes], tag: str) -> Iterator[ElementTree.Element]:
    """Each element called ``tag``, in any namespace. It is forgotten once the next is asked for."""
    parser: Any = ElementTree.XMLPullParser(["start", "end"])
    open_elements: list[ElementTree.Element] = []
    held = 0
    try:
        for chunk in chunks:
            parser.feed(chunk)
            held += len(chunk)
            for event, element in parser.read_events():
                if event == "start":
                    open_elements.append(element)
                elif local_name(open_elements.pop().tag) == tag:
                    yield element
                    held = 0
                    for parent in open_elements[-1:]:
                        parent.clear()
                if len(open_elements) > MAX_DEPTH:
                    break
            if len(open_elements) > MAX_DEPTH or held > MAX_RECORD_BYTES:
                raise LexrelError(
                    f"{name} is past the limits for XML: {MAX_DEPTH} levels, and "
                    f"{MAX_RECORD_BYTES >> 20} MiB for each <{tag}>. Is it the right file?"
                )
        parser.close()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise LexrelError(
            f"{name} is truncated or damaged: {error}. Mend the XML, or get the file again."
        ) from error
