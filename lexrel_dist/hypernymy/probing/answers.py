"""Keeping track of which pairs a probe has answered, and cutting the rest into shards."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from lexrel_dist.files.columns import code_column, look_up
from lexrel_dist.hypernymy.probing.probes import Probe, Request
from lexrel_dist.models.tokenizer import Ints

_UNANSWERED = -2
_SCORED = -1
_WHOLE = slice(None)


def stable_shard_count(pairs: int) -> int:
    """Return 4 shards for a thousand pairs and 128 for a million, whatever the cluster."""
    exponent = (math.isqrt(pairs) // 6).bit_length() - 1
    return 1 << max(0, exponent)


class AnswerSheet:
    """The distinct pairs that one probe is asked about, and the answers found so far.

    The pairs are in the order of the term that the probe never masks. A shard is a run of whole
    terms, so no two shards share a masked sentence.
    """

    def __init__(self, probe: Probe, tables: Sequence[pa.Table]) -> None:
        self.probe = probe
        other_side = "hypernym" if probe.shared_by == "hyponym" else "hyponym"
        self._sides = (probe.shared_by, other_side)
        self._terms = {side: _sort_distinct_terms(tables, side) for side in self._sides}
        self._numbers = {
            side: {term: number for number, term in enumerate(terms.to_pylist())}
            for side, terms in self._terms.items()
        }
        self._keys_per_term = len(self._terms[other_side])
        keys = np.concatenate([self._compute_keys(pairs) for pairs in tables])
        keys.sort()
        is_first = np.append(True, keys[1:] != keys[:-1])
        self._keys = keys[is_first]
        self._values = np.full(len(self._keys), np.nan)
        # For each pair, the index of its reason for having no value, or one of the two states.
        self._states = np.full(len(self._keys), _UNANSWERED, np.int8)
        self._reasons: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def list_terms(self) -> list[str]:
        return [term for numbers in self._numbers.values() for term in numbers]

    def count_missing(self, part: slice = _WHOLE) -> int:
        return int((self._states[part] == _UNANSWERED).sum())

    def record(self, answers: pa.Table) -> int:
        """Store the answers in a table of both terms, ``value`` and ``reason``.

        Pairs that are not on the sheet, or are already answered, are ignored. Return the number of
        rows that were stored.
        """
        keys = self._compute_keys(answers)
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        is_new = (self._keys[rows] == keys) & (self._states[rows] == _UNANSWERED)
        reasons = answers["reason"].filter(is_new)
        for reason in reasons.drop_null().unique().to_pylist():
            self._reasons.setdefault(reason, len(self._reasons))
        self._values[rows[is_new]] = answers["value"].to_numpy()[is_new]
        self._states[rows[is_new]] = look_up(reasons.fill_null(""), self._reasons)
        return int(is_new.sum())

    def cut_missing(self, shard_count: int) -> list[slice]:
        """Cut the sheet into at most ``shard_count`` parts with similar numbers of open pairs."""
        missing = np.flatnonzero(self._states == _UNANSWERED)
        if not len(missing):
            return []
        first_rows = missing[np.arange(shard_count) * len(missing) // shard_count]
        # Move each cut back to the first pair of its term.
        first_terms = np.unique(self._keys[first_rows] // self._keys_per_term)
        starts = np.searchsorted(self._keys, first_terms * self._keys_per_term).tolist()
        stops = [*starts[1:], len(self._keys)]
        return list(map(slice, starts, stops))

    def request_for(self, part: slice) -> Request:
        """Return the pairs in that part of the sheet that have no answer yet."""
        keys = self._keys[part][self._states[part] == _UNANSWERED]
        numbers = dict(zip(self._sides, np.divmod(keys, self._keys_per_term), strict=True))
        columns = {side: self._terms[side].take(numbers[side]) for side in ("hyponym", "hypernym")}
        return Request(self.probe, pa.table(columns))

    def answers_for(self, pairs: pa.Table) -> pa.Table:
        """Return the ``value``, or null and a ``reason``, for each of the pairs."""
        rows = np.searchsorted(self._keys, self._compute_keys(pairs))
        states = self._states[rows]
        reason_indices = pa.array(states, mask=states < 0)
        reasons = pa.array(list(self._reasons), pa.string()).take(reason_indices)
        values = pa.array(self._values[rows], mask=states != _SCORED)
        return pa.table({"value": values, "reason": reasons})

    def _compute_keys(self, pairs: pa.Table) -> Ints:
        """Return a number for each pair, or -1 if one of its terms is not on this sheet."""
        shared, other = (look_up(pairs[side], self._numbers[side]) for side in self._sides)
        return np.where((shared < 0) | (other < 0), -1, shared * self._keys_per_term + other)


def make_answer_sheets(requests: Iterable[Request]) -> dict[Probe, AnswerSheet]:
    """Merge the requests of each probe, so that a pair that is asked about twice runs once."""
    tables = defaultdict(list)
    for request in requests:
        tables[request.probe].append(request.pairs)
    return {probe: AnswerSheet(probe, probe_tables) for probe, probe_tables in tables.items()}


def list_terms(sheets: Iterable[AnswerSheet]) -> set[str]:
    """Return the hyponyms and the hypernyms of all the sheets."""
    return {term for sheet in sheets for term in sheet.list_terms()}


def _sort_distinct_terms(tables: Sequence[pa.Table], side: str) -> pa.Array:
    """Return the distinct terms on one side of the tables, in the order for sharding."""
    terms = {term for pairs in tables for term in code_column(pairs[side]).dictionary.to_pylist()}
    # Terms of like length fill a shard's batches. Lower case keeps "Tiger" beside "tiger", which
    # an uncased model cannot tell apart.
    return pa.array(sorted(terms, key=lambda term: (len(term), term.lower(), term)), pa.string())
