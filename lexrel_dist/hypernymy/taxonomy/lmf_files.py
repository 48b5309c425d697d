"""Reading a wordnet in WN-LMF, as concepts and as the statements of SKOS that describe them."""

import logging
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from pyoxigraph import Literal, NamedNode, Triple
from wn import lmf

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import tidy
from lexrel_dist.hypernymy.taxonomy.concepts import BASE, Concept, Hierarchy, is_in_language
from lexrel_dist.hypernymy.taxonomy.skos import PREFIXES, make_node, skos

log = logging.getLogger(__name__)

_UPWARD, _DOWNWARD = ("hypernym", "instance_hypernym"), ("hyponym", "instance_hyponym")
_NOT_NOUNS = ("v", "a", "s", "r")
_INTERLINGUAL_INDEX = "http://globalwordnet.org/ili/"
_PROLOGUE = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">\n'
)
# The library insists on these attributes, but a taxonomy can do without them.
_DISPENSABLE = {"Lexicon": ("label", "email", "license", "version"), "Synset": ("ili",)}


def read_lmf(source: Location, language: str, scheme_iri: str) -> Hierarchy:
    """Read the synsets of the file's lexicons in ``language``, or of all if none is."""
    lexicons = _load_lexicons(source)
    wanted = [each for each in lexicons if is_in_language(each["language"], language)]
    if len(wanted) < len(lexicons):
        others = ", ".join(sorted({each["language"] for each in lexicons if each not in wanted}))
        outcome = "They are left out." if wanted else "Check language=."
        log.warning(
            "%s has lexicons in %s, not in '%s'. %s", source.name, others, language, outcome
        )
    lexicons = wanted or lexicons

    hierarchy = Hierarchy(title=lexicons[0]["label"] if lexicons else "")
    lemmas = _list_lemmas(lexicons)
    links: list[tuple[str, str]] = []
    for lexicon in lexicons:
        for synset in lexicon.get("synsets", ()):
            links += _list_links(synset)
            if synset.get("external"):
                continue
            if synset["id"] in hierarchy.index_of_id:
                raise LexrelError(f"{source} has two synsets with the id {synset['id']}. Keep one.")
            concept = _make_concept(synset, lemmas[synset["id"]])
            hierarchy.add(concept)
            hierarchy.statements += _describe(synset, concept, lexicon["language"], scheme_iri)
        if lexicon["license"]:
            licence = NamedNode(PREFIXES["dct"] + "rights"), Literal(lexicon["license"])
            hierarchy.statements.append(Triple(NamedNode(scheme_iri), *licence))
    if not hierarchy.concepts:
        raise LexrelError(f"{source} has no <Synset>. Pass a wordnet in WN-LMF.")
    hierarchy.link_by_ids(links)
    return hierarchy


def _load_lexicons(source: Location) -> list[Any]:
    """Have the library read a copy of the file.

    It takes only a local, unpacked file whose first two lines are exactly as it expects, and so
    would refuse even the source files of Open English WordNet.
    """
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "wordnet.xml"
        try:
            _write_regular_copy(source, copy)
            return lmf.load(copy, progress_handler=None)["lexicons"]
        except (ElementTree.ParseError, lmf.LMFError, AssertionError, ValueError) as error:
            # The library's line numbers are those of the copy.
            cause = re.sub(r" at line \d+", "", str(error)) or "an element lacks a required part"
            raise LexrelError(
                f"Cannot read {source} as WN-LMF: {cause}. Check the file against the format's DTD."
            ) from error


def _write_regular_copy(source: Location, copy: Path) -> None:
    with source.open() as stream:
        tree = ElementTree.parse(stream)
    for element in tree.iter():
        for attribute in _DISPENSABLE.get(element.tag, ()):
            element.attrib.setdefault(attribute, "")
    with copy.open("wb") as file:
        file.write(_PROLOGUE)
        tree.write(file, "utf-8", xml_declaration=False)


def _list_lemmas(lexicons: list[Any]) -> dict[str, list[tuple[str, str, str]]]:
    """Return each synset's lemmas, with the identifiers of their entries and their senses."""
    lemmas = defaultdict(list)
    for entry in (entry for lexicon in lexicons for entry in lexicon.get("entries", ())):
        lemma = tidy(entry.get("lemma", {}).get("writtenForm", ""))
        for sense in entry.get("senses", ()):
            if lemma and "synset" in sense:
                lemmas[sense["synset"]].append((lemma, entry["id"], sense["id"]))
    return lemmas


def _list_links(synset: Any) -> Iterator[tuple[str, str]]:
    for relation in synset.get("relations", ()):
        if relation["relType"] in _UPWARD:
            yield synset["id"], relation["target"]
        elif relation["relType"] in _DOWNWARD:
            yield relation["target"], synset["id"]


def _make_concept(synset: Any, lemmas: list[tuple[str, str, str]]) -> Concept:
    # ``members`` orders the lemmas. Some wordnets list entries in it, and others senses.
    places = {member: place for place, member in enumerate(synset.get("members", ()))}
    in_order = sorted(
        lemmas, key=lambda each: places.get(each[1], places.get(each[2], len(places)))
    )
    labels = list(dict.fromkeys(lemma for lemma, _, _ in in_order)) or [synset["id"]]
    definitions = synset.get("definitions") or [{"text": ""}]
    definition = definitions[0]["text"]
    is_noun = synset.get("partOfSpeech") not in _NOT_NOUNS
    return Concept(labels, BASE, synset["id"], definition, is_described=True, is_noun=is_noun)


def _describe(synset: Any, concept: Concept, language: str, scheme_iri: str) -> Iterator[Triple]:
    node = make_node(concept.id, scheme_iri)

    def state(name: str, text: str, tag: str | None = None) -> Triple:
        try:
            return Triple(node, skos(name), Literal(text, language=tag or language))
        except ValueError as error:
            raise LexrelError(
                f"The synset {concept.id} is in '{tag or language}', which is no language tag. "
                "Use one such as en or pt-BR."
            ) from error

    yield Triple(node, NamedNode(PREFIXES["dct"] + "identifier"), Literal(concept.id))
    yield state("prefLabel", concept.label)
    yield from (state("altLabel", label) for label in concept.labels[1:])
    for name in ("definition", "example"):
        for each in synset.get(f"{name}s", ()):
            yield state(name, each["text"], each.get("language"))
    if re.fullmatch(r"i\d+", synset["ili"]):
        yield Triple(node, skos("exactMatch"), NamedNode(_INTERLINGUAL_INDEX + synset["ili"]))
    for relation in synset.get("relations", ()):
        if relation["relType"] not in ("hypernym", "hyponym"):
            predicate = NamedNode(PREFIXES["wn"] + quote(relation["relType"], safe=""))
            yield Triple(node, predicate, make_node(relation["target"], scheme_iri))
