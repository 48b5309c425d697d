"""The interface of scorers, and the code that runs them on the distinct pairs of a table.

Long lists are held as dictionary-encoded columns, so that a pair costs two integers, and are
planned and finished in blocks, so that no scorer's working arrays grow with the list.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any, ClassVar, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.columns import code_column, decode_columns
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.probing.probes import Probe, Prober, Request
from lexrel_dist.hypernymy.probing.templates import first_fault

Floats = NDArray[np.float64]

PAIRS_PER_BLOCK = 250_000
# The answers that are awaited at one time, which bounds the memory that they take.
ANSWERS_PER_ROUND = 4_000_000
_SCORE_COLUMNS = pa.schema(
    {"score": pa.float64(), "reason": pa.dictionary(pa.int32(), pa.string())}
)


@dataclass(frozen=True)
class Scores:
    """One value per pair, higher for likelier hypernyms.

    A pair that cannot be scored has NaN and a reason. Any other pair has a null reason.
    """

    values: Floats
    reasons: pa.ChunkedArray


@dataclass(frozen=True)
class Plan:
    """What a scorer needs from the model, and how it turns the answers into scores."""

    requests: Sequence[Request]
    finish: Callable[[Sequence[pa.Table]], Scores]

    @staticmethod
    def probing(probe: Probe, pairs: pa.Table) -> "Plan":
        """Plan to use a probe's values as they are."""

        def finish(answers: Sequence[pa.Table]) -> Scores:
            (answer,) = answers
            return Scores(answer["value"].to_numpy(), answer["reason"].cast(pa.string()))

        return Plan([Request(probe, pairs)], finish)

    @staticmethod
    def ready(values: Floats, faults: Mapping[str, NDArray[np.bool_]]) -> "Plan":
        """Plan scores that need no model. A pair with one of the ``faults`` gets none."""

        def finish(_: Sequence[pa.Table]) -> Scores:
            reasons = first_fault(faults)
            has_score = reasons.is_null().to_numpy(zero_copy_only=False)
            return Scores(np.where(has_score, values, np.nan), pa.chunked_array([reasons]))

        return Plan([], finish)

    @staticmethod
    def joining(plans: Sequence["Plan"], join: Callable[[Sequence[Scores]], Scores]) -> "Plan":
        """Combine several plans into one, whose scores ``join`` computes from theirs."""

        def finish(answers: Sequence[pa.Table]) -> Scores:
            return join(list(_finish_each(plans, answers)))

        return Plan(_collect_requests(plans), finish)


class Scorer(ABC):
    """A way of scoring pairs.

    A subclass must implement ``plan`` and ``settings``. ``runs`` names the kind of model that it
    needs, if any.
    """

    runs: ClassVar[Literal["masked model", "encoder"] | None] = "masked model"
    # A scorer whose scores depend on the other pairs gets them all in one block.
    needs_whole_list: ClassVar[bool] = False

    @abstractmethod
    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        """Say how to score a table of distinct ``hyponym`` and ``hypernym`` pairs."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Return all that the scores depend on, the masked model aside, to show beside them."""

    def plan_blocks(self, blocks: Sequence[pa.Table], prober: Prober) -> Iterable[Plan]:
        """Plan each block. A scorer overrides this to share work among all of them."""
        return (self.plan(pairs, prober) for pairs in blocks)

    def hypernym_only(self) -> "Scorer | None":
        """Return the control that never sees the hyponym, if this scorer has one of its own."""
        return None

    def calibration(self) -> Calibration | None:
        """Return the curve from scores to probabilities, if this scorer carries its own."""
        return None


def score_tables(work: Sequence[tuple[Scorer, pa.Table]], prober: Prober) -> list[pa.Table]:
    """Score each table with its scorer, and return it with ``score`` and ``reason`` added."""
    all_scores = score_rows(work, prober)
    return [
        with_scores(rows, decode_columns(scores))
        for (_, rows), scores in zip(work, all_scores, strict=True)
    ]


def attach_scores(tables: Iterable[pa.Table], scores: pa.Table) -> Iterator[pa.Table]:
    """Yield each table joined with its own rows of ``scores``, which covers them all in order."""
    start = 0
    for table in tables:
        yield with_scores(table, decode_columns(scores[start : start + len(table)]))
        start += len(table)


def with_scores(rows: pa.Table, scores: pa.Table) -> pa.Table:
    """Put the ``score`` of ``scores`` after the two terms, and its other columns at the end."""
    rows = rows.add_column(2, "score", scores["score"])
    for name in scores.column_names[1:]:
        rows = rows.append_column(name, scores[name])
    return rows


