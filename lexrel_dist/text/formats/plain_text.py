"""Plain text, in which each line is a document."""

import re
from collections.abc import Iterator

from lexrel_dist.text.formats import Source, register_format

_ENDS_IN_HALF_A_WORD = re.compile(r"[^\W\d_][-\u00ad\u2010\u2011]\s*\Z")
_END_LENGTH = 8


@register_format("text")
def read_lines(source: Source) -> Iterator[str]:
    """Yield a document for each line, blank or not, so that numbers of sentences are of lines.

    Lines that share a hyphenated word come as one document, and then a blank for each but the
    first. In one side of a parallel text, no line is ever joined to another.
    """
    joined: list[str] = []
    for _, line in source.lines():
        joined.append(line)
        if source.is_aligned or not _ENDS_IN_HALF_A_WORD.search(line[-_END_LENGTH:]):
            yield from _as_documents(joined)
            joined = []
    yield from _as_documents(joined)


def _as_documents(lines: list[str]) -> list[str]:
    return ["".join(lines), *[""] * (len(lines) - 1)] if lines else []
