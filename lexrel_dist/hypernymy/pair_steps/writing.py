"""The last steps of scoring: each block is scored, and the workers write the files' pieces."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.files.columns import count_reasons, decode_columns
from lexrel_dist.files.writing import stream_parquet, tsv_bytes, tsv_lines
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.evaluation.digest import (
    Digest,
    drop_repeats,
    list_outcomes,
    select_notable,
)
from lexrel_dist.hypernymy.evaluation.tally import Tally
from lexrel_dist.hypernymy.pair_steps.answering import Answers, BlockProber, Scorers
from lexrel_dist.hypernymy.pair_steps.reading import PairBlock
from lexrel_dist.hypernymy.scoring import PlannedRows, with_scores
from lexrel_dist.store.parts import Part
from lexrel_dist.store.results import json_bytes
from lexrel_dist.store.stages import ModelTask, StageWriter, Step, Task
from lexrel_dist.text.morphology.endings import Endings

# Row groups have a fixed size, so that the Parquet file is the same on a cluster of any size.
_ROW_GROUP = 250_000
_ROWS_PER_TALLY = 2_000_000


def count_tallies(rows: int) -> int:
    """Return how many tasks tally so many rows."""
    return max(1, math.ceil(rows / _ROWS_PER_TALLY))


class ScoredBlock(NamedTuple):
    """A block, and the part with the columns that scoring adds to it."""

    block: PairBlock
    scores: Part

    def read(self) -> pa.Table:
        """Return the rows as ``scores.tsv`` has them, dictionary-encoded."""
        return with_scores(self.block.read(), self.scores.read())


@dataclass(frozen=True)
class ScoreBlock(Step, ModelTask[Scorers]):
    """Scores a block, and writes its lines of ``scores.tsv`` and its share of the report's input.

    Attributes:
        number: The block's place in the list.
        given: The scores of the first scorers, if they were stored or depend on the whole list.
            The worker runs the rest.
        keeps: Whether to pass on all the scorers' own scores too, as ``bare``.
        tallies: Into how many groups the outcomes are dealt, so that repeated pairs meet. With
            none, no file is wanted, and only the scores are passed on.
    """

    tables = {"lines": []}
    unit = "pairs"

    number: int
    block: PairBlock
    answers: Answers
    given: Sequence[Part]
    keeps: bool
    calibration: Calibration | None
    positive_share: float
    tallies: int

    def size(self) -> int:
        return self.block.rows

    def run(self, model: Scorers, writer: StageWriter) -> None:
        rows, prober = self.block.read(), BlockProber(model, self.answers)
        planned = PlannedRows([(scorer, rows) for scorer in model.scorers], prober)
        given = [part.read() for part in self.given]
        scores, *controls = given + planned.finish(prober.run(planned.requests))
        for each in (scores, *controls) if self.keeps else ():
            writer.pass_on(each, "bare")
        if self.calibration:
            scores = self.calibration.add_probability(scores, self.positive_share)
            writer.totals["likely"] = (
                pc.greater(scores["probability"], 0.5).combine_chunks().true_count
            )
        writer.pass_on(scores, "scores")
        writer.dropped.update(count_reasons(scores))
        if not self.tallies:
            return

        scored = with_scores(rows, scores)
        writer.add_piece(tsv_lines(scored) if self.number else tsv_bytes(scored), "lines")
        if controls:
            outcomes = drop_repeats(list_outcomes(scored, controls[0]["score"]))
            writer.pass_on(select_notable(scored, outcomes), "notable")
            groups = (outcomes["key"].to_numpy() % np.uint64(self.tallies)).astype(np.uint8)
            outcomes = outcomes.drop_columns("row").take(np.argsort(groups, kind="stable"))
            counts = np.bincount(groups, minlength=1)
            for group, stop in enumerate(np.cumsum(counts)):
                writer.pass_on(outcomes[stop - counts[group] : stop], "outcomes", group)
        else:
            writer.pass_on(select_notable(scored, None), "notable")
            writer.pass_on(scores.select(["score"]), "outcomes", self.number % self.tallies)


@dataclass(frozen=True)
class KeepScores(Task):
    """Stores a head's scores of a short list, so that a rerun need not even load PyTorch.

    It has a part for the scorer, and one for any control.

    Attributes:
        pairs: The digest of the list's terms.
        settings: All else that the scores depend on.
        scores: The ``bare`` parts of the block's ``ScoreBlock``, once that has run.
    """

    name, version = "scores", 1
    tables = {"": ["score", "reason"]}

    pairs: str
    settings: Mapping[str, Any]
    scores: Sequence[Part] = ()

    def parameters(self) -> Mapping[str, Any]:
        return self.settings

    def inputs(self) -> Mapping[str, str]:
        return {"pairs": self.pairs}

    def run(self, writer: StageWriter) -> None:
        for part in self.scores:
            writer.add(part.read())


@dataclass(frozen=True)
class TallyOutcomes(Step, Task):
    """Tallies one group of the outcomes, by ``score`` and by any ``control``."""

    outcomes: Sequence[Part]

    def run(self, writer: StageWriter) -> None:
        outcomes = pa.concat_tables(part.read() for part in self.outcomes)
        if "label" in outcomes.column_names:
            outcomes = drop_repeats(outcomes)
            names, labels = ["score", "control"], outcomes["label"].to_numpy()
        else:
            names, labels = ["score"], np.zeros(len(outcomes), bool)
        for name in names:
            writer.pass_on(Tally.of(outcomes[name].to_numpy(), labels).to_table(), name)


@dataclass(frozen=True)
class WriteParquet(Step, Task):
    """Writes ``scores.parquet`` in pieces. Its footer needs them all, so this is one task."""

    tables = {"": []}

    blocks: Sequence[ScoredBlock]

    def size(self) -> int:
        return 2  # It takes longest, and so should start first.

    def run(self, writer: StageWriter) -> None:
        tables = (decode_columns(block.read()) for block in self.blocks)
        for piece in stream_parquet(_cut_evenly(tables)):
            writer.add_piece(piece)


@dataclass(frozen=True)
class WriteReport(Step, Task):
    """Writes ``report.html`` and, for a list with labels, ``metrics.json``."""

    tables = {"report.html": [], "metrics.json": []}

    title: str
    settings: Mapping[str, Any]
    blocks: Sequence[ScoredBlock]
    reasons: Counter[str]
    likely: int | None
    notable: Sequence[Part]
    scores: Sequence[Part]
    control: Sequence[Part]
    endings: Endings

    def run(self, writer: StageWriter) -> None:
        from lexrel_dist.hypernymy.reports import pair_pages  # It imports matplotlib.

        # Ten million scores may all differ, and the control is only drawn as a curve.
        control = _merge_tallies(self.control).at_true_scores() if self.control else None
        digest = Digest(
            rows=sum(each.block.rows for each in self.blocks),
            reasons=self.reasons,
            notable=pa.concat_tables(part.read() for part in self.notable),
            tally=_merge_tallies(self.scores),
            control=control,
        )
        names = [name for name in pair_pages.SHOWN_COLUMNS if name in digest.notable.column_names]
        blocks = (each.read().select(names) for each in self.blocks)
        if digest.control:
            metrics = digest.metrics() | {"settings": self.settings}
            writer.add_piece(json_bytes(metrics), "metrics.json")
            page = pair_pages.render_labelled_report(
                self.title, digest, blocks, metrics, self.endings
            )
        else:
            page = pair_pages.render_unlabelled_report(
                self.title, digest, blocks, self.likely, self.settings, self.endings
            )
        writer.add_piece(page, "report.html")
        writer.pass_on(digest.notable, "notable")


def _merge_tallies(parts: Sequence[Part]) -> Tally:
    """Merge a few at a time, since each may have nearly all the scores."""
    merged: list[Tally] = []
    for start in range(0, len(parts), 4):
        some = [Tally.from_table(part.read()) for part in parts[start : start + 4]]
        merged = [Tally.merge(merged + some)]
    return merged[0]


def _cut_evenly(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Yield the same rows in tables of one size, but for the last."""
    rest = None
    for table in tables:
        rest = table if rest is None else pa.concat_tables([rest, table])
        while len(rest) > _ROW_GROUP:
            yield rest[:_ROW_GROUP].combine_chunks()
            rest = rest[_ROW_GROUP:]
    if rest is not None:
        yield rest.combine_chunks()
