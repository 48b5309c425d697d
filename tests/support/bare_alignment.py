"""The alignment of occurrences that are in memory, by the jobs' rules but with no store."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from lexrel_dist.models.encoder import Encoder
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.similarities import Similarities, compare_pairs, unpack_cosines
from lexrel_dist.mwe.translation.voters import (
    WordPair,
    choose_to_align,
    list_forms,
    summarise_occurrences,
)


def measure_similarities(
    occurrences: Sequence[Occurrence], encoder: Encoder
) -> list[Similarities | None]:
    """Return each occurrence's similarities, or ``None`` if its expression has enough others."""
    pairs = choose_sentence_pairs(occurrences)
    similarities: list[Similarities | None] = [None] * len(occurrences)
    compared = compare_pairs(encoder, _tabulate_pairs(list(pairs)))
    for cell, rows in zip(compared["cosines"], pairs.values(), strict=True):
        for row in rows:
            similarities[row] = unpack_cosines(cell, occurrences[row])
    return similarities


def choose_sentence_pairs(occurrences: Sequence[Occurrence]) -> dict[WordPair, list[int]]:
    """Return the distinct pairs to encode, with the rows of the occurrences to align in each."""
    chosen: dict[WordPair, list[int]] = defaultdict(list)
    for row in np.flatnonzero(choose_to_align(summarise_occurrences(occurrences))).tolist():
        chosen[list_forms(occurrences[row])].append(row)
    return dict(chosen)


def _tabulate_pairs(pairs: Sequence[WordPair]) -> pa.Table:
    """Return the input of ``compare_pairs``: the words of both sentences in a row."""
    words = pa.list_(pa.string())
    sources = pa.array([source for source, _ in pairs], words)
    targets = pa.array([target for _, target in pairs], words)
    return pa.table({"source": sources, "target": targets})
