"""Running probes and encoders on Ray, for only those pairs and terms that the store lacks."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from lexrel_dist.engines.ray_engine import Shard
from lexrel_dist.files.columns import count_reasons
from lexrel_dist.hypernymy.probing.answers import AnswerSheet, sheets_for, stable_shard_count
from lexrel_dist.hypernymy.probing.probes import Probe, Request
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.terms import EncoderId, TermEncoder, cut_terms
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.pipelines.cached import ModelRunner, open_runner
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.segments import Segments, read_if_whole
from lexrel_dist.store.stages import Stage

log = logging.getLogger(__name__)

# A table of its own, so that a run reads the vectors of just the segments that have its terms.
_VECTORS = "vectors"


@contextmanager
def open_prober(settings: ModelSettings) -> Iterator["StoredProber"]:
    with open_runner(settings) as runner:
        yield StoredProber(settings.masked_model, runner)


@dataclass(frozen=True)
class StoredProber:
    """Models on the cluster, behind the store. Nothing is sought until it is needed."""

    masked_model: str
    runner: ModelRunner

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.masked_model)

    @cached_property
    def runtime(self) -> Runtime:
        return self.runner.choose_runtime()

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
        from lexrel_dist.hypernymy.probing.local import load_worker  # It imports transformers.

        sheets = sheets_for(requests)
        segments = {probe: self._answer_segments(probe) for probe in sheets}
        for probe, sheet in sheets.items():
            for segment, answers in segments[probe].read():
                if sheet.record(answers):
                    segments[probe].keep(segment)
        total = sum(map(len, sheets.values()))
        if reused := total - sum(sheet.count_missing() for sheet in sheets.values()):
            log.info("Reusing %d of %d answer(s) from the store.", reused, total)

        parts = [(sheet, part) for sheet in sheets.values() for part in self._cut(sheet)]
        shards = [
            Shard(partial(sheet.request_for, part), sheet.count_missing(part))
            for sheet, part in parts
        ]

        def publish(index: int, answers: pa.Table) -> None:
            pairs = answers.select(["hyponym", "hypernym"])
            segments[parts[index][0].probe].add(pairs, {"": answers}, count_reasons(answers))

        if shards:
            make_worker = partial(load_worker, self.runner.share(self.checkpoint), self.runtime)
            for index, answers in self.runner.run(make_worker, shards, "answers", publish):
                parts[index][0].record(answers)
        return (sheets[request.probe].answers_for(request.pairs) for request in requests)

    def encode_terms(self, encoder: EncoderId, terms: Sequence[str]) -> Iterator[pa.Table]:
        runtime = self.encoder_runtime
        # Before the store is read, so that a wrong encoder is refused even with nothing to do.
        checkpoint = encoder.find()
        parameters = {"layer": encoder.layer, "precision": runtime.precision}
        stage = Stage("term_vectors", 1, parameters, {"model": checkpoint.revision})
        segments = Segments(self.runner.store, stage, "terms")
        missing = set(terms)
        for segment, listed in segments.read():
            its_terms = listed["term"].to_pylist()
            is_wanted = np.array([term in missing for term in its_terms])
            if is_wanted.any() and (vectors := read_if_whole(segment, _VECTORS)) is not None:
                segments.keep(segment)
                missing.difference_update(its_terms)
                yield listed.add_column(1, "vector", vectors["vector"]).filter(is_wanted)
        if not missing:
            return
        if reused := len(terms) - len(missing):
            log.info("Reusing %d of %d term(s) from the store.", reused, len(terms))

        def publish(_: int, encoded: pa.Table) -> None:
            tables = {"": encoded.drop_columns("vector"), _VECTORS: encoded.select(["vector"])}
            segments.add(encoded.select(["term"]), tables, count_reasons(encoded))

        shards = [Shard.of(some, len(some)) for some in cut_terms(sorted(missing), runtime)]
        shared = self.runner.share(checkpoint)
        make_worker = partial(TermEncoder.load, shared, encoder.layer, runtime)
        for _, encoded in self.runner.run(make_worker, shards, "terms", publish):
            yield encoded

    def _answer_segments(self, probe: Probe) -> Segments:
        parameters = {"pattern": str(probe.pattern), "precision": self.runtime.precision}
        stage = Stage(probe.name, 1, parameters, {"model": self.checkpoint.revision})
        return Segments(self.runner.store, stage, "pairs")

    def _cut(self, sheet: AnswerSheet) -> list[slice]:
        """A GPU gets shards that fill its batches. A CPU gets many, so that a kill costs little."""
        missing = sheet.count_missing()
        fewest = math.ceil(missing / sheet.probe.most_pairs_per_shard)
        on_gpu = self.runtime.device == "cuda"
        return sheet.cut_missing(fewest if on_gpu else max(fewest, stable_shard_count(missing)))
