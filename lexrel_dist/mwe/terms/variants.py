"""Grouping the candidates that are one term: its spellings, its acronym and its expansion."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import DisjointSet

from lexrel_dist.mwe.extraction.keys import hash_texts, number_keys
from lexrel_dist.mwe.terms.acronyms import Definition
from lexrel_dist.mwe.terms.spelling import is_compound, make_spelling_key, make_term_key

# An expression with its spellings in the order of the text, under a key that another may share.
# A definition has only the key.
LINKED = pa.schema(
    {
        "link": pa.string(),
        "expression": pa.string(),
        "written": pa.list_(pa.string()),
        "counts": pa.list_(pa.int64()),
    }
)


class Term(NamedTuple):
    """A term's expressions, the first of which stands for it, its other forms, and its count."""

    expressions: list[str]
    variants: list[str]
    total: int


def link_spellings(spellings: pa.Table, language: str) -> pa.Table:
    """Return a ``LINKED`` row for each key by which ``group_variants`` may join an expression."""
    groups = spellings.sort_by("first").group_by("expression", use_threads=False)
    listed = groups.aggregate([("written", "list"), ("count", "list")])
    links = []
    for batch in listed.to_batches(10_000):
        for expression, written, counts in zip(*batch.to_pydict().values(), strict=True):
            own = make_term_key(expression, written[counts.index(max(counts))], language)
            links.append(list({own, *_list_form_keys(written, language)}))
    nested = pa.array(links, pa.list_(pa.string()))
    return pa.table([nested.flatten(), *listed.take(nested.value_parent_indices()).columns], LINKED)


def link_definitions(definitions: pa.Table, language: str) -> pa.Table:
    """Return the keys that the definitions of acronyms may join."""
    links = set()
    for row in definitions.to_pylist():
        links.add(make_term_key(row["acronym"], row["acronym"], language))
        links.update(make_spelling_key(row[name], language) for name in ("expression", "written"))
    return pa.table({"link": pa.array(links, pa.string())})


def keep_linked(rows: pa.Table, min_count: int) -> pa.Table:
    """Keep the expressions among ``LINKED`` rows that reach ``min_count``, or may with others."""
    links, _ = number_keys(hash_texts(rows["link"]))
    counts = rows["counts"].combine_chunks()
    totals = np.bincount(counts.value_parent_indices(), counts.flatten(), len(rows))
    is_kept = (totals >= min_count) | (np.bincount(links)[links] > 1)
    return rows.drop_columns("link").filter(is_kept & (totals > 0))


def group_variants(
    forms: Mapping[str, Counter[str]], definitions: Mapping[Definition, int], language: str
) -> list[Term]:
    """Group the expressions into terms. The commonest that is no acronym stands for each.

    Both the ways in which each expression is written and the definitions are counted, and in the
    order of the text.
    """
    usual = {expression: counts.most_common(1)[0][0] for expression, counts in forms.items()}
    keys = {each: make_term_key(each, usual[each], language) for each in forms}
    groups = DisjointSet(keys.values())

    def join(key: str, other: str) -> None:
        groups.add(key)
        groups.add(other)
        groups.merge(key, other)

    for expression, counts in forms.items():
        for key in _list_form_keys(counts, language):
            join(keys[expression], key)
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
        terms.append(Term(expressions, variants, sum(forms[each].total() for each in expressions)))
    return terms


def _list_form_keys(written: Iterable[str], language: str) -> list[str]:
    """Return the keys of the forms that may join an expression to others.

    "Member States" is its own lemma, and meets "member state" only in how that is written. Single
    words are left apart, or the noun "meeting" would join the verb "meet".
    """
    return [make_spelling_key(form, language) for form in filter(is_compound, written)]


def _choose_definitions(
    definitions: Mapping[Definition, int], language: str
) -> Iterator[tuple[str, Definition]]:
    """Yield each acronym's key with its meaning, if most of its definitions agree on one."""
    meanings: dict[str, dict[str, Counter[Definition]]] = defaultdict(lambda: defaultdict(Counter))
    for each, count in definitions.items():
        acronym = make_term_key(each.acronym, each.acronym, language)
        meaning = make_spelling_key(each.expression, language).removesuffix("s")
        meanings[acronym][meaning][each] = count
    for acronym, by_meaning in meanings.items():
        commonest = max(by_meaning.values(), key=Counter.total)
        if 2 * commonest.total() > sum(map(Counter.total, by_meaning.values())):
            yield acronym, next(iter(commonest))


def _keep_different(forms: list[str], known: list[str]) -> list[str]:
    """Return the forms, less those that repeat an earlier or a known one but for case or plural."""

    def simplify(form: str) -> str:
        return re.sub(r"e?s?\b", "", form.lower())

    distinct: dict[str, str] = {}
    for form in [*known, *forms]:
        distinct.setdefault(simplify(form), form)
    return [form for form in distinct.values() if form not in known]
