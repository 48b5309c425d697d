"""Grouping the candidates that are one term: its spellings, its acronym and its expansion."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import pyarrow as pa
from scipy.cluster.hierarchy import DisjointSet

from lexrel_dist.mwe.terms.acronyms import Definition
from lexrel_dist.mwe.terms.spelling import is_compound, make_spelling_key, make_term_key


class Term(NamedTuple):
    """A term's expressions, the first of which stands for it, and its other written forms."""

    expressions: list[str]
    variants: list[str]


def group_variants(
    occurrences: pa.Table, definitions: Iterable[Definition], language: str
) -> list[Term]:
    """Group the expressions into terms. The commonest that is no acronym stands for each."""
    forms = _count_forms(occurrences)
    usual = {expression: counts.most_common(1)[0][0] for expression, counts in forms.items()}
    keys = {each: make_term_key(each, usual[each], language) for each in forms}
    groups = DisjointSet(keys.values())

    def join(key: str, other: str) -> None:
        groups.add(key)
        groups.add(other)
        groups.merge(key, other)

    # "Member States" is its own lemma, and meets "member state" only in how that is written.
    # Single words are left apart, or the noun "meeting" would join the verb "meet".
    for expression, counts in forms.items():
        for form in filter(is_compound, counts):
            join(keys[expression], make_spelling_key(form, language))
    defined = dict(_choose_definitions(definitions, language))
    for acronym, definition in defined.items():
        join(acronym, make_spelling_key(definition.expression, language))
        join(acronym, make_spelling_key(definition.written, language))

    members = defaultdict(list)
    for expression in sorted(forms, key=lambda e: (keys[e] in defined, -forms[e].total(), e)):
        members[groups[keys[expression]]].append(expression)
    # An acronym or an expansion that is too rare to be a candidate is still a variant.
    also_written: dict[str, list[str]] = defaultdict(list)
    for acronym, definition in defined.items():
        also_written[groups[acronym]] += [definition.acronym, definition.written]
    terms = []
    for group, expressions in members.items():
        main = expressions[0]
        others = [usual[each] for each in expressions if each.lower() != main.lower()]
        variants = _keep_different(others + also_written[group], known=[main, usual[main]])
        terms.append(Term(expressions, variants))
    return terms


def _count_forms(occurrences: pa.Table) -> Mapping[str, Counter[str]]:
    """Count the ways in which each expression is written."""
    columns = ["expression", "source_words"]
    counted = occurrences.group_by(columns, use_threads=False).aggregate([([], "count_all")])
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for row in counted.to_pylist():
        forms[row["expression"]][row["source_words"]] = row["count_all"]
    return forms


def _choose_definitions(
    definitions: Iterable[Definition], language: str
) -> Iterator[tuple[str, Definition]]:
    """Yield each acronym's key with its meaning, if most of its definitions agree on one."""
    meanings: dict[str, dict[str, list[Definition]]] = defaultdict(lambda: defaultdict(list))
    for each in definitions:
        acronym = make_term_key(each.acronym, each.acronym, language)
        meaning = make_spelling_key(each.expression, language).removesuffix("s")
        meanings[acronym][meaning].append(each)
    for acronym, by_meaning in meanings.items():
        commonest = max(by_meaning.values(), key=len)
        if 2 * len(commonest) > sum(map(len, by_meaning.values())):
            yield acronym, commonest[0]


def _keep_different(forms: list[str], known: list[str]) -> list[str]:
    """Return the forms, less those that repeat an earlier or a known one but for case or plural."""

    def simplify(form: str) -> str:
        return re.sub(r"e?s?\b", "", form.lower())

    distinct: dict[str, str] = {}
    for form in [*known, *forms]:
        distinct.setdefault(simplify(form), form)
    return [form for form in distinct.values() if form not in known]
