"""What the grouping and the ranking of terms need to have counted over the whole corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.keys import mix_keys, number_keys
from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.mwe.terms.acronyms import find_definitions
from lexrel_dist.text.tagged.sentences import Sentences

# The ways in which an expression, a word in lower case, or an acronym's expansion is written.
KINDS = ("spellings", "words", "definitions")
_TEXTS = ["kind", "expression", "written", "acronym"]
# ``first`` orders the rows of one kind by where they first occur.
EVIDENCE = pa.schema(
    dict.fromkeys(_TEXTS, pa.string()) | {"count": pa.int64(), "first": pa.int64()}
)


def gather_evidence(matches: Phrases, sentences: Sentences, block: int = 0) -> pa.Table:
    """Return the ``EVIDENCE`` in the block of text that has this number."""
    forms, lemmas = sentences.encode("form"), sentences.encode("lemma")

    def tabulate(kind: str, expressions: pa.Array, *columns: object) -> pa.Table:
        size = len(expressions)
        firsts = np.arange(size) + (block << 32)
        return pa.table([pa.repeat(kind, size), expressions, *columns, firsts], EVIDENCE)

    in_order = matches.sort_tokens()
    ids, rows = number_keys(mix_keys(matches.hash_text(lemmas), in_order.hash_text(forms)))
    spelled = matches.take(rows).join(lemmas), in_order.take(rows).join(forms)
    spellings = tabulate("spellings", *spelled, pa.repeat("", len(rows)), np.bincount(ids))

    ids, rows = number_keys(mix_keys(lemmas.indices, forms.indices))
    lowered = (pc.utf8_lower(each.take(rows).dictionary_decode()) for each in (lemmas, forms))
    words = tabulate("words", *lowered, pa.repeat("", len(rows)), np.bincount(ids))

    found = list(find_definitions(sentences))
    fields = (pa.array([getattr(each, name) for each in found], pa.string()) for name in _TEXTS[1:])
    definitions = tabulate("definitions", *fields, np.ones(len(found), np.int64))
    return pa.concat_tables([spellings, words, definitions])


def add_up_evidence(rows: pa.Table) -> pa.Table:
    """Make one row of those that have the same texts."""
    groups = rows.group_by(_TEXTS, use_threads=False)
    return groups.aggregate([("count", "sum"), ("first", "min")]).rename_columns(EVIDENCE.names)
