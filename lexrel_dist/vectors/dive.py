"""Training DIVE (Chang et al. 2018) from filtered counts, in rounds that can be resumed."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numba
import numpy as np
import pyarrow as pa
import torch
from joblib import cpu_count
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexrel_dist.models.devices import choose_device
from lexrel_dist.models.inference import limit_torch_threads
from lexrel_dist.models.runtime import Device
from lexrel_dist.store.parts import Stored
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.vectors.checkpoints import Checkpoints, SaveCheckpoint
from lexrel_dist.vectors.cooccurrences import read_matrix
from lexrel_dist.vectors.dive_gradient import Sampler, gradient
from lexrel_dist.vectors.word_vectors import Matrix, WordVectors

_STEPS_PER_ROUND = 40
_LAST_RATE = 0.001
_LARGEST_START = 0.1
_MOMENTS = ("exp_avg", "exp_avg_sq")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DiveRecipe:
    """The hyperparameters of DIVE.

    ``negatives`` is K in the objective: the larger it is, the shorter a rare word's vector.
    """

    dimensions: int
    negatives: float
    steps: int
    learning_rate: float
    seed: int


class DiveTraining:
    """Trains the word and context matrices with Adam, and keeps them non-negative."""

    def __init__(
        self, recipe: DiveRecipe, counts: csr_array, frequencies: NDArray[np.int64], device: str
    ) -> None:
        self.step = 0
        self.steps = recipe.steps
        limit_torch_threads()
        numba.set_num_threads(min(numba.get_num_threads(), cpu_count()))
        self._recipe = recipe
        self._sampler = Sampler(counts, frequencies, recipe.negatives, device)
        shape = 2, len(frequencies), recipe.dimensions
        start = np.random.default_rng(recipe.seed).random(shape, np.float32) * _LARGEST_START
        self._matrices = torch.tensor(start, device=device)
        self._matrices.grad = self._gradients = torch.zeros_like(self._matrices)
        self._adam = torch.optim.Adam([self._matrices], maximize=True, fused=True)

    def rounds(self) -> Iterator[int]:
        """Train to the end, and yield the step reached after each round.

        A round's random draws depend only on the step at which it starts, so that a resumed run
        gives the same result.
        """
        recipe = self._recipe
        words, contexts = self._matrices
        last_rate = min(_LAST_RATE, recipe.learning_rate)
        rates = np.linspace(recipe.learning_rate, last_rate, recipe.steps)
        while self.step < recipe.steps:
            random = np.random.default_rng([recipe.seed, 1, self.step])
            steps = min(_STEPS_PER_ROUND, recipe.steps - self.step)
            for sample in self._sampler.draw(steps, random):
                gradient(words, contexts, sample.positives, sample.for_words, self._gradients[0])
                gradient(contexts, words, sample.positives, sample.for_contexts, self._gradients[1])
                self._adam.param_groups[0]["lr"] = float(rates[self.step])
                self._adam.step()
                self._matrices.clamp_(min=0)
                self.step += 1
            yield self.step

    def word_matrix(self) -> Matrix:
        """Return the words' vectors as they are now, a row for each."""
        return self._matrices[0].cpu().numpy()

    def state(self) -> pa.Table:
        """Return a checkpoint: both matrices and Adam's moments, flattened into columns."""
        moments = self._adam.state[self._matrices]
        tensors = {"value": self._matrices} | {name: moments[name] for name in _MOMENTS}
        return pa.table({name: each.cpu().numpy().ravel() for name, each in tensors.items()})

    def restore(self, step: int, state: pa.Table) -> None:
        """Resume from a checkpoint that ``state`` returned at ``step``."""

        def tensor(name: str) -> torch.Tensor:
            return torch.tensor(state[name].to_numpy()).view_as(self._matrices).to(device)

        device = self._matrices.device
        self.step = step
        self._matrices.copy_(tensor("value"))
        adam_state = {name: tensor(name) for name in _MOMENTS}
        adam_state["step"] = torch.tensor(float(step), device=device)
        self._adam.state[self._matrices] = adam_state


class SaveDive(SaveCheckpoint):
    """Saves DIVE's two matrices with Adam's moments."""

    name, version = "dive_checkpoint", 1
    tables = {"": ["value", "exp_avg", "exp_avg_sq"]}


@dataclass(frozen=True)
class TrainDive(Task):
    """Trains the vectors on the filtered counts, from any checkpoint."""

    name, version = "dive", 1
    tables = {"": ["word", "vector"]}

    recipe: DiveRecipe
    device: Device
    vocabulary: Stored
    cells: Stored
    checkpoints: Checkpoints

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.recipe) | {"device": self.device}

    def inputs(self) -> Mapping[str, str]:
        return {"cells": self.cells.fingerprint}

    def run(self, writer: StageWriter) -> None:
        device = choose_device(self.device)
        vocabulary = self.vocabulary.read()
        frequencies = vocabulary["count"].to_numpy()
        counts = read_matrix(self.cells, np.float32)
        training = DiveTraining(self.recipe, counts, frequencies, device)
        log.info("Training on %s.", "a GPU" if self.device == "cuda" else "the CPU")
        self.checkpoints.train(training, SaveDive, self.key.fingerprint)
        writer.add(WordVectors(vocabulary["word"].to_pylist(), training.word_matrix()).to_table())