def score_rows(work: Sequence[tuple[Scorer, pa.Table]], prober: Prober) -> list[pa.Table]:
    """Return a ``score`` and a dictionary-encoded ``reason`` for each row of each table.

    Requests go to the prober together, up to a few million pairs, so that a cluster seldom loads
    its models twice.
    """
    # By identity: a scorer and its control read one table, and one scorer may read many.
    tables = {id(rows): rows for _, rows in work}
    pairs = {}
    pair_of_row = {}
    for key, rows in tables.items():
        pairs[key], pair_of_row[key] = distinct_pairs(rows)
    blocks = [_cut_into_blocks(pairs[id(rows)], scorer) for scorer, rows in work]
    plans = _plan_tables([scorer for scorer, _ in work], blocks, prober)

    scored: list[list[pa.Table]] = [[] for _ in work]
    for indices, in_round in _group_into_rounds(plans):
        requests = _collect_requests(in_round)
        answers = prober.run(requests) if requests else []
        for index, scores in zip(indices, _finish_each(in_round, answers), strict=True):
            scored[index].append(_as_columns(scores))
    # Spreading the scores over the rows is the peak of a long list's memory, so make room first.
    del pairs, blocks
    pa.default_memory_pool().release_unused()
    return [
        _join_blocks(its_blocks).take(pair_of_row[id(rows)])
        for (_, rows), its_blocks in zip(work, scored, strict=True)
    ]


def _plan_tables(
    scorers: Sequence[Scorer], blocks: Sequence[list[pa.Table]], prober: Prober
) -> Iterator[tuple[int, Plan]]:
    """Yield ``i`` and a plan for each block of ``blocks[i]``, which ``scorers[i]`` scores.

    A scorer gets the blocks of all its tables in one call, so that it can share work among them.
    """
    distinct_scorers = {id(scorer): scorer for scorer in scorers}
    for scorer in distinct_scorers.values():
        indices = [index for index, other in enumerate(scorers) if other is scorer]
        own_blocks = [block for index in indices for block in blocks[index]]
        table_of_block = [index for index in indices for _ in blocks[index]]
        if own_blocks:
            yield from zip(table_of_block, scorer.plan_blocks(own_blocks, prober), strict=True)


def _group_into_rounds(plans: Iterable[tuple[int, Plan]]) -> Iterator[tuple[list[int], list[Plan]]]:
    """Yield runs of plans, and their tables' indices, that ask for about a round of answers."""
    indices: list[int] = []
    in_round: list[Plan] = []
    asked = 0
    for index, plan in plans:
        indices.append(index)
        in_round.append(plan)
        asked += sum(len(request.pairs) for request in plan.requests)
        if asked >= ANSWERS_PER_ROUND:
            yield indices, in_round
            indices, in_round, asked = [], [], 0
    yield indices, in_round


def distinct_pairs(rows: pa.Table) -> tuple[pa.Table, NDArray[np.int32]]:
    """Return the distinct pairs with normalised terms, and for each row the index of its pair."""
    hyponyms, hypernyms = _normalise_column(rows["hyponym"]), _normalise_column(rows["hypernym"])
    keys = hyponyms.indices.to_numpy().astype(np.int64) * len(hypernyms.dictionary)
    keys += hypernyms.indices.to_numpy()
    _, first, pair_of_row = np.unique(keys, return_index=True, return_inverse=True)
    pairs = pa.table({"hyponym": hyponyms.take(first), "hypernym": hypernyms.take(first)})
    return pairs, pair_of_row.astype(np.int32)


def weighted_sum(weights: Sequence[float]) -> Callable[[Sequence[Scores]], Scores]:
    """Return a function for ``Plan.joining`` that adds up scores with these weights."""

    def join(scores: Sequence[Scores]) -> Scores:
        terms = [weight * each.values for weight, each in zip(weights, scores, strict=True)]
        return Scores(reduce(np.add, terms), first_reason(scores))

    return join


def first_reason(scores: Sequence[Scores]) -> pa.ChunkedArray:
    """Return, for each pair, the first reason that any of the scores gives, or null."""
    return pc.coalesce(*(each.reasons for each in scores))


def _cut_into_blocks(pairs: pa.Table, scorer: Scorer) -> list[pa.Table]:
    """Cut the pairs into blocks whose dictionaries hold just their own terms."""
    size = max(1, len(pairs)) if scorer.needs_whole_list else PAIRS_PER_BLOCK
    blocks = []
    for start in range(0, len(pairs), size):
        block = decode_columns(pairs[start : start + size])
        blocks.append(pa.table({side: code_column(block[side]) for side in block.column_names}))
    return blocks


def _as_columns(scores: Scores) -> pa.Table:
    values = pa.array(scores.values, pa.float64(), from_pandas=True)
    return pa.table([values, code_column(scores.reasons)], _SCORE_COLUMNS)


def _join_blocks(blocks: Sequence[pa.Table]) -> pa.Table:
    """Return the scores of all the blocks as one table, whose reasons share a dictionary."""
    joined = pa.concat_tables([_SCORE_COLUMNS.empty_table(), *blocks])
    return pa.table({"score": joined["score"], "reason": code_column(joined["reason"])})


def _collect_requests(plans: Sequence[Plan]) -> list[Request]:
    return [request for plan in plans for request in plan.requests]


def _finish_each(plans: Sequence[Plan], answers: Iterable[pa.Table]) -> Iterator[Scores]:
    """Give each plan its own share of the answers, and yield its scores."""
    remaining = iter(answers)
    for plan in plans:
        yield plan.finish(list(islice(remaining, len(plan.requests))))


def _normalise_column(column: pa.ChunkedArray) -> pa.DictionaryArray:
    """Normalise a column of terms, and return it dictionary-encoded."""
    typed = code_column(column)
    terms = list(map(normalise_term, typed.dictionary.to_pylist()))
    return pa.array(terms, pa.string()).dictionary_encode().take(typed.indices)
