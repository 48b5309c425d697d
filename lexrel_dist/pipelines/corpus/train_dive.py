"""From a corpus to DIVE vectors."""

import logging
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.devices import count_gpus
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.corpus.clean_corpus import build_clean_corpus
from lexrel_dist.pipelines.corpus.count_cooccurrences import build_matrix, read_matrix
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import DiveSettings
from lexrel_dist.store.parts import Stored
from lexrel_dist.store.segments import read_if_whole
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.store.store import Store
from lexrel_dist.vectors.dive import STEPS_PER_ROUND, DiveRecipe, DiveTraining
from lexrel_dist.vectors.word_vectors import FILE, WordVectors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SaveCheckpoint(Task):
    """Saves the state of a training after ``step`` steps, so that a killed run can resume."""

    name, version = "dive_checkpoint", 1
    tables = {"": ["value", "exp_avg", "exp_avg_sq"]}

    training: DiveTraining
    fingerprint: str
    step: int

    def parameters(self) -> Mapping[str, Any]:
        return {"step": self.step}

    def inputs(self) -> Mapping[str, str]:
        return {"training": self.fingerprint}

    def run(self, writer: StageWriter) -> None:
        writer.add(self.training.state(), use_dictionary=False)


@dataclass(frozen=True)
class TrainDive(Task):
    """Trains the vectors on the filtered counts, on the driver and from any checkpoint."""

    name, version = "dive", 1
    tables = {"": ["word", "vector"]}

    recipe: DiveRecipe
    device: str
    vocabulary: Stored
    cells: Stored
    store: Store
    checkpoint_seconds: float

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.recipe) | {"device": self.device}

    def inputs(self) -> Mapping[str, str]:
        return {"cells": self.cells.fingerprint}

    def run(self, writer: StageWriter) -> None:
        vocabulary = self.vocabulary.read()
        frequencies = vocabulary["count"].to_numpy()
        counts = read_matrix(self.cells, np.float32)
        training = DiveTraining(self.recipe, counts, frequencies, self.device)
        log.info("Training on %s.", "a GPU" if self.device == "cuda" else "the CPU")
        self._resume(training)
        last_checkpoint = self._train(training)
        writer.add(WordVectors(vocabulary["word"].to_pylist(), training.word_matrix()).to_table())
        self.store.discard(last_checkpoint.key)

    def _resume(self, training: DiveTraining) -> None:
        """Take up the latest whole checkpoint, if there is one."""
        for step in reversed(range(STEPS_PER_ROUND, self.recipe.steps, STEPS_PER_ROUND)):
            stored = self.store.find(SaveCheckpoint(training, self.key.fingerprint, step).key)
            state = read_if_whole(stored) if stored else None
            if state is not None:
                log.info("Resuming from step %d.", step)
                training.restore(step, state)
                return

    def _train(self, training: DiveTraining) -> SaveCheckpoint:
        """Take the remaining steps, and return the one checkpoint that is left in the store."""
        steps = self.recipe.steps
        saved = SaveCheckpoint(training, self.key.fingerprint, training.step)
        saved_at = time.monotonic()
        with tqdm(desc="Training", total=steps, initial=training.step, unit="step") as progress:
            for step in training.rounds():
                progress.update(step - progress.n)
                if step < steps and time.monotonic() - saved_at >= self.checkpoint_seconds:
                    earlier, saved = saved, replace(saved, step=step)
                    self.store.build(saved)
                    self.store.discard(earlier.key)
                    saved_at = time.monotonic()
        return saved


def train_dive(context: RunContext[DiveSettings]) -> RunStats:
    """Count the corpus, train the vectors, and write them."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out([FILE], files)
    with open_text_runner(context, files) as runner:
        corpus = build_clean_corpus(context, files, runner)
        cells = build_matrix(corpus, settings, runner)
    stats = corpus.stats().plus([cells])
    if not stats.kept["cells"]:
        raise LexrelError(
            f"No pair of words passes pmi_threshold={settings.pmi_threshold:g}. Lower it, or pass "
            "a larger corpus."
        )

    recipe = DiveRecipe(
        settings.dimensions,
        settings.negatives,
        settings.steps,
        settings.learning_rate,
        settings.seed,
    )
    device = "cuda" if settings.device == "auto" and count_gpus() else "cpu"
    stage = TrainDive(
        recipe, device, corpus.vocabulary, cells, context.store, settings.checkpoint_seconds
    )
    vectors = WordVectors.from_table(context.store.build(stage).read())

    at_zero = int((~vectors.matrix.any(axis=1)).sum())
    stats = replace(stats, kept=stats.kept | {"words too rare to leave the zero vector": at_zero})
    smoothed = replace(vectors, matrix=vectors.matrix + np.float32(settings.smoothing))
    return write_with_stats(context, {FILE: smoothed.text()}, stats)
