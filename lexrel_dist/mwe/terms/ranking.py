"""From what was counted about the matches of ``patterns=terms`` to a scored list of terms."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.keys import hash_texts
from lexrel_dist.mwe.terms.acronyms import Definition
from lexrel_dist.mwe.terms.keyness import measure_keyness
from lexrel_dist.mwe.terms.termhood import measure_signs, score_termhood
from lexrel_dist.mwe.terms.variants import group_variants

TERMS = pa.schema({"expression": pa.string(), "count": pa.int64(), "variants": pa.string()})
# The key of each expression in a term, with the expression that stands for that term.
MEMBERS = pa.schema({"key": pa.uint64(), "term": pa.string()})
SCORED = TERMS.append(pa.field("termhood", pa.float64()))


def list_terms(
    spellings: pa.Table, definitions: pa.Table, min_count: int, language: str
) -> tuple[pa.Table, pa.Table]:
    """Return the ``TERMS`` whose variants together occur ``min_count`` times, and their members.

    ``spellings`` are from ``keep_linked``, and ``definitions`` are rows of ``EVIDENCE``.
    """
    forms = {
        expression: Counter(dict(zip(written, counts, strict=True)))
        for batch in spellings.sort_by("expression").to_batches(10_000)
        for expression, written, counts in zip(*batch.to_pydict().values(), strict=True)
    }
    defined = {
        Definition(row["acronym"], row["expression"], row["written"]): row["count"]
        for row in definitions.to_pylist()
    }
    terms = [each for each in group_variants(forms, defined, language) if each.total >= min_count]
    columns = [
        [term.expressions[0] for term in terms],
        [term.total for term in terms],
        ["; ".join(term.variants) for term in terms],
    ]
    keys = hash_texts([each for term in terms for each in term.expressions])
    names = [term.expressions[0] for term in terms for _ in term.expressions]
    return pa.table(columns, TERMS), pa.table([keys, names], MEMBERS)


def score_terms(terms: pa.Table, usage: pa.Table, words: pa.Table, language: str) -> pa.Table:
    """Add ``termhood`` to the ``TERMS``, given their ``USAGE`` and the words' ``EVIDENCE``."""
    if not len(terms):
        return SCORED.empty_table()
    forms, lemmas, counts = words.select(["written", "expression", "count"]).to_pydict().values()
    pairs = Counter(dict(zip(zip(forms, lemmas, strict=True), counts, strict=True)))
    usage = usage.take(pc.index_in(terms["expression"], usage["term"]))
    signs = measure_signs(usage, measure_keyness(pairs, language))
    return terms.append_column("termhood", pa.array(score_termhood(signs).round(4)))
