"""Bilingual CBOW vectors (Luong, Pham and Manning 2015), with MultiVec's defaults.

Each sentence pair makes four updates: each side's words are predicted from their own context,
and from the other side's context at the same relative place. The first two touch different
matrices, and so do the last two. So two threads share the work with no race, and repeat exactly.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from tqdm import tqdm

from lexrel_dist.errors import LexrelError
from lexrel_dist.vectors.bivec_keys import BivecKeys
from lexrel_dist.vectors.word_vectors import WordVectors

_SENTENCES_PER_TURN = 500
_NOISE_TABLE = 2**20
_NOISE_POWER = 0.75


@dataclass(frozen=True)
class Bivec(BivecKeys):
    """Word2vec with four updates: each side predicts its own words and those of the other."""

    def train(
        self, source: pa.ChunkedArray, target: pa.ChunkedArray, seed: int, threads: int = 2
    ) -> tuple[WordVectors, WordVectors]:
        """Train the source and the target vectors. Each side has a list of words per sentence.

        With more than two threads, updates may race, and the result may vary between runs.
        """
        random = np.random.default_rng(seed)
        sides = _Side(source, self, random), _Side(target, self, random)
        turns = np.arange(0, len(source), _SENTENCES_PER_TURN)
        lanes = max(1, threads // 2)
        total = self.epochs * len(turns)
        with ThreadPoolExecutor(threads) as pool, tqdm(desc="Training", total=total) as progress:
            for epoch in range(self.epochs):
                texts = [side.subsampled(random) for side in sides]
                # A corpus is often several in a row, and the last would otherwise weigh most.
                order = random.permutation(len(source))
                for turn, start in enumerate(turns):
                    rate = self.learning_rate * (1 - (epoch * len(turns) + turn) / total)
                    shares = np.array_split(order[start : start + _SENTENCES_PER_TURN], lanes)
                    # First each side (0 or 1) predicts itself, and then each predicts the other.
                    for directions in (((0, 0), (1, 1)), ((0, 1), (1, 0))):
                        updates = [
                            self._prepare_update(sides, texts, direction, share, rate, random)
                            for direction in directions
                            for share in shares
                        ]
                        list(pool.map(call, updates))
                    progress.update()
        source_vectors, target_vectors = (WordVectors(side.words, side.inputs) for side in sides)
        return source_vectors, target_vectors

    def _prepare_update(
        self,
        sides: Sequence["_Side"],
        texts: Sequence[tuple[NDArray[Any], NDArray[Any]]],
        direction: tuple[int, int],
        sentences: NDArray[np.int64],
        rate: float,
        random: np.random.Generator,
    ) -> Callable[[], None]:
        """Return a task in which the contexts of one side predict the words of a side."""
        context_side, word_side = direction
        contexts, context_starts = texts[context_side]
        words, word_starts = texts[word_side]
        seed = int(random.integers(2**62))
        return partial(
            _predict,
            contexts,
            context_starts,
            sides[context_side].inputs,
            words,
            word_starts,
            sides[word_side].outputs,
            sides[word_side].noise,
            sentences,
            self.window,
            self.negatives,
            rate,
            seed,
        )


class _Side:
    """One language's vocabulary, encoded text, table of negative samples and two matrices."""

    def __init__(self, text: pa.ChunkedArray, recipe: Bivec, random: np.random.Generator) -> None:
        tokens = pc.list_flatten(text)
        counted = pa.Table.from_struct_array(tokens.value_counts())
        counted = counted.filter(pc.field("counts") >= recipe.min_count)
        if not len(counted):
            raise LexrelError(
                f"No lemma occurs {recipe.min_count} times, so no vectors can be trained. Pass "
                "more text, or source_vectors= and target_vectors=, or lower bivec.min_count."
            )
        counted = counted.sort_by([("counts", "descending"), ("values", "ascending")])
        self.words = counted["values"].to_pylist()
        counts = counted["counts"].to_numpy()
        self._ids = pc.index_in(tokens, counted["values"]).fill_null(-1).to_numpy()
        self._starts = np.append(0, np.cumsum(pc.list_value_length(text), dtype=np.int64))
        ratio = recipe.subsampling * counts.sum() / counts
        keep_chance = np.sqrt(ratio) + ratio if recipe.subsampling else counts
        # A word that is too rare has the index -1, and so the chance 0 that is added at the end.
        self._chance = np.append(keep_chance, 0)
        weights = np.cumsum(counts**_NOISE_POWER)
        even = (np.arange(_NOISE_TABLE) + 0.5) * weights[-1] / _NOISE_TABLE
        self.noise = np.searchsorted(weights, even).astype(np.int32)
        shape = len(counts), recipe.dimensions
        self.inputs = (random.random(shape, np.float32) - 0.5) / recipe.dimensions
        self.outputs = np.zeros(shape, np.float32)

    def subsampled(self, random: np.random.Generator) -> tuple[NDArray[Any], NDArray[Any]]:
        """Draw the words that an epoch keeps. Return them, and where each sentence starts."""
        is_kept = random.random(len(self._ids), np.float32) < self._chance[self._ids]
        return self._ids[is_kept], np.append(0, np.cumsum(is_kept))[self._starts]


@numba.njit(nogil=True, fastmath=True, cache=True)
def _predict(
    contexts: Any,
    context_starts: Any,
    inputs: Any,
    words: Any,
    word_starts: Any,
    outputs: Any,
    noise: Any,
    sentences: Any,
    window: int,
    negatives: int,
    rate: float,
    seed: int,
) -> None:
    """Take a step of negative sampling for each word, from the context at its aligned place."""
    width = inputs.shape[1]
    state = np.uint64(seed)
    mean = np.empty(width, np.float32)
    error = np.empty(width, np.float32)
    for sentence in sentences:
        around = contexts[context_starts[sentence] : context_starts[sentence + 1]]
        predicted = words[word_starts[sentence] : word_starts[sentence + 1]]
        for place in range(len(predicted) if len(around) > 1 else 0):
            centre = place * len(around) // len(predicted)
            state, draw = _next_random(state)
            reach = 1 + draw % window
            start, stop = max(centre - reach, 0), min(centre + reach + 1, len(around))
            mean[:], error[:] = 0, 0
            for at in range(start, stop):
                if at != centre:
                    _add(mean, np.float32(1 / (stop - start - 1)), inputs[around[at]])
            for sample in range(negatives + 1):
                state, draw = _next_random(state)
                word = noise[draw % _NOISE_TABLE] if sample else predicted[place]
                if sample and word == predicted[place]:
                    continue
                output = outputs[word]
                logit = np.float32(0)
                for column in range(width):
                    logit += mean[column] * output[column]
                chance = 1 / (1 + np.exp(-min(max(logit, np.float32(-20)), np.float32(20))))
                step = np.float32(rate * ((sample == 0) - chance))
                _add(error, step, output)
                _add(output, step, mean)
            for at in range(start, stop):
                if at != centre:
                    _add(inputs[around[at]], np.float32(1), error)


@numba.njit(inline="always", fastmath=True)
def _add(total: Any, weight: Any, vector: Any) -> None:
    for column in range(len(total)):
        total[column] += weight * vector[column]


@numba.njit(inline="always")
def _next_random(state: Any) -> tuple[Any, Any]:
    """Advance Knuth's linear congruential generator. Return its state and its high bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, np.int64(state >> np.uint64(33))
