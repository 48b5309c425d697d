"""A loaded masked language model that answers batches of questions."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from lexrel_dist.models.devices import halve_batch, inference_on
from lexrel_dist.models.networks import wrap_network
from lexrel_dist.models.questions import Batch
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import Ints, Tokenizer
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
        with self._turn, inference_on(self.runtime):
            # Answers stay on the device until the end, so a GPU never waits for the host.
            parts = [part for batch in batches for part in self._answer(batch, log_softmax)]
            answers = torch.cat(parts).cpu().numpy()
        owner_of = np.concatenate([batch.owners for batch in batches])
        return np.bincount(owner_of, answers, minlength=owners).astype(np.float64)

    def fillers(self, sentences: Ints, positions: Ints, pieces: Ints) -> torch.Tensor:
        """Return the log-probability of each candidate filler in each sentence.

        A filler is a row of ``pieces``, with one piece for each of the masked ``positions``. The
        result has a row per sentence and a column per filler.
        """
        count, length = sentences.shape
        slots = (np.arange(count)[:, None] * length + positions).ravel()
        with self._turn, inference_on(self.runtime):
            device = self.runtime.device
            sentence_ids = torch.tensor(sentences, device=device)
            slot_indices = torch.tensor(slots, device=device)
            filler_ids = torch.tensor(pieces, device=device)
            log_probabilities = self._network.logits(sentence_ids, slot_indices).log_softmax(1)
            by_slot = log_probabilities.unflatten(0, (count, -1))
            total = torch.zeros(count, len(pieces), device=device)
            for slot, column in enumerate(filler_ids.T):
                total += by_slot[:, slot].index_select(1, column)
            return total.cpu()

    def _answer(self, batch: Batch, log_softmax: bool) -> Iterator[torch.Tensor]:
        """Yield a batch's answers in parts, which shrink if the GPU runs out of memory."""
        count, length = batch.sentences.shape
        done = 0
        while done < count:
            part = batch.cut(done, done + max(1, self._batch_tokens // length))
            try:
                sentences, slots, slot_of, pieces = (
                    torch.from_numpy(array).to(self.runtime.device, non_blocking=True)
                    for array in (part.sentences, part.slots, part.slot_of, part.pieces)
                )
                yield self._network(sentences, slots, slot_of, pieces, log_softmax)
                done += len(part.sentences)
            except torch.OutOfMemoryError as error:
                self._batch_tokens = halve_batch(part.sentences.size, length, error)
