"""Reading a hierarchy from a table, which has a row for each link or for each concept."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, product
from typing import Any

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.header_search import ROWS_SAMPLED, split_header
from lexrel_dist.files.headers import Layout, match_headings
from lexrel_dist.files.headings import fold, names
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import read_rows
from lexrel_dist.files.text import tidy
from lexrel_dist.hypernymy.datasets.pair_layout import LABELS, PAIRS, TERMS
from lexrel_dist.hypernymy.datasets.pairs import read_pairs
from lexrel_dist.hypernymy.taxonomy.concepts import ADDED, BASE, Concept, Hierarchy, label_key
from lexrel_dist.review.decisions import REJECTED

log = logging.getLogger(__name__)

_PARENT = "parent parents broader hypernym hypernyms hiperonimo pai padre"
_HYPERNYMY = names("hyper hypernym hypernymy hiperonimo isa broader instance instancehypernym")
_CONCEPTS = Layout(
    conventions=[
        {
            "id": names("id identifier code uri iri conceptid identificador codigo"),
            "term": names("term label preflabel name concept termo rotulo nome conceito termino"),
            "parent": names(f"{_PARENT} parentid broaderid hypernymid idpai"),
        }
    ],
    positions=("id", "term", "parent"),
    optional={
        "definition": names("definition gloss definicao definicion"),
        "variants": names("variants synonyms altlabel altlabels variantes sinonimos"),
    },
    needs_header=True,
)
_BETWEEN_ITEMS = re.compile(r"\s*[;|]\s*")


def read_table_hierarchy(
    source: Location, encoding: str, columns: Columns = NOT_GIVEN
) -> Hierarchy:
    """Read a table of id, term and parent, or else one of hyponym and hypernym."""
    top = list(islice(read_rows(source, encoding), ROWS_SAMPLED))
    if "parent" in dict(columns.named) or any(_heads_concepts(row.cells) for row in top):
        return _read_concepts(source, encoding, columns)
    return convert_links(read_pairs(source, encoding, columns))


def _heads_concepts(cells: Sequence[str]) -> bool:
    """Tell whether a row is the header of concepts. In "id, child, parent, label" it is not."""
    concepts, links = match_headings(cells, _CONCEPTS), match_headings(cells, PAIRS)
    return bool(concepts) and links.get("hyponym") in (None, concepts["term"])


def convert_links(pairs: pa.Table) -> Hierarchy:
    """Make a hierarchy of pairs, leaving out those that are false, rejected or otherwise related.

    A word is one concept, unless ``hyponym_id`` and ``hypernym_id`` tell its senses apart. A row
    with one word alone gives a concept and no link.
    """
    given = pairs.rename_columns([fold(name) for name in pairs.column_names]).to_pylist()
    rows = list(filter(_is_link, given))
    if len(rows) < len(given):
        count = len(given) - len(rows)
        log.info("Left out %d row(s) that are false, rejected or of another relation.", count)
    ids_of_word = defaultdict(set)
    for row, side in product(rows, TERMS):
        if identifier := row.get(f"{side}id"):
            ids_of_word[label_key(row[side])].add(str(identifier))
    concepts: dict[tuple[str, str], Concept] = {}
    links = []
    for row in rows:
        ends = []
        for side in TERMS:
            label, identifier = tidy(row[side]), str(row.get(f"{side}id") or "")
            word = label_key(label)
            if not identifier and len(ids_of_word[word]) == 1:
                (identifier,) = ids_of_word[word]
            if label:
                origin = ADDED if row.get(f"{side}origin") == ADDED else BASE
                key = (identifier, "" if identifier else word)
                concept = concepts.setdefault(key, Concept([label], origin, identifier))
                concept.labels += [label] if label not in concept.labels else []
                ends.append(concept)
        if len(ends) == 2:
            links.append(ends)
    hierarchy = Hierarchy()
    # The given identifiers come first, so that none is made a second time.
    for concept in sorted(concepts.values(), key=lambda concept: not concept.id):
        hierarchy.add(concept)
    hierarchy.link_by_ids((child.id, parent.id) for child, parent in links)
    return hierarchy


def _is_link(row: dict[str, Any]) -> bool:
    if fold(str(row.get("status"))) in (REJECTED, "reject"):
        return False
    label = LABELS.get(str(row.get("label")).lower())
    if label is not None:
        return label
    return not row.get("relation") or fold(str(row["relation"])) in _HYPERNYMY


def _read_concepts(source: Location, encoding: str, columns: Columns) -> Hierarchy:
    """Read concepts whose parents are named by identifier or by label."""
    header, rows = split_header(source, read_rows(source, encoding), _CONCEPTS, columns)
    hierarchy = Hierarchy()
    named_parents = []
    for row in rows:
        cells = {role: row.cell(column) for role, column in header.roles.items()}
        where, identifier, label = f"{source}, line {row.line}", cells["id"], cells["term"]
        if not (identifier and label):
            raise LexrelError(f"{where}: a concept needs an id and a term. Fill in both.")
        if identifier not in hierarchy.index_of_id:
            labels = [label, *_split_items(cells.get("variants", ""))]
            hierarchy.add(Concept(labels, BASE, identifier, cells.get("definition", "")))
        elif hierarchy.concepts[hierarchy.index_of_id[identifier]].label != label:
            raise LexrelError(f"{where}: another term above has the id {identifier}. Change one.")
        named_parents += [(where, identifier, name) for name in _split_items(cells["parent"])]
    if not hierarchy.concepts:
        raise LexrelError(f"{source} has no concepts. Put one on each line below the header.")
    hierarchy.link_by_ids(
        (child, _identify(name, hierarchy, where)) for where, child, name in named_parents
    )
    return hierarchy


def _identify(name: str, hierarchy: Hierarchy, where: str) -> str:
    found = [] if name in hierarchy.index_of_id else hierarchy.find(name)
    if len(found) > 1:
        raise LexrelError(f"{where}: several concepts are called '{name}'. Give the parent's id.")
    return hierarchy.concepts[found[0]].id if found else name


def _split_items(cell: str) -> list[str]:
    return list(filter(None, _BETWEEN_ITEMS.split(cell)))
