"""What every scorer has in common: clean distinct pairs in, one score per input row out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.text import spelled
from lexrel_dist.hypernymy.probes import Probe, Prober, Request
from lexrel_dist.hypernymy.sentences import first_fault

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scores:
    """One value per pair, higher for likelier hypernyms. NaN has a reason, and only NaN."""

    values: Floats
    reasons: pa.ChunkedArray


@dataclass(frozen=True)
class Plan:
    """What a scorer needs from the model, and how it turns the answers into scores."""

    requests: Sequence[Request]
    finish: Callable[[Sequence[pa.Table]], Scores]

    @staticmethod
    def probing(probe: Probe, pairs: pa.Table) -> "Plan":
        """A probe's values, as they are."""

        def finish(answers: Sequence[pa.Table]) -> Scores:
            return Scores(answers[0]["value"].to_numpy(), answers[0]["reason"])

        return Plan([Request(probe, pairs)], finish)

    @staticmethod
    def ready(values: Floats, faults: Mapping[str, NDArray[np.bool_]]) -> "Plan":
        """Scores that need no model. A pair with one of the ``faults`` gets none."""
        reasons = first_fault(faults)
        values = np.where(reasons.is_null().to_numpy(zero_copy_only=False), values, np.nan)
        return Plan([], lambda _: Scores(values, pa.chunked_array([reasons])))

    @staticmethod
    def joining(plans: Sequence["Plan"], join: Callable[[Sequence[Scores]], Scores]) -> "Plan":
        """A function of the scores of several plans."""
        return Plan(_requests_of(plans), lambda answers: join(_finish_each(plans, answers)))


class Scorer(Protocol):
    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        """How to score a table of distinct ``hyponym`` and ``hypernym`` pairs."""

    def settings(self) -> dict[str, Any]:
        """Everything that the scores depend on, the model aside, to be shown beside them."""


@runtime_checkable
class CorpusScorer(Scorer, Protocol):
    """A scorer that runs no language model, and so has a control that runs none either."""

    def hypernym_only(self) -> Scorer: ...


def score_tables(work: Sequence[tuple[Scorer, pa.Table]], prober: Prober) -> list[pa.Table]:
    """Each table with ``score`` after its two terms and, last, the ``reason`` for a null score.

    All the requests go to the prober together, so a cluster loads its models once.
    """
    distinct = [distinct_pairs(rows) for _, rows in work]
    plans = [s.plan(pairs, prober) for (s, _), (pairs, _) in zip(work, distinct, strict=True)]
    requests = _requests_of(plans)
    results = _finish_each(plans, prober.run(requests) if requests else [])
    scored = []
    for (_, rows), (_, pair_of_row), scores in zip(work, distinct, results, strict=True):
        table = rows.add_column(2, "score", pa.array(scores.values[pair_of_row], from_pandas=True))
        scored.append(table.append_column("reason", scores.reasons.take(pair_of_row)))
    return scored


def distinct_pairs(rows: pa.Table) -> tuple[pa.Table, NDArray[np.int64]]:
    """The pairs as a model should read them, each once, and the index of each row's pair."""
    hyponyms, hypernyms = _as_read(rows["hyponym"]), _as_read(rows["hypernym"])
    codes = [column.indices.to_numpy().astype(np.int64) for column in (hyponyms, hypernyms)]
    keys = codes[0] * len(hypernyms.dictionary) + codes[1]
    _, first, pair_of_row = np.unique(keys, return_index=True, return_inverse=True)
    pairs = {"hyponym": hyponyms.take(first), "hypernym": hypernyms.take(first)}
    return pa.table({name: terms.cast(pa.string()) for name, terms in pairs.items()}), pair_of_row


def weighted_sum(weights: Sequence[float]) -> Callable[[Sequence[Scores]], Scores]:
    def join(scores: Sequence[Scores]) -> Scores:
        terms = [weight * each.values for weight, each in zip(weights, scores, strict=True)]
        return Scores(reduce(np.add, terms), first_reason(scores))

    return join


def first_reason(scores: Sequence[Scores]) -> pa.ChunkedArray:
    return pc.coalesce(*(each.reasons for each in scores))


def _requests_of(plans: Sequence[Plan]) -> list[Request]:
    return [request for plan in plans for request in plan.requests]


def _finish_each(plans: Sequence[Plan], answers: Sequence[pa.Table]) -> list[Scores]:
    remaining = iter(answers)
    return [plan.finish(list(islice(remaining, len(plan.requests)))) for plan in plans]


def _as_read(column: pa.ChunkedArray) -> pa.DictionaryArray:
    typed = column.combine_chunks().dictionary_encode()
    terms = list(map(spelled, typed.dictionary.to_pylist()))
    return pa.array(terms, pa.string()).dictionary_encode().take(typed.indices)
