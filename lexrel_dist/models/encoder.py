"""Words in context as vectors, from the lower layers of an encoder of BERT's family."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.networks import BERT_FAMILY, FEWEST_ROWS, Layer
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import Ints, Tokenizer
from lexrel_dist.models.weights import load_weights, on_device


class WordEncoder:
    """Layers above ``layer`` are never run. Threads may share it: they take turns."""

    def __init__(self, model: Any, tokenizer: Tokenizer, layer: int, runtime: Runtime) -> None:
        kind, layers = model.config.model_type, model.config.num_hidden_layers
        if kind not in BERT_FAMILY:
            raise LexrelError(f"A {kind} model cannot align words. Pass {', '.join(BERT_FAMILY)}.")
        if layer > layers:
            raise LexrelError(f"The model has {layers} layers. Lower layer={layer}.")
        model = on_device(model, runtime)
        self._embeddings = model.embeddings
        self._layers = [Layer(each, runtime.precision) for each in model.encoder.layer[:layer]]
        self._tokenizer, self._runtime = tokenizer, runtime
        self._width: int = model.config.hidden_size
        self._turn = threading.Lock()

    @classmethod
    def load(cls, folder: Path, layer: int, runtime: Runtime) -> "WordEncoder":
        return cls(load_weights(folder, "AutoModel"), Tokenizer.load(folder), layer, runtime)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """A unit vector for each word: the mean of its pieces. Long sentences go in windows."""
        words = list(chain.from_iterable(sentences))
        if not words:
            return [np.zeros((0, self._width), np.float32) for _ in sentences]
        pieces = self._tokenizer.split(words, after="a ")
        ends = np.cumsum(pieces.lengths)
        word_of = np.repeat(np.arange(len(words)), pieces.lengths)
        ids = pieces.ids[np.arange(len(word_of)) + (pieces.starts + pieces.lengths - ends)[word_of]]
        word_bounds = np.cumsum([0, *map(len, sentences)])
        piece_bounds = np.append(0, ends)[word_bounds]
        sums = torch.zeros(len(words), self._width)
        with self._turn, torch.inference_mode():
            for batch in self._batches(piece_bounds):
                sums.index_add_(0, torch.from_numpy(word_of[batch].ravel()), self._run(ids[batch]))
        return np.split(torch.nn.functional.normalize(sums).numpy(), word_bounds[1:-1])

    def _batches(self, bounds: Ints) -> list[Ints]:
        """Matrices of indices of pieces. Rows of one length need no padding."""
        tokenizer, by_length = self._tokenizer, defaultdict(list)
        room = tokenizer.max_length - len(tokenizer.opening) - len(tokenizer.closing)
        for start, stop in pairwise(bounds):
            if stop > start:
                for window in np.array_split(np.arange(start, stop), -((start - stop) // room)):
                    by_length[len(window)].append(window)
        return [
            np.stack(rows[start : start + step])
            for length, rows in by_length.items()
            for step in [max(1, self._runtime.batch_tokens // length)]
            for start in range(0, len(rows), step)
        ]

    def _run(self, ids: Ints) -> torch.Tensor:
        opening, closing = self._tokenizer.opening, self._tokenizer.closing
        count, length = ids.shape
        framed = np.hstack([np.tile(opening, (count, 1)), ids, np.tile(closing, (count, 1))])
        framed = np.tile(framed, (-(-FEWEST_ROWS // framed.size), 1))
        hidden = self._embeddings(input_ids=torch.from_numpy(framed).to(self._runtime.device))
        hidden = hidden.flatten(0, 1)
        for layer in self._layers:
            hidden = layer(hidden, framed.shape[1])
        kept = hidden.unflatten(0, framed.shape)[:count, len(opening) : len(opening) + length]
        return kept.flatten(0, 1).cpu()
