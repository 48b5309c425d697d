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


def add_bilingual_ranking(candidates: pa.Table, instances: Sequence[Occurrence]) -> pa.Table:
    """Add the column ``bilingual`` to the candidates, and sort by it, best first.

    It sums three standard scores: the logarithm of the t-score, how often the translation recasts
    the expression, and how often expressions with its first word become a single word.
    """
    if not len(candidates):
        return candidates.append_column("bilingual", pa.array([], pa.float64()))
    expressions = candidates["expression"]
    rows = pc.index_in([each.expression for each in instances], expressions).to_numpy()
    counts = np.bincount(rows)
    one_word_share = np.bincount(rows, list(map(_is_one_word, instances))) / counts
    recast_share = np.bincount(rows, list(map(_is_recast, instances))) / counts
    # A light verb often vanishes in translation, whatever its noun, and a full verb does not.
    first_words = [text.partition(" ")[0] for text in expressions.to_pylist()]
    _, head, uses = np.unique(first_words, return_inverse=True, return_counts=True)
    share_by_head = np.bincount(head, one_word_share) / uses
    lightness = _shrink_means(share_by_head, uses, one_word_share.mean())[head]
    association = np.log(candidates["t"].to_numpy().clip(_LEAST_T))
    recasting = _shrink_means(recast_share, counts, recast_share.mean())
    evidence = association, recasting, lightness
    score = sum((values - values.mean()) / max(values.std(), 1e-9) for values in evidence)
    rounded = np.round(score, 6) + 0.0  # Adding zero turns -0.0 into 0.0.
    ranked = candidates.append_column("bilingual", pa.array(rounded))
    return ranked.sort_by([("bilingual", "descending")])


def _shrink_means(means: Floats, counts: NDArray[Any], overall: float) -> Floats:
    return (means * counts + _PRIOR_WEIGHT * overall) / (counts + _PRIOR_WEIGHT)


def _is_one_word(instance: Occurrence) -> bool:
    """Tell whether the translation has exactly one content word."""
    return sum(instance.target[at].upos not in _NOT_CONTENT for at in instance.translated_by) == 1


def _is_recast(instance: Occurrence) -> bool:
    """Tell whether the translation has another structure than the expression.

    For a verb with a noun, that means a translation with no noun, as in *tomar decisão* → *decide*.
    For any other expression, it means a translation of one word.
    """
    source_tags = {instance.source[at].upos for at in instance.words}
    target_tags = {instance.target[at].upos for at in instance.translated_by}
    if source_tags.isdisjoint(VERBS) or "NOUN" not in source_tags:
        return _is_one_word(instance)
    return bool(target_tags) and target_tags.isdisjoint({"NOUN", "PROPN"})
