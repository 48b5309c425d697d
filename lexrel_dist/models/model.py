"""A loaded masked language model that answers batches of questions."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from lexrel_dist.models.cores import map_batches
from lexrel_dist.models.devices import halve_batch, inference_on
from lexrel_dist.models.networks import wrap_network
from lexrel_dist.models.questions import Batch
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.models.weights import load_weights, on_device


class MaskedLm:
    """Runs a transformers masked language model, which it takes over and may modify.

    Threads may share it: they take turns.
    """

    def __init__(self, model: Any, tokenizer: Tokenizer, runtime: Runtime) -> None:
        self.tokenizer = tokenizer
        self.runtime = runtime
        self._batch_tokens = runtime.batch_tokens
        self._turn = threading.Lock()
        self._network = wrap_network(on_device(model, runtime), runtime.precision)

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "MaskedLm":
        return cls(load_weights(folder), Tokenizer.load(folder), runtime)

    def totals(
        self, batches: Sequence[Batch], owners: int, log_softmax: bool
    ) -> NDArray[np.float64]:
        """Return, for each of the ``owners``, the sum of the answers to its questions."""
        if not batches:
            return np.zeros(owners)
        answer = partial(self._answer, log_softmax=log_softmax)
        with self._turn, inference_on(self.runtime):
            while True:
                try:
                    parts = map_batches(answer, self._cut(batches), self.runtime)
                    break
                except torch.OutOfMemoryError as error:
                    longest = max(batch.sentences.shape[1] for batch in batches)
                    self._batch_tokens = halve_batch(self._batch_tokens, longest, error)
            # Answers stay on the device until the end, so a GPU never waits for the host.
            answers = torch.cat(parts).cpu().numpy()
        owner_of = np.concatenate([batch.owners for batch in batches])
        return np.bincount(owner_of, answers, minlength=owners).astype(np.float64)

    def _cut(self, batches: Sequence[Batch]) -> Iterator[Batch]:
        """Yield the batches in parts that fit the device."""
        for batch in batches:
            count, length = batch.sentences.shape
            step = max(1, self._batch_tokens // length)
            for start in range(0, count, step):
                yield batch.cut(start, start + step)

    def _answer(self, part: Batch, log_softmax: bool) -> torch.Tensor:
        sentences, slots, slot_of, pieces = (
            torch.from_numpy(array).to(self.runtime.device, non_blocking=True)
            for array in (part.sentences, part.slots, part.slot_of, part.pieces)
        )
        return self._network(sentences, slots, slot_of, pieces, log_softmax)
