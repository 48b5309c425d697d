"""Ranking candidates as true expressions, by their association and by how they are translated."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.mwe.extraction.measures import Floats
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.text.tagged.tags import FUNCTION_WORDS, VERBS

# A mean of few values is drawn towards the mean of all, as if by this many more.
_PRIOR_WEIGHT = 2
_LEAST_T = 0.5
_NOT_CONTENT = FUNCTION_WORDS | {"ADV"}


def with_bilingual_ranking(candidates: pa.Table, instances: Sequence[Occurrence]) -> pa.Table:
    """Best first, by ``bilingual``: the sum of three standard scores."""
    if not len(candidates):
        return candidates.append_column("bilingual", pa.array([], pa.float64()))
    expressions = candidates["expression"]
    of = pc.index_in([each.expression for each in instances], expressions).to_numpy()
    counts = np.bincount(of)
    single = np.bincount(of, list(map(_is_one_word, instances))) / counts
    recast = np.bincount(of, list(map(_is_recast, instances))) / counts
    # A light verb often vanishes in translation, whatever its noun, and a full verb does not.
    first_words = [text.partition(" ")[0] for text in expressions.to_pylist()]
    _, head, uses = np.unique(first_words, return_inverse=True, return_counts=True)
    lightness = _shrunk(np.bincount(head, single) / uses, uses, single.mean())[head]
    association = np.log(candidates["t"].to_numpy().clip(_LEAST_T))
    evidence = association, _shrunk(recast, counts, recast.mean()), lightness
    score = sum((values - values.mean()) / max(values.std(), 1e-9) for values in evidence)
    ranked = candidates.append_column("bilingual", pa.array(np.round(score, 6) + 0.0))
    return ranked.sort_by([("bilingual", "descending")])


def _shrunk(means: Floats, counts: NDArray[Any], overall: float) -> Floats:
    return (means * counts + _PRIOR_WEIGHT * overall) / (counts + _PRIOR_WEIGHT)


def _is_one_word(instance: Occurrence) -> bool:
    return sum(instance.target[at].upos not in _NOT_CONTENT for at in instance.translated_by) == 1


def _is_recast(instance: Occurrence) -> bool:
    """Whether the nouns became something else, as in *tomar decisão* → *decide*, or one word."""
    ours = {instance.source[at].upos for at in instance.words}
    theirs = {instance.target[at].upos for at in instance.translated_by}
    if ours.isdisjoint(VERBS) or "NOUN" not in ours:
        return _is_one_word(instance)
    return bool(theirs) and theirs.isdisjoint({"NOUN", "PROPN"})
