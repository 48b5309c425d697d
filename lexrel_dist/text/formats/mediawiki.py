"""MediaWiki XML dumps, in which each article is a document."""

from collections.abc import Iterator
from itertools import chain
from xml.etree import ElementTree

from lexrel_dist.files.locations import chunks_of
from lexrel_dist.files.xml import records
from lexrel_dist.text.formats import Source, register_format


@register_format("mediawiki", starts=r"(<\?xml.*?\?>\s*)?<mediawiki\b", opening=b"  <page>")
def read_articles(source: Source) -> Iterator[str]:
    """Yield the wikitext of the last revision of each article."""
    for page in _read_pages(source):
        revisions = page.findall("{*}revision/{*}text")
        text = (revisions[-1].text or "") if revisions else ""
        if page.findtext("{*}ns", "0") != "0":
            source.dropped["documents: not an article"] += 1
        elif page.find("{*}redirect") is not None or text[:9].upper() == "#REDIRECT":
            source.dropped["documents: redirect"] += 1
        else:
            yield text


def _read_pages(source: Source) -> Iterator[ElementTree.Element]:
    """Parse the pages, adding the root element's tags where a split has cut them off."""
    chunks = chain(
        [b"<mediawiki>"] if source.start else [],
        chunks_of(source.stream),
        [] if source.stop is None else [b"</mediawiki>"],
    )
    return records(source.name, chunks, "page")
