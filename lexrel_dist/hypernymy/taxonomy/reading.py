"""Reading an existing taxonomy, in SKOS, WN-LMF or a table."""

import logging
from xml.etree import ElementTree

import pyarrow as pa
from pyoxigraph import RdfFormat

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.locations import Location, chunks_of
from lexrel_dist.files.text import DAMAGED_ARCHIVE
from lexrel_dist.files.xml import decode_document, read_document
from lexrel_dist.hypernymy.taxonomy.concepts import Edge, Hierarchy
from lexrel_dist.hypernymy.taxonomy.lmf_document import PLAIN_START, index_lmf
from lexrel_dist.hypernymy.taxonomy.lmf_files import read_lmf
from lexrel_dist.hypernymy.taxonomy.rdf_files import (
    SYNTAX_OF_SUFFIX,
    find_suffix,
    is_linked_data,
    read_text_triples,
    read_xml_triples,
)
from lexrel_dist.hypernymy.taxonomy.skos import DEFAULT_SCHEME
from lexrel_dist.hypernymy.taxonomy.skos_files import read_skos
from lexrel_dist.hypernymy.taxonomy.table_files import read_table_hierarchy

log = logging.getLogger(__name__)

TURTLE = "taxonomy.ttl"


def read_hierarchy(
    source: Location,
    encoding: str = "utf-8",
    columns: Columns = NOT_GIVEN,
    *,
    language: str,
    scheme_iri: str = DEFAULT_SCHEME,
) -> Hierarchy:
    """Read a taxonomy as it is, with any cycles and outside links."""
    if not is_linked_data(source):
        return read_table_hierarchy(source, encoding, columns, language)
    try:
        return _read_linked_data(source, language, scheme_iri)
    except DAMAGED_ARCHIVE as error:
        raise LexrelError(f"Cannot read {source}: {error}. Check the file.") from error


def read_linked_pairs(source: Location, language: str) -> pa.Table:
    """Return a row for each link of a SKOS or WN-LMF file: its preferred labels and identifiers."""
    hierarchy = read_hierarchy(source, language=language)
    if hierarchy.outside_links:
        log.warning(
            "%s: left out %d link(s) to concepts that the file has no words for, such as %s.",
            *(source.name, len(hierarchy.outside_links), hierarchy.describe_outside_link()),
        )
    links = [link for link in hierarchy.links if _is_pair_of_words(hierarchy, link)]
    if len(links) < len(hierarchy.links):
        log.warning(
            "%s: left out %d link(s) from a part to its whole, or with a concept that is "
            "deprecated or has no word.",
            *(source.name, len(hierarchy.links) - len(links)),
        )
    if not links:
        raise LexrelError(f"{source} has no links between its concepts. Pass a hierarchy.")
    children = [hierarchy.concepts[child] for child, _ in links]
    parents = [hierarchy.concepts[parent] for _, parent in links]
    return pa.table(
        {
            "hyponym": [concept.label for concept in children],
            "hypernym": [concept.label for concept in parents],
            "hyponym_id": [concept.id for concept in children],
            "hypernym_id": [concept.id for concept in parents],
        }
    )


def _read_linked_data(source: Location, language: str, scheme_iri: str) -> Hierarchy:
    syntax = SYNTAX_OF_SUFFIX[find_suffix(source)]
    if syntax != RdfFormat.RDF_XML:
        return read_skos(source, read_text_triples(source, syntax), language)
    with source.open() as stream:
        content = b"".join(map(str.encode, decode_document(str(source), chunks_of(stream))))
    if not PLAIN_START.match(content):
        with source.open() as stream:
            root = read_document(str(source), chunks_of(stream))
        if root.tag != "LexicalResource":
            return read_skos(source, read_xml_triples(source, root), language)
        content = ElementTree.tostring(root, "utf-8")  # Its entities are now spelt out.
    return read_lmf(source, index_lmf(str(source), content), language, scheme_iri)


def _is_pair_of_words(hierarchy: Hierarchy, link: Edge) -> bool:
    ends = (hierarchy.concepts[end] for end in link)
    are_in_use = all(end.has_words and not end.is_deprecated for end in ends)
    return are_in_use and not hierarchy.is_partitive(link)


def read_base(
    source: Location,
    encoding: str,
    columns: Columns,
    *,
    language: str,
    scheme_iri: str,
    keeps_outside_links: bool,
) -> Hierarchy:
    """Read ``base=``, which may be an earlier run's ``out``."""
    file = source.or_inside(TURTLE)
    base = read_hierarchy(file, encoding, columns, language=language, scheme_iri=scheme_iri)
    if base.outside_links and not keeps_outside_links:
        _refuse_outside_links(base, file)
    return base


def _refuse_outside_links(base: Hierarchy, file: Location) -> None:
    if not base.links:
        raise LexrelError(
            f"No link of {file} joins two of its concepts: see {base.describe_outside_link()}. "
            "Write each parent exactly as its identifier is written. Only if all the parents are "
            "in another file, pass outside_links=keep."
        )
    raise LexrelError(
        f"{file} has {len(base.outside_links):,} link(s) to concepts that it does not define, "
        f"such as {base.describe_outside_link()}. Add those concepts to it or, if it is a part "
        "of a larger taxonomy, pass outside_links=keep: the links then stay in the export."
    )
