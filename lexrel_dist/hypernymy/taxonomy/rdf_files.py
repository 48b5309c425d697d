"""Reading the statements of a file in any syntax of RDF, within limits.

The parser has none of its own: it ends the whole process when its memory or its stack runs out.
"""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from fsspec.utils import infer_compression
from pyoxigraph import BlankNode, Literal, RdfFormat, Triple, parse

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.xml import MAX_DEPTH

# What prefixes may make of a file, in characters and in its size. Real ones stay under 10 times.
_FREE_EXPANSION, _MAX_EXPANSION = 2**24, 100
# In XML an empty xml:lang means no language. The parser refuses it, so this tag stands in for it.
_NO_LANGUAGE = "x-none"
# The brackets of Turtle and of JSON, and all in which a bracket means nothing.
_TOKEN = re.compile(
    rb"""
      (?P<open> [\[({] | << ) | (?P<close> [\])}] | >> )
    | \"{3} (?: [^"\\]++ | \\. | "(?!"") )*+ (?: \"{3} )?  |  " (?: [^"\\\n]++ | \\. )*+ "?
    |  '{3} (?: [^'\\]++ | \\. | '(?!'') )*+ (?:  '{3} )?  |  ' (?: [^'\\\n]++ | \\. )*+ '?
    | < [^<>\s]*+ >  |  \# [^\r\n]*+  |  \\.
    """,
    re.VERBOSE | re.DOTALL,
)
# Turtle's directives whose addresses are resolved against an earlier base.
_BASE = re.compile(rb"base\s*+<([^<>]*+)>", re.IGNORECASE)
_RELATIVE_PREFIX = re.compile(rb":\s*+<(?![A-Za-z][\w+.-]*+:)")
SYNTAX_OF_SUFFIX = {
    **dict.fromkeys(["ttl", "turtle"], RdfFormat.TURTLE),
    **dict.fromkeys(["jsonld", "json"], RdfFormat.JSON_LD),
    **dict.fromkeys(["rdf", "rdfs", "owl", "skos", "xml", "lmf"], RdfFormat.RDF_XML),
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "n3": RdfFormat.N3,
    "trig": RdfFormat.TRIG,
}


def is_linked_data(source: Location) -> bool:
    """Tell whether a file is named like SKOS or WN-LMF, and so is no table."""
    return find_suffix(source) in SYNTAX_OF_SUFFIX


def find_suffix(source: Location) -> str:
    """Return the suffix of a file's name, before any that tells its compression."""
    name = source.name.lower()
    if infer_compression(name):
        name = name.rpartition(".")[0]
    return name.rpartition(".")[2] if "." in name else ""


def read_text_triples(source: Location, syntax: RdfFormat) -> list[Triple]:
    """Return the triples of a file in JSON-LD, in Turtle or in one of its kin."""
    with source.open() as stream:
        content = stream.read().removeprefix(codecs.BOM_UTF8)
    _refuse_deep_nesting(source, content)
    # The parser spells out all prefixes and terms before it gives its first triple.
    if syntax == RdfFormat.JSON_LD:
        size = _measure_longest_term(source, content) * content.count(b'"') // 2
    else:
        size = sum(map(len, _BASE.findall(content))) * len(_RELATIVE_PREFIX.findall(content))
    if size > _FREE_EXPANSION + _MAX_EXPANSION * len(content):
        _refuse_expansion(source)
    return list(_parse(source, content, syntax))


def read_xml_triples(source: Location, root: Element) -> list[Triple]:
    """Return the triples of RDF/XML, as ``read_document`` gives it."""
    for element in root.iter():
        if element.get("xml:lang") == "":
            element.set("xml:lang", _NO_LANGUAGE)
    return list(_parse(source, ElementTree.tostring(root, "utf-8"), RdfFormat.RDF_XML))


def _refuse_deep_nesting(source: Location, content: bytes) -> None:
    depth = 0
    for token in _TOKEN.finditer(content):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth > MAX_DEPTH:
            line = 1 + content.count(b"\n", 0, token.start())
            raise LexrelError(
                f"{source}, line {line}: it is past the limit of {MAX_DEPTH} levels of brackets. "
                "If it really is your data, export it as N-Triples."
            )


def _measure_longest_term(source: Location, content: bytes) -> int:
    """Return the length of the longest address that a term of a JSON-LD context stands for."""
    addresses: dict[str, str] = {}

    def note_contexts(node: dict[str, Any]) -> dict[str, Any]:
        contexts = node.get("@context")
        for context in contexts if isinstance(contexts, list) else [contexts]:
            for term, value in context.items() if isinstance(context, dict) else ():
                address = (
                    value.get("@id", value.get("@reverse")) if isinstance(value, dict) else value
                )
                if isinstance(address, str):
                    addresses[term] = address
        return node

    with suppress(ValueError):  # The parser will say what is wrong, and where.
        json.loads(content, object_hook=note_contexts)
    longest = 0
    for term in addresses:
        line = [term]
        while (prefix := addresses[line[-1]].partition(":")[0]) in addresses and prefix not in line:
            line.append(prefix)
            if len(line) > MAX_DEPTH:
                raise LexrelError(
                    f"{source}: its context is past the limit of {MAX_DEPTH} terms that are each "
                    "defined by the next. If it really is your data, export it as N-Triples."
                )
        longest = max(longest, sum(len(addresses[each]) for each in line))
    return longest


def _refuse_expansion(source: Location) -> NoReturn:
    raise LexrelError(
        f"{source}: its prefixes expand to over {_MAX_EXPANSION} times its size, which is past the "
        "limit. If it really is your data, export it as N-Triples."
    )


def _parse(source: Location, content: bytes, syntax: RdfFormat) -> Iterator[Triple]:
    """Yield the triples of all the file's graphs."""
    numbers: dict[BlankNode, int] = {}

    def mend(node: Any) -> Any:
        # The parser names blank nodes at random, and a run must give the same bytes each time.
        if isinstance(node, BlankNode):
            return BlankNode(f"b{numbers.setdefault(node, len(numbers))}")
        if isinstance(node, Literal) and node.language == _NO_LANGUAGE:
            return Literal(node.value)
        return node

    allowed = _FREE_EXPANSION + _MAX_EXPANSION * len(content)
    try:
        for quad in parse(content, syntax, base_iri=f"file:///{quote(source.name)}"):
            allowed -= len(str(quad))
            if allowed < 0:
                _refuse_expansion(source)
            yield Triple(mend(quad.subject), quad.predicate, mend(quad.object))
    except SyntaxError as error:
        if "LoadDocumentCallback" in error.msg:
            raise LexrelError(
                f"{source} takes its @context from another file, which is never fetched. Put the "
                "context itself in the place of its address, or export the file as Turtle."
            ) from error
        raise LexrelError(
            f"Cannot read {source} as {syntax.name}: {error.msg}. Mend the file, which must be in "
            "UTF-8, or give it the suffix of its syntax: .ttl, .nt, .rdf or .jsonld."
        ) from error
