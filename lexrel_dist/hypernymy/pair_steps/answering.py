"""The middle steps of scoring, in which the workers get each block the answers that it needs.

A term or a pair may come up in any block, and is answered once. So the blocks deal their rows into
*buckets* by hash, each bucket looks its rows up in the store, the models answer the rest, and the
answers go back. They travel through the scratch space, and never through the driver.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from lexrel_dist.files.columns import code_column, decode_columns
from lexrel_dist.hypernymy.pair_steps.reading import PairBlock
from lexrel_dist.hypernymy.probing.accents import find_confused_terms
from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.hypernymy.probing.questions import Question
from lexrel_dist.hypernymy.probing.stages import load_tokenizer
from lexrel_dist.hypernymy.scoring import PlannedRows, Scorer
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.devices import check_device
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.store.key_index import HASHES, KeyIndex, hash_terms
from lexrel_dist.store.parts import Part
from lexrel_dist.store.segments import Page, look_up_rows
from lexrel_dist.store.stages import ModelTask, StageWriter, Step, Task

_BYTES_AT_ONCE = 2**25
# The parts that have a block's answers, by the number of their question.
Answers = Mapping[int, Sequence[Part]]


@dataclass(frozen=True, eq=False)
class Scorers:
    """The scorers of a run, which each worker gets once.

    Attributes:
        questions: All that they ask. The steps name one by its place in this list.
        masked_model: The model whose tokenizer they may need.
        device: Where the workers run a head.
    """

    scorers: Sequence[Scorer]
    questions: Sequence[Question]
    masked_model: Checkpoint | None
    device: Device
    _shared: dict[Part, pa.Table] = field(default_factory=dict)

    def load(self) -> "Scorers":
        """Check that this worker can run them. It is the ``load_model`` of their steps."""
        if self.device != "cpu":
            check_device(Runtime(self.device))
        return self

    def read_answers(self, part: Part) -> pa.Table:
        """Read a part of answers. One that all the blocks share is read once."""
        if part.group is not None:
            return part.read()
        if part not in self._shared:
            self._shared[part] = part.read()
        return self._shared[part]


@dataclass(frozen=True)
class BlockProber(Prober):
    """Gives a worker's scorers the answers that were prepared for one block."""

    scorers: Scorers
    answers: Answers

    @property
    def tokenizer(self) -> Tokenizer:
        assert self.scorers.masked_model
        return load_tokenizer(self.scorers.masked_model)

    @property
    def device(self) -> Device:
        return self.scorers.device

    def answer(self, wanted: Mapping[Question, KeyIndex]) -> Iterator[tuple[Question, pa.Table]]:
        for question in wanted:
            for part in self.answers[self.scorers.questions.index(question)]:
                yield question, self.scorers.read_answers(part)


@dataclass(frozen=True)
class ListRows(Step, ModelTask[Scorers]):
    """Deals what a block asks into buckets. Each question has a table, named by its number."""

    unit = "pairs"

    block: PairBlock
    buckets: int

    def size(self) -> int:
        return self.block.rows

    def run(self, model: Scorers, writer: StageWriter) -> None:
        rows, prober = self.block.read(), BlockProber(model, {})
        requests = PlannedRows([(scorer, rows) for scorer in model.scorers], prober).requests
        for number, question in enumerate(model.questions):
            tables = [each.rows for each in requests if each.question == question]
            for bucket, asked in _deal(tables, question.keys, self.buckets):
                writer.pass_on(asked, str(number), bucket)
        if confused := find_confused_terms(requests, prober):
            writer.pass_on(pa.table({"terms": confused}), "confused")


@dataclass(frozen=True)
class LookUpRows(Step, Task):
    """Writes the answers that the store has for a bucket as ``found``, and shards of the rest."""

    unit = "rows"

    question: Question
    runtime: Runtime
    asked: Mapping[int, Part]
    pages: Sequence[Page]
    buckets: int
    workers: int

    def size(self) -> int:
        return sum(part.rows for part in self.asked.values())

    def run(self, writer: StageWriter) -> None:
        index = KeyIndex(self.question.keys, _read_coded(self.asked.values()))
        is_missing = np.ones(len(index), bool)
        used = set()

        def find() -> Iterator[pa.Table]:
            for page, answers in look_up_rows(self.pages, index, is_missing):
                used.add(page.stage)
                yield answers

        for answers in _join_small(find()):
            writer.pass_on(answers, "found")
        if used:
            writer.pass_on(pa.table({"stage": sorted(used)}), "used")
        missing = np.flatnonzero(is_missing)
        # Hashes are uniform, so each of the other buckets lacks about as many rows as this one.
        in_all = self.question.count_shards(len(missing) * self.buckets, self.runtime, self.workers)
        for rows in index.cut(missing, math.ceil(in_all / self.buckets)):
            writer.pass_on(index.take(rows), "missing")
        writer.totals.update(rows=len(index))


@dataclass(frozen=True)
class ReturnAnswers(Step, ModelTask[Scorers]):
    """Refines a bucket's answers, and gives each block of ``asked`` its own. Or all share them."""

    unit = "answers"

    question: int
    answers: Sequence[Part]
    asked: Mapping[int, Part] | None

    def size(self) -> int:
        return sum(part.rows for part in self.answers)

    def run(self, model: Scorers, writer: StageWriter) -> None:
        question = model.questions[self.question]
        tables = _join_small(part.read() for part in self.answers)
        refined = (question.refine(answers, model.device) for answers in tables)
        if self.asked is None:
            for answers in refined:
                writer.pass_on(answers)
            return
        asked = _read_coded(self.asked.values())
        index = KeyIndex(question.keys, asked)
        rows_of_blocks = list(map(index.find, asked))
        for answers in refined:
            place_of = np.full(len(index), -1)
            place_of[index.find(answers)] = np.arange(len(answers))
            for block, rows in zip(self.asked, rows_of_blocks, strict=True):
                places = place_of[rows]
                if (places >= 0).any():
                    writer.pass_on(answers.take(places[places >= 0]), group=block)


def _deal(
    tables: Sequence[pa.Table], keys: Sequence[str], buckets: int
) -> Iterator[tuple[int, pa.Table]]:
    """Yield the rows of each bucket that has any."""
    rows = pa.concat_tables(decode_columns(table.select(keys)) for table in tables)
    hashes = np.concatenate([hash_terms(table[keys[0]]) for table in tables])
    # NumPy's stable sort is a radix sort for 16 bits.
    bucket_of = (hashes * buckets // HASHES).astype(np.uint16)
    rows = rows.take(np.argsort(bucket_of, kind="stable"))
    counts = np.bincount(bucket_of)
    for bucket, stop in enumerate(np.cumsum(counts).tolist()):
        if counts[bucket]:
            yield bucket, rows[stop - counts[bucket] : stop]


def _read_coded(parts: Iterable[Part]) -> list[pa.Table]:
    """Read parts of terms, dictionary-encoded so that each term is hashed once."""
    tables = (part.read() for part in parts)
    return [pa.table(list(map(code_column, each.columns)), each.column_names) for each in tables]


def _join_small(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Join tables until they are large enough to be worth a file."""
    waiting: list[pa.Table] = []
    size = 0
    for table in tables:
        waiting.append(table)
        size += table.nbytes
        if size >= _BYTES_AT_ONCE:
            yield pa.concat_tables(waiting).combine_chunks()
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting).combine_chunks()
