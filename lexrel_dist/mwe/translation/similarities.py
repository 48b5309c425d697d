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
    """Cosines with each target word: of each of the expression's, and of the best other word."""

    own: NDArray[np.float32]
    rival: NDArray[np.float32]


def questions(instances: Sequence[Occurrence]) -> pa.Table:
    sides = {
        side: [[token.form for token in getattr(each, side)] for each in instances]
        for side in ("source", "target")
    }
    return pa.table(sides | {"words": [each.words for each in instances]})


def answers(table: pa.Table, instances: Sequence[Occurrence]) -> list[Similarities | None]:
    matrices = (
        row.values.to_numpy().reshape(len(each.words) + 1, -1) if row.is_valid else None
        for row, each in zip(table["cosines"], instances, strict=True)
    )
    return [None if rows is None else Similarities(rows[:-1], rows[-1]) for rows in matrices]


def load_worker(
    checkpoint: Checkpoint, layer: int, runtime: Runtime
) -> Callable[[pa.Table], pa.Table]:
    """What an actor holds: a function from ``questions`` to the table that ``answers`` reads."""
    from lexrel_dist.models.encoder import Encoder  # It imports PyTorch.

    encoder = Encoder(checkpoint.folder(), layer, runtime)

    def answer(asked: pa.Table) -> pa.Table:
        rows = [(tuple(r["source"]), tuple(r["target"]), r["words"]) for r in asked.to_pylist()]
        reasons = [_reason(source, target) for source, target, _ in rows]
        usable = [row for row, reason in zip(rows, reasons, strict=True) if not reason]
        sentences = list(dict.fromkeys(sentence for row in usable for sentence in row[:2]))
        vectors = dict(zip(sentences, encoder.encode_words(sentences), strict=True))
        found = (_flat(vectors[source] @ vectors[target].T, at) for source, target, at in usable)
        cosines = pa.array([None if r else next(found) for r in reasons], pa.list_(pa.float32()))
        return pa.table({"cosines": cosines, "reason": pa.array(reasons, pa.string())})

    return answer


def _reason(source: Sequence[str], target: Sequence[str]) -> str | None:
    if max(len(source), len(target)) > MOST_WORDS_ALIGNED:
        return _TOO_LONG
    return None if target else "an empty side"


def _flat(cosines: NDArray[np.float32], words: list[int]) -> NDArray[np.float32]:
    rival = np.delete(cosines, words, axis=0).max(axis=0, initial=0)
    return np.vstack([cosines[words], rival]).ravel()
