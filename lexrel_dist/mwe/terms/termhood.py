"""Termhood: a weighted sum of the signs that a candidate is a term of the corpus's domain."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# benchmarks/terms.py measures these. docs/expression-benchmarks.md says how they were chosen.
WEIGHTS = {
    "contexts": 0.5,
    "keyness": 0.5,
    "nested": -2,
    "single": -0.5,
    "extra_words": -0.5,
    "tiny": -2,
    "verb": -1.5,
    "adjective": -1,
    "name": -1,
}


def score_termhood(signs: Mapping[str, Floats]) -> Floats:
    """Add up the signs that ``measure_signs`` returns."""
    return np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)


def measure_signs(
    expressions: Sequence[str], usage: pa.Table, keyness: Mapping[str, float]
) -> dict[str, Floats]:
    """Return each sign for each expression.

    ``usage`` is from ``describe_usage``, and its ``term`` column is an index into ``expressions``.
    """
    terms = usage["term"].to_numpy()
    counts = np.bincount(terms)
    words = [expression.lower().split(" ") for expression in expressions]
    lengths = np.array([len(each) for each in words])

    def share(column: str) -> Floats:
        return np.bincount(terms, usage[column].to_numpy()) / counts

    # Contexts are counted, and not occurrences, so that a repeated heading counts once.
    contexts = usage.group_by(["term", "context"]).aggregate([])
    nested = np.maximum(*(_count_commonest(usage, side, len(counts)) for side in ("before", "after")))
    return {
        "contexts": np.log(np.bincount(contexts["term"].to_numpy())),
        "keyness": np.array([_average_keyness(each, keyness) for each in words]),
        "nested": nested / counts,
        "single": np.array([" " not in each and "-" not in each for each in expressions], float),
        "extra_words": np.maximum(lengths - 2, 0).astype(float),
        "tiny": np.array([len(each[0]) <= 2 for each in words], float),
        "verb": share("is_verb"),
        "adjective": share("is_adjective"),
        "name": (share("is_capitalised") == 1).astype(float),
    }


def _average_keyness(words: Sequence[str], keyness: Mapping[str, float]) -> float:
    """Average over the words, less the short ones inside a phrase, such as "of" and "de"."""
    inner = [word for word in words[1:-1] if len(word) > 2]
    content = [words[0], *inner, words[-1]]
    return sum(keyness.get(word, 0) for word in content) / len(content)


def _count_commonest(usage: pa.Table, side: str, term_count: int) -> Floats:
    """Count how often each term has its commonest neighbour, if that is more than once.

    "amplificador de estado" always has "sólido" after it, and so is a fragment.
    """
    extended = usage.select(["term", side]).drop_null()
    pairs = extended.group_by(["term", side]).aggregate([([], "count_all")])
    repeated = pairs.filter(pc.field("count_all") > 1)
    commonest = np.zeros(term_count)
    np.maximum.at(commonest, repeated["term"].to_numpy(), repeated["count_all"].to_numpy())
    return commonest
