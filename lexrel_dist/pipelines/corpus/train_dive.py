"""From a corpus to DIVE vectors."""

import logging
import time
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy.sparse import csr_array, vstack
from tqdm import tqdm

from lexrel_dist.errors import LexrelError
from lexrel_dist.pipelines.corpus.clean_corpus import cleaned
from lexrel_dist.pipelines.corpus.count_cooccurrences import CountingSettings, Counts, counted
from lexrel_dist.pipelines.corpus_job import RunStats
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.store.stages import Draft, Stage, Store, Stored, joint_fingerprint
from lexrel_dist.tasks.counting import filter_rows, rows_of
from lexrel_dist.vectors.dive import STEPS_PER_ROUND, DiveRecipe, DiveTraining
from lexrel_dist.vectors.word_vectors import FILE, WordVectors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DiveSettings(CountingSettings):
    dimensions: Annotated[int, Field(ge=1, le=2000)]
    negatives: Annotated[float, Field(gt=0, allow_inf_nan=False)]
    steps: PositiveInt
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    checkpoint_seconds: NonNegativeFloat
    smoothing: Annotated[float, Field(ge=0, le=1)]
    device: Literal["auto", "cpu"]


def train_dive(settings: DiveSettings) -> RunStats:
    settings.check_out([FILE])
    with open_stages(settings) as stages:
        corpus = cleaned(settings, stages)
        counts = counted(corpus, settings, stages)
        cells = counts.filtered(filter_rows, "filtered_cells", settings.pmi_threshold, stages)
    tally = corpus.tally().plus(cells)
    if not tally.kept["cells"]:
        raise LexrelError(
            f"No pair of words passes pmi_threshold={settings.pmi_threshold:g}. Lower it, or pass "
            "a larger corpus."
        )
    recipe = DiveRecipe(**{key: getattr(settings, key) for key in DiveRecipe.__annotations__})
    device = "cuda" if settings.device == "auto" and torch.cuda.is_available() else "cpu"
    parameters = asdict(recipe) | {"device": device}
    stage = Stage("dive", 1, parameters, {"cells": joint_fingerprint(cells)})
    if (table := stages.store.load(stage)) is None:
        vocabulary = corpus.vocabulary.read()
        frequencies = vocabulary["count"].to_numpy()
        training = DiveTraining(recipe, _matrix(counts, cells), frequencies, device)
        log.info("Training on %s.", "a GPU" if device == "cuda" else "the CPU")
        last_checkpoint = _train(training, settings, stage, stages.store)
        table = WordVectors(vocabulary["word"].to_pylist(), training.word_matrix()).to_table()
        stages.store.publish(stage, table)
        stages.store.discard(last_checkpoint)
    vectors = WordVectors.from_table(table)
    at_zero = int((~vectors.matrix.any(axis=1)).sum())
    tally = replace(tally, kept=tally.kept | {"words too rare to leave the zero vector": at_zero})
    smoothed = replace(vectors, matrix=vectors.matrix + np.float32(settings.smoothing))
    return settings.write("train_dive", {FILE: smoothed.text()}, tally)


def _matrix(counts: Counts, cells: list[Stored]) -> csr_array:
    """The owners' rows, back in the order of the vocabulary."""
    words = np.concatenate([owner.words() for owner in counts.owners])
    rows = vstack([rows_of(each, len(words)).astype(np.float32) for each in cells], format="csr")
    return rows[np.argsort(words)]


def _train(training: DiveTraining, settings: DiveSettings, stage: Stage, store: Store) -> Stage:
    """From the latest checkpoint, if there is one. Returns the one that is left at the end."""
    steps = settings.steps

    def checkpoint(step: int) -> Stage:
        return Stage("dive_checkpoint", 1, {"step": step}, {"training": stage.fingerprint})

    def save_state(draft: Draft) -> None:
        draft.add(training.state(), use_dictionary=False)

    for step in reversed(range(STEPS_PER_ROUND, steps, STEPS_PER_ROUND)):
        if (state := store.load(checkpoint(step))) is not None:
            log.info("Resuming from step %d.", step)
            training.restore(step, state)
            break
    saved_step, saved_at = training.step, time.monotonic()
    with tqdm(desc="Training", total=steps, initial=training.step, unit="step") as progress:
        for step in training.rounds():
            progress.update(step - progress.n)
            if step < steps and time.monotonic() - saved_at >= settings.checkpoint_seconds:
                store.build(checkpoint(step), save_state)
                store.discard(checkpoint(saved_step))
                saved_step, saved_at = step, time.monotonic()
    return checkpoint(saved_step)
