"""What every scorer has in common: clean distinct pairs in, one score per input row out.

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
        """Plan a function of the scores of several plans."""
        return Plan(_requests_of(plans), lambda answers: join(list(_finish_each(plans, answers))))


class Scorer(ABC):
    """A way of scoring pairs. A new one needs ``plan`` and ``settings``."""

    runs: ClassVar[Literal["masked model", "encoder"] | None] = "masked model"
    # A scorer whose scores depend on the other pairs gets them all in one block.
    needs_whole_list: ClassVar[bool] = False

    @abstractmethod
    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        """Say how to score a table of distinct ``hyponym`` and ``hypernym`` pairs."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Return all that the scores depend on, the masked model aside, to show beside them."""

    def plan_blocks(self, blocks: Sequence[pa.Table], prober: Prober) -> list[Plan]:
        """Plan each block. A scorer overrides this to share work among all of them."""
        return [self.plan(pairs, prober) for pairs in blocks]

    def hypernym_only(self) -> "Scorer | None":
        """Return the control that never sees the hyponym, if this scorer has one of its own."""
        return None

    def calibration(self) -> Calibration | None:
        """Return the curve from scores to probabilities, if this scorer carries its own."""
        return None


def score_tables(work: Sequence[tuple[Scorer, pa.Table]], prober: Prober) -> list[pa.Table]:
    """Return each table with ``score`` after its two terms and, last, any ``reason`` for none."""
    scores = score_rows(work, prober)
    return [
        with_scores(rows, decode_columns(its)) for (_, rows), its in zip(work, scores, strict=True)
    ]


def beside_scores(tables: Iterable[pa.Table], scores: pa.Table) -> Iterator[pa.Table]:
    """Yield each of the tables with its own stretch of ``scores``, which covers them all."""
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

    All the requests go to the prober together, so a cluster loads its models once.
    """
    # By identity: a scorer and its control read one table, and one scorer may read many.
    distinct = {id(rows): rows for _, rows in work}
    pairs = {key: distinct_pairs(rows) for key, rows in distinct.items()}
    blocks = [_blocks(pairs[id(rows)][0], scorer) for scorer, rows in work]
    plans: list[list[Plan]] = [[] for _ in work]
    for scorer in {id(scorer): scorer for scorer, _ in work}.values():
        its_work = [index for index, (each, _) in enumerate(work) if each is scorer]
        its_blocks = [block for index in its_work for block in blocks[index]]
        planned = iter(scorer.plan_blocks(its_blocks, prober) if its_blocks else [])
        for index in its_work:
            plans[index] = list(islice(planned, len(blocks[index])))

    all_plans = [plan for some in plans for plan in some]
    requests = _requests_of(all_plans)
    finished = _finish_each(all_plans, prober.run(requests) if requests else [])
    return [
        _score_columns(islice(finished, len(some))).take(pairs[id(rows)][1])
        for (_, rows), some in zip(work, plans, strict=True)
    ]


def distinct_pairs(rows: pa.Table) -> tuple[pa.Table, NDArray[np.int32]]:
    """Return the pairs as a model should read them, each once, and the index of each row's."""
    hyponyms, hypernyms = _as_read(rows["hyponym"]), _as_read(rows["hypernym"])
    keys = hyponyms.indices.to_numpy().astype(np.int64) * len(hypernyms.dictionary)
    keys += hypernyms.indices.to_numpy()
    _, first, pair_of_row = np.unique(keys, return_index=True, return_inverse=True)
    pairs = pa.table({"hyponym": hyponyms.take(first), "hypernym": hypernyms.take(first)})
    return pairs, pair_of_row.astype(np.int32)


def weighted_sum(weights: Sequence[float]) -> Callable[[Sequence[Scores]], Scores]:
    def join(scores: Sequence[Scores]) -> Scores:
        terms = [weight * each.values for weight, each in zip(weights, scores, strict=True)]
        return Scores(reduce(np.add, terms), first_reason(scores))

    return join


def first_reason(scores: Sequence[Scores]) -> pa.ChunkedArray:
    return pc.coalesce(*(each.reasons for each in scores))


def _blocks(pairs: pa.Table, scorer: Scorer) -> list[pa.Table]:
    """Cut the pairs into blocks whose dictionaries hold just their own terms."""
    size = max(1, len(pairs)) if scorer.needs_whole_list else PAIRS_PER_BLOCK
    blocks = []
    for start in range(0, len(pairs), size):
        block = decode_columns(pairs[start : start + size])
        blocks.append(pa.table({side: code_column(block[side]) for side in block.column_names}))
    return blocks


def _score_columns(blocks: Iterator[Scores]) -> pa.Table:
    values, reasons = [], []
    for scores in blocks:
        values.append(pa.array(scores.values, from_pandas=True))
        reasons.append(code_column(scores.reasons))
    coded = pa.chunked_array(reasons, pa.dictionary(pa.int32(), pa.string()))
    score = pa.chunked_array(values, pa.float64())
    return pa.table({"score": score, "reason": code_column(coded)})


def _requests_of(plans: Sequence[Plan]) -> list[Request]:
    return [request for plan in plans for request in plan.requests]


def _finish_each(plans: Sequence[Plan], answers: Iterable[pa.Table]) -> Iterator[Scores]:
    remaining = iter(answers)
    for plan in plans:
        yield plan.finish(list(islice(remaining, len(plan.requests))))


def _as_read(column: pa.ChunkedArray) -> pa.DictionaryArray:
    typed = code_column(column)
    terms = list(map(normalise_term, typed.dictionary.to_pylist()))
    return pa.array(terms, pa.string()).dictionary_encode().take(typed.indices)
