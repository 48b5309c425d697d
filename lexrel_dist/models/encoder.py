"""Vectors from the lower layers of an encoder of BERT's family."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.batching import Batcher, Slice
from lexrel_dist.models.devices import check_device
from lexrel_dist.models.inference import inference_on
from lexrel_dist.models.layers import FEWEST_ROWS, PIECE_TABLE, Embeddings, Group, Layer
from lexrel_dist.models.runtime import BERT_FAMILY, Runtime
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.tokenizer import Ints, Tokenizer

Embed = Callable[[Ints], Tensor]
# For some lengths of sequence, what ``Encoder.measure_frame`` gives.
Frames = Mapping[int, list[Tensor]]

NO_FRAMES: Frames = {}


class Encoder:
    """Runs the first ``layer`` layers of the model in ``folder``, and never loads the others.

    Threads may share an encoder: they take turns. With a ``revision``, it loads from the cache.

    Attributes:
        identity: All that its vectors depend on, if the revision is known.
    """

    def __init__(
        self, folder: Path, layer: int, runtime: Runtime, revision: str | None = None
    ) -> None:
        self.tokenizer = Tokenizer.load(folder, revision)
        config = self.tokenizer.config
        if config.model_type not in BERT_FAMILY:
            raise LexrelError(
                f"A {config.model_type} model cannot encode words. Pass {', '.join(BERT_FAMILY)}."
            )
        if layer > config.num_hidden_layers:
            raise LexrelError(
                f"The model has {config.num_hidden_layers} layers. Lower layer={layer}."
            )
        check_device(runtime)
        self.width: int = config.hidden_size
        self._runtime = runtime
        self._batcher = Batcher(runtime)
        self._frame_ids = np.concatenate([self.tokenizer.opening, self.tokenizer.closing])
        self._turn = threading.Lock()
        self._files = files = TensorFiles(folder, revision)
        self.identity = files.identify(layer, runtime.device, runtime.precision)
        # Most of a multilingual model is this table, so on a CPU it stays in its file.
        self._piece_table = files.read(PIECE_TABLE, "cuda") if runtime.device == "cuda" else None
        self._embeddings = Embeddings(files, config, runtime.device)
        self._layers = [Layer(files, index, config, runtime) for index in range(layer)]

    def encode_words(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """Return a unit vector for each word in its sentence: the mean of its pieces.

        A sentence that is too long for the model is read in windows.
        """
        words = list(chain.from_iterable(sentences))
        pieces = self.tokenizer.split(words, after="a ")
        word_bounds = np.cumsum([0, *map(len, sentences)])
        piece_bounds = np.append(0, np.cumsum(pieces.lengths))[word_bounds]
        window_lengths = []
        for start, stop in pairwise(piece_bounds):
            windows = math.ceil((stop - start) / self.tokenizer.room)
            # Share the pieces among the windows as evenly as possible.
            window_lengths += [len(range(start + n, stop, windows)) for n in range(windows)]
        sums = self.sum_pieces(pieces.flat(), np.array(window_lengths, int), pieces.lengths)
        return np.split(torch.nn.functional.normalize(sums).numpy(), word_bounds[1:-1])

    def sum_pieces(
        self, ids: Ints, sequence_lengths: Ints, span_lengths: Ints, frames: Frames = NO_FRAMES
    ) -> Tensor:
        """Run sequences of pieces, and return the sum of the vectors in each span of pieces.

        ``ids`` holds the sequences end to end. It is cut once by ``sequence_lengths``, for the
        model to read, and once by ``span_lengths``, for the sums. A sequence whose length is in
        ``frames`` is run without its opening and closing tokens, for which those constants stand.
        """
        if not len(ids):
            return torch.zeros(len(span_lengths), self.width)
        embed = self._make_embedder(ids)
        # A group is a matrix of places in ids, with a row for each sequence of one length.
        starts = np.cumsum(sequence_lengths) - sequence_lengths
        lengths = np.unique(sequence_lengths[sequence_lengths > 0]).tolist()
        groups = [
            starts[sequence_lengths == length, None] + np.arange(length) for length in lengths
        ]
        shapes = [
            (len(group), length if length in frames else length + len(self._frame_ids))
            for group, length in zip(groups, lengths, strict=True)
        ]
        with self._turn, inference_on(self._runtime):
            # The vectors stay on the device until the end, so a GPU never waits for the host.
            vectors = torch.empty(len(ids), self.width, device=self._runtime.device)

            def run(batch: list[Slice]) -> None:
                places = [groups[number][start:stop] for number, start, stop in batch]
                rows = self.to_device(np.concatenate([each.ravel() for each in places]))
                vectors[rows] = self._run([ids[each] for each in places], embed, frames)

            self._batcher.map(run, shapes)
            spans = self.to_device(span_lengths)
            return torch.segment_reduce(vectors, "sum", lengths=spans, initial=0).cpu()

    def measure_frame(self, sequences: Ints) -> list[Tensor]:
        """Return each layer's projection of the framing tokens, as a mean over the sequences."""
        with self._turn, inference_on(self._runtime):
            hidden, shapes, pieces = self._embed([sequences], self._make_embedder(sequences), {})
            is_frame = torch.ones(len(hidden), dtype=torch.bool, device=hidden.device)
            is_frame[pieces] = False
            frame = []
            for layer in self._layers:
                projected = layer.project(hidden)[is_frame]
                frame.append(projected.unflatten(0, (len(sequences), -1)).mean(0))
                hidden = layer(hidden, shapes)
            return frame

    def _make_embedder(self, ids: Ints) -> Embed:
        """Return a function that gives the embedding table's rows for ``ids`` and the frame."""
        table = self._piece_table
        if table is not None:
            return lambda wanted: table[self.to_device(wanted)]
        distinct = np.union1d(ids, self._frame_ids)
        rows = self._files.read_rows(PIECE_TABLE, torch.from_numpy(distinct))
        return lambda wanted: rows[np.searchsorted(distinct, wanted)]

    def _run(self, groups: list[Ints], embed: Embed, frames: Frames) -> Tensor:
        """Return the vector of each piece in the groups, without the tokens that frame them."""
        piece_count = sum(group.size for group in groups)
        # A small batch is repeated until it has enough rows. The copies are dropped at the end.
        groups = groups * math.ceil(FEWEST_ROWS / piece_count)
        hidden, shapes, pieces = self._embed(groups, embed, frames)
        if not self._layers:
            return hidden[pieces][:piece_count]
        its_frames = [frames.get(group.shape[1]) for group in groups]
        for index, layer in enumerate(self._layers):
            keep = pieces if layer is self._layers[-1] else None
            constants = [each[index] if each else None for each in its_frames]
            hidden = layer(hidden, shapes, keep, constants)
        return hidden[:piece_count]

    def _embed(
        self, groups: list[Ints], embed: Embed, frames: Frames
    ) -> tuple[Tensor, list[Group], Tensor]:
        """Return the first layer's input, the shapes of its groups, and which rows are pieces."""
        opening, closing = self.tokenizer.opening, self.tokenizer.closing
        tokens, positions, is_piece = [], [], []
        for group in groups:
            count, length = group.shape
            if length in frames:
                sequences, first = group, len(opening)
            else:
                framed = [np.tile(opening, (count, 1)), group, np.tile(closing, (count, 1))]
                sequences, first = np.hstack(framed), 0
            tokens.append(sequences)
            position = np.tile(first + np.arange(sequences.shape[1]), count)
            positions.append(position)
            is_piece.append((position >= len(opening)) & (position < len(opening) + length))
        rows = embed(np.concatenate([each.ravel() for each in tokens]))
        hidden = self._embeddings(rows, self.to_device(np.concatenate(positions)))
        shapes = [(len(each), each.shape[1]) for each in tokens]
        return hidden, shapes, self.to_device(np.flatnonzero(np.concatenate(is_piece)))

    def to_device(self, array: NDArray[Any]) -> Tensor:
        """Return an array as a tensor on the model's device."""
        return torch.from_numpy(array).to(self._runtime.device, non_blocking=True)
