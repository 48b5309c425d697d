"""Putting a term into the form that a cue needs, such as its plural."""

import re
from collections.abc import Mapping, Sequence

import pyarrow as pa

from lexrel_dist.errors import LexrelError

# A regular expression and its replacement. The first that matches a term rewrites it.
Rules = Sequence[tuple[str, str]]
Forms = Mapping[str, Rules]


def in_form(terms: pa.ChunkedArray, rules: Rules) -> pa.Array:
    """An empty term stays empty, so that it is still refused."""
    try:
        compiled = [(re.compile(find, re.IGNORECASE), put) for find, put in rules]
        distinct = terms.combine_chunks().dictionary_encode()
        rewritten = [term and _rewrite(term, compiled) for term in distinct.dictionary.to_pylist()]
    except re.error as error:
        raise LexrelError(
            f"'{error.pattern!s}', under forms, is not valid: {error}. Mend the language's file."
        ) from error
    return pa.array(rewritten, pa.string()).take(distinct.indices)


def _rewrite(term: str, rules: Sequence[tuple[re.Pattern[str], str]]) -> str:
    return next((find.sub(put, term, count=1) for find, put in rules if find.search(term)), term)
