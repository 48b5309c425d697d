"""Questions to a masked language model, arranged so that no work is done twice."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lexrel_dist.models.tokenizer import Ints


@dataclass(frozen=True)
class Questions:
    """Row i asks how well ``pieces[i]`` fit at ``positions`` of ``sentences[i]``.

    The answers are added to the total of ``owners[i]``.
    """

    sentences: Ints
    positions: Ints
    pieces: Ints
    owners: Ints


@dataclass(frozen=True)
class Batch:
    """Distinct sentences of one length, and what to read from them.

    ``slots`` are the positions to predict, as sorted indices into the flattened sentences.
    Answer i is the score of ``pieces[i]`` at ``slots[slot_of[i]]``; ``slot_of`` is sorted too.
    """

    sentences: Ints
    slots: Ints
    slot_of: Ints
    pieces: Ints
    owners: Ints

    def cut(self, start: int, stop: int) -> "Batch":
        """The part of the batch that concerns sentences ``start`` to ``stop``."""
        length = self.sentences.shape[1]
        first, last = np.searchsorted(self.slots, [start * length, stop * length])
        answers = slice(*np.searchsorted(self.slot_of, [first, last]))
        return Batch(
            self.sentences[start:stop],
            self.slots[first:last] - start * length,
            self.slot_of[answers] - first,
            self.pieces[answers],
            self.owners[answers],
        )


def batch_by_length(questions: Iterable[Questions]) -> list[Batch]:
    """One batch per sentence length, so nothing is padded, holding each sentence once."""
    by_length = defaultdict(list)
    for block in questions:
        by_length[block.sentences.shape[1]].append(block)
    return [_merge(by_length[length]) for length in sorted(by_length)]


def _merge(blocks: list[Questions]) -> Batch:
    asked = np.concatenate([block.sentences for block in blocks])
    length = asked.shape[1]
    # Comparing rows as raw bytes is several times faster than np.unique(axis=0).
    as_bytes = asked.view(f"V{asked.itemsize * length}").ravel()
    _, distinct, sentence_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    ends = np.cumsum([len(block.sentences) for block in blocks])
    flat_positions = np.concatenate(
        [
            (rows[:, None] * length + block.positions).ravel()
            for block, rows in zip(blocks, np.split(sentence_of, ends[:-1]), strict=True)
        ]
    )
    slots, slot_of = np.unique(flat_positions, return_inverse=True)
    pieces = np.concatenate([block.pieces.ravel() for block in blocks])
    owners = np.concatenate([block.owners.repeat(len(block.positions)) for block in blocks])
    order = np.argsort(slot_of, kind="stable")
    return Batch(asked[distinct], slots, slot_of[order], pieces[order], owners[order])
