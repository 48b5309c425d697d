"""Reading Onto.PT's RDF."""

from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZipFile

import pyoxigraph

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import DAMAGED_ARCHIVE, normalise_term
from lexrel_dist.hypernymy.datasets.taxonomy import Taxonomy

_NAMESPACE = "http://ontopt.dei.uc.pt/OntoPT.owl#"
_XML_SUFFIXES = {"rdf", "rdfs", "owl", "xml"}
_TURTLE_SUFFIXES = {"n3", "ttl", "nt"}


def read_ontopt(source: Location) -> Taxonomy:
    """Read Onto.PT's synsets, their hypernyms and their other relations."""
    words, links, relations = defaultdict(list), [], []
    for triple in _read_triples(source):
        subject, value = triple.subject.value, triple.object.value  # type: ignore[union-attr]
        match triple.predicate.value.partition(_NAMESPACE)[2]:
            case "formaLexical":
                words[subject].append(normalise_term(value))
            case "hiperonimoDe":
                links.append((value, subject))
            case "hiponimoDe":
                links.append((subject, value))
            case name if name:
                relations.append((subject, name, value))
    if not (words and links):
        raise LexrelError(
            f"{source} does not look like Onto.PT: it needs formaLexical and hiperonimoDe in the "
            f"namespace {_NAMESPACE}. Pass Onto.PT 0.6."
        )
    return Taxonomy(words, links, relations)


def _read_triples(source: Location) -> Iterator[pyoxigraph.Quad]:
    """Yield the triples of an RDF file, or of every RDF file in a zip archive."""
    source.require_file()
    try:
        if not source.name.lower().endswith(".zip"):
            with source.open() as stream:
                yield from pyoxigraph.parse(stream, _guess_syntax(source.name), lenient=True)
            return
        with source.fs.open(source.path) as file, ZipFile(file) as archive:
            for name in archive.namelist():
                is_rdf = name.lower().rpartition(".")[2] in _XML_SUFFIXES | _TURTLE_SUFFIXES
                if is_rdf and not name.startswith("__MACOSX"):
                    yield from pyoxigraph.parse(
                        archive.open(name), _guess_syntax(name), lenient=True
                    )
    except (SyntaxError, *DAMAGED_ARCHIVE) as error:
        raise LexrelError(
            f"Cannot read {source} as RDF: {error}. Pass Onto.PT as published: N3, Turtle or "
            "RDF/XML in UTF-8, zipped or not."
        ) from error


def _guess_syntax(name: str) -> pyoxigraph.RdfFormat:
    is_xml = _XML_SUFFIXES & set(name.lower().split(".")[1:])
    return pyoxigraph.RdfFormat.RDF_XML if is_xml else pyoxigraph.RdfFormat.N3
