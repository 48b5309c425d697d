"""Running probes and encoders for only those pairs and terms that the store lacks."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.engines.engine import Loader, Shard
from lexrel_dist.files.cache import Arrays, recall
from lexrel_dist.hypernymy.probing.probes import Probe, Prober
from lexrel_dist.hypernymy.probing.questions import Question, TermVector
from lexrel_dist.hypernymy.probing.stages import (
    PROBE_STAGES,
    AnswerRows,
    EncodeTerms,
    load_masked_model,
    load_tokenizer,
)
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Device, Runtime, suits_int16
from lexrel_dist.models.terms import EncoderId, TermEncoder
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.model_runner import ModelRunner, open_model_runner
from lexrel_dist.pipelines.segment_catalogue import SegmentCatalogue
from lexrel_dist.settings.common import ModelSettings
from lexrel_dist.store.key_index import KeyIndex, Rows
from lexrel_dist.store.parts import Part, Stored, arrow_bytes
from lexrel_dist.store.scratch import temporary_scratch
from lexrel_dist.store.segments import Page, look_up_rows
from lexrel_dist.store.store import Store

log = logging.getLogger(__name__)

# This many rows are worth one actor at the start of a pool, as far as the cluster has room.
ROWS_PER_ACTOR = 100


@contextmanager
def open_prober(context: RunContext[ModelSettings], model: str | None) -> Iterator["StoredProber"]:
    """Open a prober whose masked model is ``model``, or else the language's."""
    with open_model_runner(context) as runner:
        yield StoredProber(model or context.settings.language.model, runner, context.keep)


