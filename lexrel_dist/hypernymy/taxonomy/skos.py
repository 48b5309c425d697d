"""Writing a hierarchy as a SKOS concept scheme, in Turtle."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import quote, unquote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from lexrel_dist.hypernymy.taxonomy.concepts import ADDED, Concept, Hierarchy

DEFAULT_SCHEME = "urn:lexrel:taxonomy"
PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "dct": "http://purl.org/dc/terms/",
    "wn": "https://globalwordnet.github.io/schemas/wn#",
}
IS_A = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
TITLE = NamedNode(PREFIXES["dct"] + "title")
ADDED_NOTE = Literal("Added as a general word; it is not among the given terms.", language="en")

Node = NamedNode | BlankNode


def skos(name: str) -> NamedNode:
    """Return a class or a property of SKOS."""
    return NamedNode(PREFIXES["skos"] + name)


_HAS_TOP, _TOP_OF = skos("hasTopConcept"), skos("topConceptOf")


def validate_scheme_iri(iri: str) -> str:
    """Return the IRI without a final #. Raise ``ValueError`` if it cannot name concepts."""
    scheme = iri.rstrip("#")
    NamedNode(f"{scheme}#concept")  # The constructor validates the IRI.
    return scheme


def make_node(identifier: str, scheme_iri: str) -> Node:
    """Return an identifier itself if it is an IRI or a blank node, or else SCHEME#identifier."""
    with suppress(ValueError):
        return BlankNode(identifier[2:]) if identifier.startswith("_:") else NamedNode(identifier)
    return NamedNode(f"{scheme_iri}#{quote(unquote(identifier), safe='')}")


def serialise_skos(hierarchy: Hierarchy, language: str, scheme_iri: str, title: str) -> bytes:
    """Serialise a hierarchy. It keeps its own scheme, if it has one and none other is named."""
    keeps_scheme = hierarchy.scheme and scheme_iri == DEFAULT_SCHEME
    scheme = make_node(hierarchy.scheme if keeps_scheme else scheme_iri, scheme_iri)
    heading = [
        Triple(scheme, IS_A, skos("ConceptScheme")),
        Triple(scheme, TITLE, Literal(title, language=language)),
    ]
    concepts = _describe_hierarchy(hierarchy, language, scheme, scheme_iri)
    kept = (each for each in hierarchy.statements if not _is_renewed(each, scheme, language))
    # Turtle is easiest to read when all that is said of a subject stands together.
    by_subject = defaultdict(list)
    for triple in dict.fromkeys([*heading, *concepts, *kept]):
        by_subject[triple.subject].append(triple)
    triples = (triple for group in by_subject.values() for triple in group)
    return serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""


def _is_renewed(triple: Triple, scheme: Node, language: str) -> bool:
    """Tell whether a base's statement gives the scheme's title or a top concept, as we do anew."""
    subject, predicate, value = triple
    if subject == scheme and predicate == TITLE:
        return getattr(value, "language", None) in (language, None)
    return (subject, predicate) == (scheme, _HAS_TOP) or (predicate, value) == (_TOP_OF, scheme)


def _describe_hierarchy(
    hierarchy: Hierarchy, language: str, scheme: Node, scheme_iri: str
) -> Iterator[Triple]:
    node_of = partial(make_node, scheme_iri=scheme_iri)
    nodes = [node_of(concept.id) for concept in hierarchy.concepts]
    children = {child for child, _ in hierarchy.links}
    for index, (node, concept) in enumerate(zip(nodes, hierarchy.concepts, strict=True)):
        yield from _describe_concept(node, concept, language)
        yield Triple(node, skos("inScheme"), scheme)
        if index not in children:
            yield Triple(node, _TOP_OF, scheme)
            yield Triple(scheme, _HAS_TOP, node)
    broader, narrower = skos("broader"), skos("narrower")
    for child, parent in hierarchy.links:
        yield Triple(nodes[child], broader, nodes[parent])
        yield Triple(nodes[parent], narrower, nodes[child])
    # These are the kinds of broader and narrower that SKOS has for another scheme's concepts.
    for child_id, parent_id in hierarchy.outside_links:
        if child_id in hierarchy.index_of_id:
            yield Triple(node_of(child_id), skos("broadMatch"), node_of(parent_id))
        else:
            yield Triple(node_of(parent_id), skos("narrowMatch"), node_of(child_id))


def _describe_concept(node: Node, concept: Concept, language: str) -> Iterator[Triple]:
    def state(name: str, text: str) -> Triple:
        return Triple(node, skos(name), Literal(text, language=language))

    yield Triple(node, IS_A, skos("Concept"))
    if not concept.is_described:
        yield state("prefLabel", concept.label)
        yield from (state("altLabel", text) for text in concept.labels if text != concept.label)
        if concept.definition:
            yield state("definition", concept.definition)
    yield from (state("example", sentence) for sentence in concept.examples)
    if concept.origin == ADDED:
        yield Triple(node, skos("editorialNote"), ADDED_NOTE)
