"""Termhood: a weighted sum of the signs that a candidate is a term of the corpus's domain."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexrel_dist.mwe.terms.spelling import is_compound

Floats = NDArray[np.float64]

# ``measure_signs`` defines the signs. benchmarks/terms.py measures the ranking that these give.
WEIGHTS = {
    "phrase_contexts": 1,
    "word_contexts": 0.5,
    "phrase_keyness": 0.4,
    "word_keyness": 0.6,
    "single": -1,
    "nested": -2.5,
    "extra_words": -0.5,
    "tiny": -2,
    "verb": -0.5,
    "adjective": -0.5,
    "name": -1,
    "name_contexts": -0.3,
}


def score_termhood(signs: Mapping[str, Floats]) -> Floats:
    """Add up the signs that ``measure_signs`` returns."""
    return np.sum([weight * signs[name] for name, weight in WEIGHTS.items()], axis=0)


def measure_signs(usage: pa.Table, keyness: Mapping[str, float]) -> dict[str, Floats]:
    """Return each sign for each term, from its row of ``USAGE``."""
    expressions = usage["term"].to_pylist()
    words = [expression.lower().split(" ") for expression in expressions]
    lengths = np.array([len(each) for each in words])

    def share(column: str) -> Floats:
        return usage[column].to_numpy() / usage["count"].to_numpy()

    # Contexts are counted, and not occurrences, so that a repeated heading counts once.
    log_contexts = np.log(usage["contexts"].to_numpy())
    mean_keyness = np.array([_average_keyness(each, keyness) for each in words])
    is_single = np.array([not is_compound(each) for each in expressions])
    is_name = share("is_capitalised") > 0.9
    return {
        "phrase_contexts": log_contexts * ~is_single,
        "word_contexts": log_contexts * is_single,
        "phrase_keyness": mean_keyness * ~is_single,
        "word_keyness": mean_keyness * is_single,
        "single": is_single.astype(float),
        # Squared, since a true term is often part of a longer one, but seldom always.
        "nested": share("extended") ** 2,
        "extra_words": np.maximum(lengths - 2, 0).astype(float),
        "tiny": np.array([len(each[0]) <= 2 for each in words], float),
        "verb": share("is_verb"),
        "adjective": share("is_adjective"),
        "name": is_name.astype(float),
        # A place or a university that is named everywhere is no more a term for that.
        "name_contexts": log_contexts * (is_name & ~is_single),
    }


def _average_keyness(words: Sequence[str], keyness: Mapping[str, float]) -> float:
    """Average over the words, less the short ones inside a phrase, such as "of" and "de"."""
    inner = [word for word in words[1:-1] if len(word) > 2]
    content = [words[0], *inner, words[-1]]
    return sum(keyness.get(word, 0) for word in content) / len(content)
