"""From the candidates of ``patterns=terms`` to a ranked list of terms."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.terms.acronyms import Definition, find_definitions
from lexrel_dist.mwe.terms.keyness import has_word_list, measure_keyness
from lexrel_dist.mwe.terms.termhood import measure_signs, score_termhood
from lexrel_dist.mwe.terms.usage import describe_usage
from lexrel_dist.mwe.terms.variants import group_variants
from lexrel_dist.text.tagged.sentences import Sentences

log = logging.getLogger(__name__)


class _Evidence(NamedTuple):
    """What one reading of the corpus gives. ``words`` counts pairs of a form and its lemma."""

    usage: pa.Table
    words: Counter[tuple[str, str]]
    definitions: list[Definition]


def rank_terms(
    candidates: pa.Table, occurrences: pa.Table, sentences: Iterable[Sentences], language: str
) -> tuple[pa.Table, pa.Table]:
    """Merge the variants of each term, and rank the terms by termhood.

    Args:
        candidates: A row for each expression.
        occurrences: Their occurrences, in the order of the text.
        sentences: All the parts of the corpus, whose sentences are numbered from 1.
        language: The language's code.

    Returns:
        The candidates, best first, with ``termhood`` and ``variants``; and the occurrences, each
        under the expression that stands for its term. A term's ``count`` includes its variants,
        and its other columns are those of that expression.
    """
    if not len(candidates):
        return _append_columns(candidates, [], []), occurrences
    if not has_word_list(language):
        log.warning(
            "wordfreq has no list for '%s', so termhood ignores general language.", language
        )
    evidence = _read_corpus(occurrences, sentences)
    terms = group_variants(occurrences, evidence.definitions, language)
    members = pa.array([term.expressions for term in terms])
    keys = pc.list_element(members, 0)
    member_of_occurrence = pc.index_in(occurrences["expression"], members.flatten())
    term_of_occurrence = pc.list_parent_indices(members).take(member_of_occurrence)

    usage = evidence.usage.append_column("term", term_of_occurrence)
    signs = measure_signs(keys.to_pylist(), usage, measure_keyness(evidence.words, language))
    merged = candidates.take(pc.index_in(keys, candidates["expression"].combine_chunks()))
    merged = _replace_column(merged, "count", pa.array(np.bincount(term_of_occurrence)))
    variants = ["; ".join(term.variants) for term in terms]
    merged = _append_columns(merged, score_termhood(signs).round(4).tolist(), variants)
    ranked = merged.sort_by([("termhood", "descending"), ("expression", "ascending")])
    return ranked, _replace_column(occurrences, "expression", keys.take(term_of_occurrence))


def _read_corpus(occurrences: pa.Table, parts: Iterable[Sentences]) -> _Evidence:
    """Gather the evidence in one pass, with one part in memory at a time."""
    numbers = occurrences["sentence"].to_numpy()
    usage = []
    words: Counter[tuple[str, str]] = Counter()
    definitions: list[Definition] = []
    first_number = 1
    for part in parts:
        start, stop = np.searchsorted(numbers, [first_number, first_number + len(part)])
        if stop > start:
            usage.append(describe_usage(occurrences[start:stop], part, first_number))
        forms, lemmas = (pc.utf8_lower(part.column(name)).to_pylist() for name in ("form", "lemma"))
        words.update(zip(forms, lemmas, strict=True))
        definitions += find_definitions(part)
        first_number += len(part)
    return _Evidence(pa.concat_tables(usage), words, definitions)


def _append_columns(candidates: pa.Table, termhood: list[float], variants: list[str]) -> pa.Table:
    scored = candidates.append_column("termhood", pa.array(termhood, pa.float64()))
    return scored.append_column("variants", pa.array(variants, pa.string()))


def _replace_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, values)