@dataclass(frozen=True)
class StoredProber(Prober):
    """Models behind the store. None is sought until it is needed.

    ``keep`` is the context's, by which the API finds each model once for all its calls.
    """

    masked_model: str
    runner: ModelRunner
    keep: Callable[..., Any]

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """The masked model's files."""
        return self.keep(Checkpoint.find, self.masked_model)

    @cached_property
    def runtime(self) -> Runtime:
        """How the masked model runs."""
        config = self.keep(Checkpoint.read_config, self.checkpoint)
        return self.runner.choose_runtime(allows_int16=suits_int16(config))

    @cached_property
    def encoder_runtime(self) -> Runtime:
        """How an encoder of terms runs."""
        return self.runner.choose_runtime(allows_int16=True)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.checkpoint)

    @cached_property
    def device(self) -> Device:
        return self.runner.choose_own_device()

    @cached_property
    def catalogue(self) -> SegmentCatalogue:
        """The stored answers that this run knows of."""
        return SegmentCatalogue(self.runner)

    def settings(self, scorers: Sequence[Scorer] = ()) -> dict[str, str]:
        """Return what the models add to the settings of ``scorers``."""
        runs = {each.runs for each in scorers} or {"masked model"}
        if "masked model" in runs:
            model = {"model": self.checkpoint.name, "revision": self.checkpoint.revision}
            return model | {"precision": self.runtime.precision}
        return {"precision": self.encoder_runtime.precision} if "encoder" in runs else {}

    def answer(self, wanted: Mapping[Question, KeyIndex]) -> Iterator[tuple[Question, pa.Table]]:
        """Look the rows up here, for a driver that needs them, and have the workers do the rest."""
        missing: list[tuple[Question, Shard[Part]]] = []
        for question, index in wanted.items():
            is_missing = np.ones(len(index), bool)
            for page, answers in look_up_rows(self.find_pages(question), index, is_missing):
                self.runner.store.used.add(page.stage)
                yield question, question.refine(answers, self.device)
            missing += [(question, each) for each in self._cut(question, index, is_missing)]
        self.log_reuse({question: len(index) for question, index in wanted.items()}, missing)
        for number, segment in self.compute(missing):
            question, _ = missing[number]
            yield question, question.refine(segment.read(), self.device)
        self.compact(wanted)

    def encode_general_words(self, encoder: EncoderId, words: Sequence[str]) -> Iterable[pa.Table]:
        """Take the vectors from the cache, so that only a user's first store computes them."""

        def encode() -> Arrays:
            with ExitStack() as stack:
                prober = self
                # A store that is read-only may lack them, if its writer had a cache.
                if not self.runner.store.lease:
                    scratch = Store(stack.enter_context(temporary_scratch()))
                    prober = replace(self, runner=replace(self.runner, store=scratch))
                content = arrow_bytes(pa.concat_tables(prober.encode_terms(encoder, words)))
            return {"table": np.frombuffer(content, np.uint8)}

        stage = self.stage_for(TermVector(encoder))
        identity = [stage.key.fingerprint, stage.runtime.device, words]
        return [pa.ipc.open_stream(recall("general-words-1", identity, encode)["table"]).read_all()]

    def stage_for(self, question: Question, rows: Part | None = None) -> AnswerRows[Any]:
        """Return the stage that answers the question for some rows, or by default for none."""
        rows = rows or Part.holding(pa.table({}))
        if isinstance(question, Probe):
            stage = PROBE_STAGES[question.name]
            return stage(question, self.checkpoint.revision, self.runtime, rows)
        assert isinstance(question, TermVector)
        revision = self._find_encoder(question.encoder).revision
        return EncodeTerms(TermVector(question.encoder), revision, self.encoder_runtime, rows)

    def find_pages(self, question: Question) -> list[Page]:
        """Return all the pages that may have answers to the question."""
        return self.catalogue.list_pages(self.stage_for(question).segments)

    def compute(
        self, missing: Sequence[tuple[Question, Shard[Part]]]
    ) -> Iterator[tuple[int, Stored]]:
        """Run the models on shards of rows, and yield each one's index and its stored segment."""
        by_model = defaultdict(list)
        for number, (question, _) in enumerate(missing):
            by_model[question.encoder if isinstance(question, TermVector) else None].append(number)
        for encoder, numbers in by_model.items():
            like = self.stage_for(missing[numbers[0]][0])
            shards = [
                Shard(partial(self._build_stage, question, rows), rows.size)
                for question, rows in map(missing.__getitem__, numbers)
            ]
            stages = self.runner.stages(like.few_rows, like.runtime.shards_at_once)
            for index, segment in stages.run(like.title, shards, like.unit, self._loader(encoder)):
                self.catalogue.add(self.stage_for(missing[numbers[index]][0]).segments, segment)
                yield numbers[index], segment

    def compact(self, questions: Iterable[Question]) -> None:
        """Merge the questions' segments if they have become many. Nothing may still read them."""
        for question in questions:
            self.catalogue.compact(self.stage_for(question).segments)

    def log_reuse(
        self, asked: Mapping[Question, int], missing: Sequence[tuple[Question, Shard[Part]]]
    ) -> None:
        """Say how many of the rows that were asked about the store has."""
        total = sum(asked.values())
        if reused := total - sum(rows.size for _, rows in missing):
            unit = "term" if all(isinstance(each, TermVector) for each in asked) else "answer"
            log.info("Reusing %d of %d %s(s) from the store.", reused, total, unit)

    def _cut(
        self, question: Question, index: KeyIndex, is_missing: np.ndarray
    ) -> list[Shard[Part]]:
        rows = np.flatnonzero(is_missing)
        if not len(rows):
            return []

        def hold(some: Rows) -> Part:
            return Part.holding(index.take(some))

        workers = self.runner.count_workers(1 + len(rows) // ROWS_PER_ACTOR)
        count = question.count_shards(len(rows), self.stage_for(question).runtime, workers)
        return [Shard(partial(hold, some), len(some)) for some in index.cut(rows, count)]

    def _build_stage(self, question: Question, rows: Shard[Part]) -> AnswerRows[Any]:
        return self.stage_for(question, rows.build())

    def _find_encoder(self, encoder: EncoderId) -> Checkpoint:
        return self.keep(EncoderId.find, encoder)

    def _loader(self, encoder: EncoderId | None) -> Loader:
        """Return the call that loads an encoder, or else the masked model."""
        if encoder is None:
            return Loader(load_masked_model, (self.runner.share(self.checkpoint), self.runtime))
        checkpoint = self.runner.share(self._find_encoder(encoder))
        return Loader(TermEncoder.load, (checkpoint, encoder.layer, self.encoder_runtime))
