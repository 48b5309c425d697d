"""How like each word of the translation is to each word of an expression, in context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.mwe.extraction.occurrences import Occurrence

MOST_WORDS_ALIGNED = 1000
_TOO_LONG = f"a sentence of over {MOST_WORDS_ALIGNED:,} words"


@dataclass(frozen=True, slots=True)
class Similarities:
    """The cosines between an occurrence's sentence and each word of its translation.

    ``own`` has a row for each word of the expression. ``rival`` has each target word's highest
    cosine with any source word outside the expression.
    """

    own: NDArray[np.float32]
    rival: NDArray[np.float32]


def questions(instances: Sequence[Occurrence]) -> pa.Table:
    """Return the worker's input: both sentences and the expression's positions in a row."""
    sides = {
        side: [[token.form for token in getattr(each, side)] for each in instances]
        for side in ("source", "target")
    }
    return pa.table(sides | {"words": [each.words for each in instances]})


def answers(table: pa.Table, instances: Sequence[Occurrence]) -> list[Similarities | None]:
    """Unpack the worker's output. An occurrence that the worker skipped gets ``None``."""
    similarities: list[Similarities | None] = []
    for cell, instance in zip(table["cosines"], instances, strict=True):
        if cell.is_valid:
            rows = cell.values.to_numpy().reshape(len(instance.words) + 1, -1)
            similarities.append(Similarities(own=rows[:-1], rival=rows[-1]))
        else:
            similarities.append(None)
    return similarities


def load_worker(
    checkpoint: Checkpoint, layer: int, runtime: Runtime
) -> Callable[[pa.Table], pa.Table]:
    """Load the encoder, and return a function from ``questions`` to what ``answers`` reads."""
    from lexrel_dist.models.encoder import Encoder  # It imports PyTorch.

    encoder = Encoder(checkpoint.folder(), layer, runtime)

    def answer(asked: pa.Table) -> pa.Table:
        rows = [
            (tuple(row["source"]), tuple(row["target"]), row["words"]) for row in asked.to_pylist()
        ]
        reasons = [_reason_to_skip(source, target) for source, target, _ in rows]
        usable = [row for row, reason in zip(rows, reasons, strict=True) if not reason]
        sentences = list(dict.fromkeys(sentence for row in usable for sentence in row[:2]))
        vectors = dict(zip(sentences, encoder.encode_words(sentences), strict=True))
        packed = [
            None if reason else _pack_cosines(vectors[source] @ vectors[target].T, words)
            for (source, target, words), reason in zip(rows, reasons, strict=True)
        ]
        cosines = pa.array(packed, pa.list_(pa.float32()))
        return pa.table({"cosines": cosines, "reason": pa.array(reasons, pa.string())})

    return answer


def _reason_to_skip(source: Sequence[str], target: Sequence[str]) -> str | None:
    if max(len(source), len(target)) > MOST_WORDS_ALIGNED:
        return _TOO_LONG
    return None if target else "an empty side"


def _pack_cosines(cosines: NDArray[np.float32], words: list[int]) -> NDArray[np.float32]:
    """Return the rows of the expression's words and then the rival row, as one flat array."""
    rival = np.delete(cosines, words, axis=0).max(axis=0, initial=0)
    return np.vstack([cosines[words], rival]).ravel()
