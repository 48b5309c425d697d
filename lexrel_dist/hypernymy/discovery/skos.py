"""A hierarchy as a SKOS concept scheme, in Turtle."""

from collections.abc import Iterator
from urllib.parse import quote

import networkx as nx
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_IS_A = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")


def validate_scheme_iri(iri: str) -> str:
    """Return the IRI without a final #. Raise ``ValueError`` if it cannot name concepts."""
    scheme = iri.rstrip("#")
    NamedNode(f"{scheme}#concept")  # The constructor validates the IRI.
    return scheme


def serialise_skos(hierarchy: nx.DiGraph, language: str, scheme_iri: str) -> bytes:
    """Serialise a hierarchy as Turtle, with a concept for each node."""
    triples = _make_triples(hierarchy, language, scheme_iri)
    return serialize(triples, format=RdfFormat.TURTLE, prefixes={"skos": _SKOS}) or b""


def _make_triples(hierarchy: nx.DiGraph, language: str, scheme_iri: str) -> Iterator[Triple]:
    def skos(name: str) -> NamedNode:
        return NamedNode(_SKOS + name)

    def concept(node: str) -> NamedNode:
        return NamedNode(f"{scheme_iri}#{quote(node.replace(' ', '_'), safe='')}")

    scheme = NamedNode(scheme_iri)
    yield Triple(scheme, _IS_A, skos("ConceptScheme"))
    for node, label in sorted(hierarchy.nodes(data="label")):
        subject = concept(node)
        parents = sorted(hierarchy.successors(node))
        yield Triple(subject, _IS_A, skos("Concept"))
        yield Triple(subject, skos("prefLabel"), Literal(label, language=language))
        yield Triple(subject, skos("inScheme"), scheme)
        yield from (Triple(subject, skos("broader"), concept(parent)) for parent in parents)
        if not parents:
            yield Triple(subject, skos("topConceptOf"), scheme)
