"""HTML, in which each file is a document."""

import io
from collections.abc import Iterator

from lexrel_dist.text.formats import Source, register_format


@register_format(
    "html",
    starts=r"(?is)(<\?xml.*?\?>\s*)?(?><!--.*?-->\s*)*<(!doctype\s+)?html\b",
    suffixes=["html", "htm", "xhtml", "xhtm"],
    opening=b"<!DOCTYPE",
)
def read_page(source: Source) -> Iterator[str]:
    """Yield the whole file as one document, since a tag or a script may span lines."""
    page = io.StringIO()
    for _, line in source.lines():
        page.write(line)
        source.check_length(page.tell())
    yield page.getvalue()
