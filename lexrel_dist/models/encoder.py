"""Vectors from the lower layers of an encoder of BERT's family."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.cores import map_batches
from lexrel_dist.models.devices import check_device, halve_batch, inference_on
from lexrel_dist.models.layers import FEWEST_ROWS, Layer, make_norm
from lexrel_dist.models.runtime import BERT_FAMILY, Runtime
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.tokenizer import Ints, Tokenizer, first_position

_PIECE_TABLE = "embeddings.word_embeddings.weight"


class Encoder:
    """Runs the first ``layer`` layers of the model in ``folder``, and never loads the others.

    Threads may share an encoder: they take turns.
    """

    def __init__(self, folder: Path, layer: int, runtime: Runtime) -> None:
        self.tokenizer = Tokenizer.load(folder)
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
        self._batch_tokens = runtime.batch_tokens
        self._turn = threading.Lock()
        self._files = TensorFiles(folder)

        def read(prefix: str, name: str) -> Tensor:
            return self._files.read(prefix + name, runtime.device)

        # Most of a multilingual model is this table, so on a CPU it stays in its file.
        self._piece_table = read("", _PIECE_TABLE) if runtime.device == "cuda" else None
        self._positions = read("embeddings.", "position_embeddings.weight")
        self._positions = self._positions[first_position(config) :]
        self._segment = read("embeddings.", "token_type_embeddings.weight")[0]
        self._norm = make_norm(partial(read, "embeddings."), "LayerNorm", config)
        self._layers = [
            Layer(partial(read, f"encoder.layer.{index}."), config, runtime.precision)
            for index in range(layer)
        ]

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

    def sum_pieces(self, ids: Ints, sequence_lengths: Ints, span_lengths: Ints) -> Tensor:
        """Run sequences of pieces, and return the sum of the vectors in each span of pieces.

        ``ids`` holds the sequences end to end. It is cut once by ``sequence_lengths``, for the
        model to read, and once by ``span_lengths``, for the sums.
        """
        if not len(ids):
            return torch.zeros(len(span_lengths), self.width)
        frame = np.concatenate([self.tokenizer.opening, self.tokenizer.closing])
        embed = self._make_embedder(np.concatenate([ids, frame]))
        with self._turn, inference_on(self._runtime):
            # The vectors stay on the device until the end, so a GPU never waits for the host.
            vectors = torch.empty(len(ids), self.width, device=self._runtime.device)

            def run(batch: list[Ints]) -> None:
                rows = self._to_device(np.concatenate([group.ravel() for group in batch]))
                vectors[rows] = self._run([ids[group] for group in batch], embed)

            while True:
                try:
                    map_batches(run, self._batches(sequence_lengths), self._runtime)
                    break
                except torch.OutOfMemoryError as error:
                    longest = int(sequence_lengths.max()) + len(frame)
                    self._batch_tokens = halve_batch(self._batch_tokens, longest, error)
            lengths = self._to_device(span_lengths)
            return torch.segment_reduce(vectors, "sum", lengths=lengths, initial=0).cpu()

    def _make_embedder(self, ids: Ints) -> Callable[[Ints], Tensor]:
        """Return a function that gives the rows of the embedding table for any of ``ids``."""
        table = self._piece_table
        if table is not None:
            return lambda wanted: table[self._to_device(wanted)]
        distinct = np.unique(ids)
        rows = self._files.read_rows(_PIECE_TABLE, torch.from_numpy(distinct))
        return lambda wanted: rows[np.searchsorted(distinct, wanted)]

    def _batches(self, lengths: Ints) -> Iterator[list[Ints]]:
        """Yield batches of groups. A group is a matrix of piece indices, with a row per sequence.

        The sequences of a group have one length, so nothing is padded. A batch holds as many groups
        as it takes to fill it.
        """
        starts = np.cumsum(lengths) - lengths
        frame_length = len(self.tokenizer.opening) + len(self.tokenizer.closing)
        batch: list[Ints] = []
        room = self._batch_tokens
        for length in np.unique(lengths[lengths > 0]):
            framed_length = length + frame_length
            waiting = starts[lengths == length, None] + np.arange(length)
            while len(waiting):
                count = max(1, room // framed_length)
                group = waiting[:count]
                waiting = waiting[count:]
                batch.append(group)
                room -= len(group) * framed_length
                if room < framed_length:
                    yield batch
                    batch = []
                    room = self._batch_tokens
        if batch:
            yield batch

    def _run(self, groups: list[Ints], embed: Callable[[Ints], Tensor]) -> Tensor:
        """Return the vector of each piece in the groups, without the tokens that frame them."""
        piece_count = sum(group.size for group in groups)
        # A small batch is repeated until it has enough rows. The copies are dropped at the end.
        groups = groups * math.ceil(FEWEST_ROWS / piece_count)
        opening, closing = self.tokenizer.opening, self.tokenizer.closing
        framed, positions, is_piece = [], [], []
        for group in groups:
            count, length = group.shape
            openings = np.tile(opening, (count, 1))
            closings = np.tile(closing, (count, 1))
            sequences = np.hstack([openings, group, closings])
            framed.append(sequences)
            position = np.tile(np.arange(sequences.shape[1]), count)
            positions.append(position)
            is_piece.append((position >= len(opening)) & (position < len(opening) + length))
        shapes = [(len(group), group.shape[1]) for group in framed]
        keep = self._to_device(np.flatnonzero(np.concatenate(is_piece)))

        hidden = embed(np.concatenate([group.ravel() for group in framed])) + self._segment
        hidden = self._norm(hidden + self._positions[self._to_device(np.concatenate(positions))])
        for layer in self._layers[:-1]:
            hidden = layer(hidden, shapes)
        hidden = self._layers[-1](hidden, shapes, keep) if self._layers else hidden[keep]
        return hidden[:piece_count]

    def _to_device(self, array: Ints) -> Tensor:
        return torch.from_numpy(array).to(self._runtime.device, non_blocking=True)
