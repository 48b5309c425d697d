"""Finding the sentences in which a Hearst pattern joins the two words of a link."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import product

from lexrel_dist.hypernymy.hearst.endings import strip_endings
from lexrel_dist.hypernymy.taxonomy.building import Taxonomy
from lexrel_dist.hypernymy.taxonomy.concepts import Edge, label_key

_SENTENCES_KEPT = 3


def add_sentences(taxonomy: Taxonomy, matches: Iterable[tuple[str, str, str]]) -> Taxonomy:
    """Give each link its sentences, of matches that are a hyponym, a hypernym and a sentence."""

    @cache
    def list_stems(index: int) -> set[str]:
        concept = taxonomy.hierarchy.concepts[index]
        return {_stem(label) for label in (*concept.labels, concept.expression) if label}

    links_of_pair = defaultdict(list)
    for link in taxonomy.links:
        for pair in product(list_stems(link.child), list_stems(link.parent)):
            links_of_pair[pair].append((link.child, link.parent))
    sentences: dict[Edge, list[str]] = {}
    for hyponym, hypernym, sentence in matches:
        for edge in links_of_pair.get((_stem(hyponym), _stem(hypernym)), ()):
            found = sentences.setdefault(edge, [])
            if sentence not in found and len(found) < _SENTENCES_KEPT:
                found.append(sentence)
    return replace(taxonomy, sentences=sentences)


def _stem(term: str) -> str:
    return strip_endings(label_key(term))
