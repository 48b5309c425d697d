"""The OntoPT pair set, built from Onto.PT's RDF by the recipe of Paes 2021, section 4.2."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from zipfile import ZipFile

import pyarrow as pa
import pyoxigraph

from lexrel_dist.datasets.taxonomy import Pair, Taxonomy, is_plain_word
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import DAMAGED_ARCHIVE, tidy

_NAMESPACE = "http://ontopt.dei.uc.pt/OntoPT.owl#"
_XML_SUFFIXES = {"rdf", "rdfs", "owl", "xml"}
_TURTLE_SUFFIXES = {"n3", "ttl", "nt"}
_VALIDATION_SHARE = 0.1
_FRUITLESS_DRAWS = 20


@dataclass(frozen=True)
class BuiltSet:
    """``hyponym``, ``hypernym``, ``label``, ``relation`` and ``split``, with what was left out."""

    rows: pa.Table
    dropped: dict[str, int]


def read_ontopt(source: Location) -> Taxonomy:
    words, links = defaultdict(list), []
    for triple in _triples(source):
        subject, value = triple.subject.value, triple.object.value  # type: ignore[union-attr]
        match triple.predicate.value.removeprefix(_NAMESPACE):
            case "formaLexical":
                words[subject].append(tidy(value.replace("_", " ")))
            case "hiperonimoDe":
                links.append((value, subject))
            case "hiponimoDe":
                links.append((subject, value))
    if not (words and links):
        raise LexrelError(
            f"{source} does not look like Onto.PT: it needs formaLexical and hiperonimoDe in the "
            f"namespace {_NAMESPACE}. Pass Onto.PT 0.6 as ontopt=FILE."
        )
    return Taxonomy(words, links)


def build_ontopt(taxonomy: Taxonomy, vocabulary: Collection[str], seed: int) -> BuiltSet:
    """As many positives outside the vocabulary as inside it, and as many random negatives."""
    draw = random.Random(seed)
    pairs = taxonomy.direct_pairs()
    plain = [pair for pair in pairs if all(map(is_plain_word, pair))]
    known = {word.lower() for word in vocabulary}
    by_known_words: list[list[Pair]] = [[], [], []]
    for pair in plain:
        by_known_words[sum(word.lower() in known for word in pair)].append(pair)
    outside, mixed, inside = by_known_words
    if not (half := min(len(inside), len(outside))):
        raise LexrelError(
            f"The recipe needs pairs with both words in the vocabulary ({len(inside)} found) and "
            f"pairs with neither ({len(outside)} found). Check ontopt= and vocabulary=."
        )
    positives = draw.sample(inside, half) + draw.sample(outside, half)
    rows = [(*pair, "True", "hyper") for pair in positives]
    rows += [(*pair, "False", "random") for pair in _random_negatives(positives, taxonomy, draw)]
    draw.shuffle(rows)
    validation = round(_VALIDATION_SHARE * len(rows))
    columns = [list(column) for column in zip(*rows, strict=True)]
    splits = ["validation"] * validation + ["test"] * (len(rows) - validation)
    return BuiltSet(
        pa.table([*columns, splits], ["hyponym", "hypernym", "label", "relation", "split"]),
        dropped={
            "not single alphabetic words": len(pairs) - len(plain),
            "one word in the vocabulary and one outside": len(mixed),
            "left over from the larger group": len(inside) + len(outside) - 2 * half,
        },
    )


def _random_negatives(positives: list[Pair], taxonomy: Taxonomy, draw: random.Random) -> list[Pair]:
    words = sorted({word for pair in positives for word in pair})
    negatives: dict[Pair, None] = {}
    fruitless = 0
    while (missing := len(positives) - len(negatives)) > 0:
        drawn = [(draw.choice(words), draw.choice(words)) for _ in range(missing + 100)]
        fresh = taxonomy.unrelated(drawn) - negatives.keys()
        negatives |= dict.fromkeys(pair for pair in drawn if pair in fresh)
        fruitless = 0 if fresh else fruitless + 1
        if fruitless == _FRUITLESS_DRAWS:
            raise LexrelError(
                f"The lexicon's words make only {len(negatives)} of the {len(positives)} negatives "
                "needed: nearly all are hypernyms of each other. Pass a larger lexicon."
            )
    return list(negatives)[: len(positives)]


def _triples(source: Location) -> Iterator[pyoxigraph.Quad]:
    source.require_file()
    try:
        if not source.name.lower().endswith(".zip"):
            with source.open() as stream:
                yield from pyoxigraph.parse(stream, _syntax(source.name), lenient=True)
            return
        with source.fs.open(source.path) as file, ZipFile(file) as archive:
            for name in archive.namelist():
                is_rdf = name.lower().rpartition(".")[2] in _XML_SUFFIXES | _TURTLE_SUFFIXES
                if is_rdf and not name.startswith("__MACOSX"):
                    yield from pyoxigraph.parse(archive.open(name), _syntax(name), lenient=True)
    except (SyntaxError, *DAMAGED_ARCHIVE) as error:
        raise LexrelError(
            f"Cannot read {source} as RDF: {error}. Pass Onto.PT as published: N3, Turtle or "
            "RDF/XML in UTF-8, zipped or not."
        ) from error


def _syntax(name: str) -> pyoxigraph.RdfFormat:
    is_xml = _XML_SUFFIXES & set(name.lower().split(".")[1:])
    return pyoxigraph.RdfFormat.RDF_XML if is_xml else pyoxigraph.RdfFormat.N3
