"""Reading a SKOS concept scheme, in any syntax of RDF."""

import codecs
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import tidy
from lexrel_dist.hypernymy.taxonomy.concepts import (
    ADDED,
    BASE,
    Concept,
    Hierarchy,
    is_in_language,
)
from lexrel_dist.hypernymy.taxonomy.skos import ADDED_NOTE, IS_A, PREFIXES, TITLE, skos

log = logging.getLogger(__name__)

_PREFERRED, _ALTERNATIVE = skos("prefLabel"), skos("altLabel")
_BROADER, _NARROWER = skos("broader"), skos("narrower")
# A thesaurus after ISO 25964 may state only these kinds of broader and narrower.
_ISO = "http://purl.org/iso25964/skos-thes#"
_UPWARD = (_BROADER, NamedNode(f"{_ISO}broaderGeneric"), NamedNode(f"{_ISO}broaderInstantial"))
_DOWNWARD = (_NARROWER, NamedNode(f"{_ISO}narrowerGeneric"), NamedNode(f"{_ISO}narrowerInstantial"))
_PLAIN_LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
_OLD_TITLE = NamedNode("http://purl.org/dc/elements/1.1/title")
_LITERAL_FORM = NamedNode(PREFIXES["skosxl"] + "literalForm")
_PLAIN_FOR_XL = {
    NamedNode(PREFIXES["skosxl"] + name): skos(name)
    for name in ("prefLabel", "altLabel", "hiddenLabel")
}

# The objects of a subject's statements, by their predicate.
_Properties = dict[NamedNode, list[Any]]


def read_skos(source: Location, syntax: RdfFormat, language: str) -> Hierarchy:
    """Read the concepts, with their labels in ``language``, and keep every other statement."""
    triples = list(_read_triples(source, syntax))
    triples += _spell_out_xl_labels(triples)
    subjects: dict[Any, _Properties] = defaultdict(lambda: defaultdict(list))
    links = []
    for subject, predicate, value in triples:
        subjects[subject][predicate].append(value)
        if predicate in _UPWARD:
            links.append((_identify(subject), _identify(value)))
        elif predicate in _DOWNWARD:
            links.append((_identify(value), _identify(subject)))

    others = [each for each in triples if each.predicate not in (_BROADER, _NARROWER)]
    hierarchy = Hierarchy(statements=others)
    linked = {end for link in links for end in link}
    for subject, properties in subjects.items():
        has_label = properties[_PREFERRED] or properties[_PLAIN_LABEL]
        if skos("Concept") in properties[IS_A] or (has_label and _identify(subject) in linked):
            hierarchy.add(_make_concept(_identify(subject), properties, language))
    schemes = [each for each in subjects if skos("ConceptScheme") in subjects[each][IS_A]]
    if len(schemes) == 1:  # Several stay as they are, beside a new one that has all the concepts.
        hierarchy.scheme = _identify(schemes[0])
        hierarchy.title = _choose_title(subjects[schemes[0]], language)
    if not hierarchy.concepts:
        raise LexrelError(
            f"{source} has no skos:Concept. Pass a SKOS file, whose concepts have a "
            "skos:prefLabel and are linked by skos:broader or skos:narrower."
        )
    hierarchy.link_by_ids(links)
    if not links and len(hierarchy.concepts) > 1:
        log.warning("%s has no skos:broader or skos:narrower between its concepts.", source.name)
    _warn_of_other_languages(source, triples, language)
    return hierarchy


def _read_triples(source: Location, syntax: RdfFormat) -> Iterator[Triple]:
    """Yield the triples of all the file's graphs."""
    numbers: dict[BlankNode, int] = {}

    def rename(node: Any) -> Any:
        # The parser names blank nodes at random, and a run must give the same bytes each time.
        if isinstance(node, BlankNode):
            return BlankNode(f"b{numbers.setdefault(node, len(numbers))}")
        return node

    with source.open() as stream:
        content = stream.read().removeprefix(codecs.BOM_UTF8)
    try:
        for quad in parse(content, syntax, base_iri=f"file:///{quote(source.name)}"):
            yield Triple(rename(quad.subject), quad.predicate, rename(quad.object))
    except SyntaxError as error:
        raise LexrelError(
            f"Cannot read {source} as {syntax.name}: {error.msg}. Mend the file, which must be in "
            "UTF-8, or give it the suffix of its syntax: .ttl, .nt, .rdf or .jsonld."
        ) from error


def _spell_out_xl_labels(triples: Sequence[Triple]) -> list[Triple]:
    """Return the plain label that each label of SKOS-XL implies."""
    forms = {each.subject: each.object for each in triples if each.predicate == _LITERAL_FORM}
    return [
        Triple(subject, _PLAIN_FOR_XL[predicate], forms[label])
        for subject, predicate, label in triples
        if predicate in _PLAIN_FOR_XL and label in forms
    ]


def _identify(node: Any) -> str:
    return node.value if isinstance(node, NamedNode | Literal) else str(node)


def _make_concept(identifier: str, properties: _Properties, language: str) -> Concept:
    names = properties[_PREFERRED] or properties[_PLAIN_LABEL]
    labels = _choose_texts([*names, *properties[_ALTERNATIVE]], language)
    last_part_of_iri = unquote(re.split("[#/]", identifier.rstrip("#/"))[-1])
    definitions = _choose_texts(properties[skos("definition")], language)
    is_added = ADDED_NOTE in properties[skos("editorialNote")]
    return Concept(
        labels or [last_part_of_iri or identifier],
        ADDED if is_added else BASE,
        identifier,
        definition=definitions[0] if definitions else "",
        is_described=bool(properties[_PREFERRED] or properties[_ALTERNATIVE]),
    )


def _choose_texts(values: Sequence[Any], language: str) -> list[str]:
    """Return the texts that are in a language or name none, or else those of another language."""
    texts = [value for value in values if isinstance(value, Literal) and value.value.strip()]
    for code in (language, "en", *sorted(text.language or "" for text in texts)):
        found = [text.value for text in texts if is_in_language(text.language or code, code)]
        if found:
            return list(dict.fromkeys(map(tidy, found)))
    return []


def _choose_title(properties: _Properties, language: str) -> str:
    kinds = (TITLE, _OLD_TITLE, _PREFERRED, _PLAIN_LABEL)
    titles = _choose_texts([value for kind in kinds for value in properties[kind]], language)
    return titles[0] if titles else ""


def _warn_of_other_languages(source: Location, triples: Sequence[Triple], language: str) -> None:
    labels = (each.object for each in triples if each.predicate == _PREFERRED)
    tags = {label.language or language for label in labels if isinstance(label, Literal)}
    if tags and not any(is_in_language(tag, language) for tag in tags):
        log.warning(
            "%s has labels in %s, and none in '%s'. Check language=.",
            *(source.name, ", ".join(sorted(tags)), language),
        )
