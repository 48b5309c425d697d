"""Grouping the candidates that are one term: its spellings, its acronym and its expansion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
from scipy.cluster.hierarchy import DisjointSet

from lexrel_dist.mwe.forms.noun_phrases import CAPITALS_MAJORITY
from lexrel_dist.mwe.terms.acronyms import Definition
from lexrel_dist.mwe.terms.spellings import COUNTS, make_term_key
from lexrel_dist.text.morphology import Morphology
from lexrel_dist.text.morphology.capitals import are_two_words

_ROWS_AT_ONCE = 10_000


class Term(NamedTuple):
    """A term's expressions, the first of which stands for it, its other forms, and its count."""

    expressions: list[str]
    variants: list[str]
    total: int


@dataclass
class _Expression:
    """An expression's key, and how often it is written in each way, in the order of the text."""

    key: str
    written: Counter[str] = field(default_factory=Counter)
    as_adjective: int = 0
    as_name: int = 0

    @property
    def usual(self) -> str:
        return self.written.most_common(1)[0][0]


def group_variants(
    spellings: pa.Table, definitions: pa.Table, morphology: Morphology
) -> list[Term]:
    """Group rows of ``SPELLINGS`` into terms. The commonest that is no acronym stands for each."""
    expressions = _read_expressions(spellings)
    _part_phrases_from_compounds(expressions, morphology)
    _part_names_from_words(expressions, morphology)
    groups = DisjointSet(each.key for each in expressions.values())
    if not morphology.endings:
        # The keys are then a tagger's lemmas, of which it may give one spelling several.
        spelt_alike: dict[str, str] = {}
        for each in expressions.values():
            groups.merge(each.key, spelt_alike.setdefault(each.usual, each.key))
    defined = dict(_choose_definitions(definitions, morphology))
    for acronym, definition in defined.items():
        known = expressions.get(definition.expression)
        expansion = known.key if known else make_term_key(definition.expression, morphology)
        groups.add(acronym)
        groups.add(expansion)
        groups.merge(acronym, expansion)

    def rank(name: str) -> tuple[bool, int, bool, str]:
        # Titles and the names of institutions lend capitals to any term.
        weight = CAPITALS_MAJORITY if name.islower() else 1
        uses = weight * expressions[name].written.total()
        return expressions[name].key in defined, -uses, not name.islower(), name

    members = defaultdict(list)
    for name in sorted(expressions, key=rank):
        members[groups[expressions[name].key]].append(name)
    # An acronym or an expansion that is too rare to be a candidate is still a variant.
    also_written: dict[str, list[str]] = defaultdict(list)
    for acronym, definition in defined.items():
        also_written[groups[acronym]] += [definition.acronym, definition.written]
    terms = []
    for group, names in members.items():
        main, *others = (expressions[name].usual for name in names)
        variants = _keep_different([*others, *also_written[group]], [main, names[0]], morphology)
        total = sum(expressions[name].written.total() for name in names)
        terms.append(Term(names, variants, total))
    return terms


def find_families(definitions: pa.Table, morphology: Morphology) -> dict[str, str]:
    """Return, for each key that a definition links to another, the least key that it may join."""
    groups = DisjointSet()
    for acronym, definition in _choose_definitions(definitions, morphology):
        expansion = make_term_key(definition.expression, morphology)
        groups.add(acronym)
        groups.add(expansion)
        groups.merge(acronym, expansion)
    return {key: least for keys in groups.subsets() for least in [min(keys)] for key in keys}


def _read_expressions(spellings: pa.Table) -> dict[str, _Expression]:
    expressions: dict[str, _Expression] = {}
    names = ["expression", "key", "written", *COUNTS]
    for batch in spellings.sort_by("first").select(names).to_batches(_ROWS_AT_ONCE):
        rows = zip(*batch.to_pydict().values(), strict=True)
        for name, key, written, count, as_adjective, as_name in rows:
            if name not in expressions:
                expressions[name] = _Expression(key)
            expressions[name].written[written] += count
            expressions[name].as_adjective += as_adjective
            expressions[name].as_name += as_name
    return expressions


def _part_phrases_from_compounds(
    expressions: dict[str, _Expression], morphology: Morphology
) -> None:
    """Give an adjective with its noun a key of its own: a *green house* is no *greenhouse*."""
    phrases = {
        morphology.make_key(name)
        for name, each in expressions.items()
        if name.count(" ") == 1 and 2 * each.as_adjective > each.written.total()
    }
    joined = {phrase.replace(" ", "") for phrase in phrases if phrase.count(" ") == 1}
    for name, each in expressions.items():
        if each.key in joined and (key := morphology.make_key(name)) in phrases:
            each.key = key


def _part_names_from_words(expressions: dict[str, _Expression], morphology: Morphology) -> None:
    """Give a name a key of its own where the text also has the common word: *Turkey*, *Windows*."""
    keys = {name: each.key for name, each in expressions.items()}
    for name, each in expressions.items():
        if 2 * each.as_name <= each.written.total() or not name.istitle():
            continue
        word = morphology.make_singular(name.lower())
        if keys.get(word) != each.key or not expressions[word].usual.islower():
            continue
        if word != name.lower() or are_two_words(name, word, morphology.code):
            each.key = name


def _choose_definitions(
    definitions: pa.Table, morphology: Morphology
) -> Iterator[tuple[str, Definition]]:
    """Yield each acronym's key with its meaning, if most of its definitions agree on one."""
    meanings: dict[str, dict[str, Counter[Definition]]] = defaultdict(lambda: defaultdict(Counter))
    for row in definitions.sort_by("first").to_pylist():
        definition = Definition(row["acronym"], row["expression"], row["written"])
        meaning = make_term_key(definition.expression, morphology)
        meanings[row["key"]][meaning][definition] = row["count"]
    for acronym, by_meaning in meanings.items():
        commonest = max(by_meaning.values(), key=Counter.total)
        if 2 * commonest.total() > sum(map(Counter.total, by_meaning.values())):
            yield acronym, next(iter(commonest))


def _keep_different(
    forms: Sequence[str], known: Sequence[str], morphology: Morphology
) -> list[str]:
    """Return the forms, less those that repeat an earlier or a known one but for case or number."""
    if not forms:
        return []
    distinct: dict[str, str] = {}
    for form in [*known, *forms]:
        singulars = map(morphology.make_singular, form.split())
        distinct.setdefault(" ".join(singulars).lower(), form)
    return [form for form in distinct.values() if form not in known]
