"""Running probes and encoders for only those pairs and terms that the store lacks."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from lexrel_dist.engines.engine import Shard
from lexrel_dist.hypernymy.probing.accents import warn_of_lost_accents
from lexrel_dist.hypernymy.probing.answers import (
    AnswerSheet,
    list_terms,
    make_answer_sheets,
    stable_shard_count,
)
from lexrel_dist.hypernymy.probing.probes import Request
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime, suits_int16
from lexrel_dist.models.terms import EncoderId, TermEncoder, cut_terms
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.model_stages import PROBE_STAGES, AskProbe, EncodeTerms
from lexrel_dist.pipelines.model_runner import ModelRunner, open_model_runner
from lexrel_dist.pipelines.runner import shard_of
from lexrel_dist.settings.common import ModelSettings
from lexrel_dist.store.segments import fetch_ahead, read_if_whole, read_segments
from lexrel_dist.store.stages import StageKey

log = logging.getLogger(__name__)

# So much work is done in this process, unless a cluster was chosen.
FEW_TERMS, FEW_ANSWERS = 20_000, 5000
# The segments whose vectors are fetched at one time. One from a GPU holds about 50 MB.
_VECTORS_AHEAD = 4


@contextmanager
def open_prober(context: RunContext[ModelSettings], model: str | None) -> Iterator["StoredProber"]:
    """Open a prober whose masked model is ``model``, or else the language's."""
    with open_model_runner(context) as runner:
        yield StoredProber(model or context.settings.language.model, runner)


@dataclass(frozen=True)
class StoredProber:
    """Models behind the store. None is sought until it is needed."""

    masked_model: str
    runner: ModelRunner

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.masked_model)

    @cached_property
    def runtime(self) -> Runtime:
        return self.runner.choose_runtime(allows_int16=suits_int16(self.checkpoint.read_config()))

    @cached_property
    def encoder_runtime(self) -> Runtime:
        return self.runner.choose_runtime(allows_int16=True)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(self.checkpoint.folder())

    def settings(self, scorers: Sequence[Scorer] = ()) -> dict[str, str]:
        """Return what the models add to the settings of ``scorers``."""
        runs = {each.runs for each in scorers} or {"masked model"}
        if "masked model" in runs:
            model = {"model": self.checkpoint.name, "revision": self.checkpoint.revision}
            return model | {"precision": self.runtime.precision}
        return {"precision": self.encoder_runtime.precision} if "encoder" in runs else {}

    def run(self, requests: Sequence[Request]) -> Iterator[pa.Table]:
        sheets = make_answer_sheets(requests)
        warn_of_lost_accents(list_terms(sheets.values()), self)
        for sheet in sheets.values():
            self._fill_from_store(sheet)
        total = sum(map(len, sheets.values()))
        missing = sum(sheet.count_missing() for sheet in sheets.values())
        if missing < total:
            log.info("Reusing %d of %d answer(s) from the store.", total - missing, total)
        if missing:
            self._fill_by_model(list(sheets.values()))
        pa.default_memory_pool().release_unused()  # Arrow would keep what the segments took.
        return (sheets[request.probe].answers_for(request.pairs) for request in requests)

    def encode_terms(self, encoder: EncoderId, terms: Sequence[str]) -> Iterator[pa.Table]:
        runtime = self.encoder_runtime
        # Before the store is read, so that a wrong encoder is refused even with nothing to do.
        checkpoint = encoder.find()

        def stage_for(some: Sequence[str]) -> EncodeTerms:
            return EncodeTerms(some, checkpoint.revision, encoder.layer, runtime.precision)

        missing = set(terms)
        yield from self._read_stored_vectors(stage_for([]).key, missing)
        if not missing:
            return
        if len(missing) < len(terms):
            log.info(
                "Reusing %d of %d term(s) from the store.", len(terms) - len(missing), len(terms)
            )

        shards = [shard_of(stage_for(some)) for some in cut_terms(sorted(missing), runtime)]
        load = partial(TermEncoder.load, self.runner.share(checkpoint), encoder.layer, runtime)
        stages = self.runner.stages(FEW_TERMS)
        finished = stages.run("Encoding", shards, EncodeTerms.unit, load)
        for segment in fetch_ahead((each for _, each in finished), "vectors", _VECTORS_AHEAD):
            yield segment.read().append_column("vector", segment.read("vectors")["vector"])

    def _read_stored_vectors(self, like: StageKey, missing: set[str]) -> Iterator[pa.Table]:
        """Yield the vectors that the store has of the ``missing`` terms, and strike those off."""
        store = self.runner.store
        useful = [
            (key, segment, listed)
            for key, segment, listed in read_segments(store, like, "terms")
            if not missing.isdisjoint(listed["term"].to_pylist())
        ]
        fetched = fetch_ahead((segment for _, segment, _ in useful), "vectors", _VECTORS_AHEAD)
        for (key, _, listed), segment in zip(useful, fetched, strict=True):
            its_terms = listed["term"].to_pylist()
            is_wanted = np.array([term in missing for term in its_terms])
            vectors = read_if_whole(segment, "vectors") if is_wanted.any() else None
            if vectors is not None:
                store.note_use(key)
                missing.difference_update(its_terms)
                table = listed.append_column("vector", vectors["vector"])
                yield table if is_wanted.all() else table.filter(is_wanted)

    def _fill_from_store(self, sheet: AnswerSheet) -> None:
        store = self.runner.store
        current = self._stage_for(sheet, slice(0)).key
        for version in (current.version, 1):
            like = replace(current, version=version)
            for key, _, answers in read_segments(store, like, "pairs"):
                # Version 1 gave the same values, but none to a term with an unknown dash or quote.
                usable = answers.filter(answers["value"].is_valid()) if version == 1 else answers
                if sheet.record(usable):
                    store.note_use(key)

    def _fill_by_model(self, sheets: Sequence[AnswerSheet]) -> None:
        parts = [(sheet, part) for sheet in sheets for part in self._cut(sheet)]
        shards = [
            Shard(partial(self._stage_for, sheet, part), sheet.count_missing(part))
            for sheet, part in parts
        ]
        load = partial(_load_masked_model, self.runner.share(self.checkpoint), self.runtime)
        stages = self.runner.stages(FEW_ANSWERS)
        for index, segment in stages.run("Scoring", shards, AskProbe.unit, load):
            sheet, _ = parts[index]
            sheet.record(segment.read())

    def _stage_for(self, sheet: AnswerSheet, part: slice) -> AskProbe:
        stage = PROBE_STAGES[sheet.probe.name]
        return stage(sheet.request_for(part), self.checkpoint.revision, self.runtime.precision)

    def _cut(self, sheet: AnswerSheet) -> list[slice]:
        """A GPU gets shards that fill its batches. A CPU gets many, so that a kill costs little."""
        missing = sheet.count_missing()
        fewest = math.ceil(missing / sheet.probe.most_pairs_per_shard)
        on_gpu = self.runtime.device == "cuda"
        return sheet.cut_missing(fewest if on_gpu else max(fewest, stable_shard_count(missing)))


def _load_masked_model(checkpoint: Checkpoint, runtime: Runtime) -> object:
    # Imported in the worker, so that a driver need not load transformers.
    from lexrel_dist.hypernymy.probing.local import load_worker

    return load_worker(checkpoint, runtime)
