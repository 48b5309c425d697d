"""Plain text, in which each line is a document."""

from collections.abc import Iterator

from lexrel_dist.text.formats import Source, register_format


@register_format("text")
def read_lines(source: Source) -> Iterator[str]:
    """Yield each line that is not blank."""
    return (line for _, line in source.lines() if not line.isspace())
