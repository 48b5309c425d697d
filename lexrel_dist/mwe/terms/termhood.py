"""Termhood: a weighted sum of the features that make a candidate a term of the corpus's domain."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.mwe.forms.noun_phrases import CAPITALS_MAJORITY
from lexrel_dist.store.group_by import sum_by
from lexrel_dist.text.frequencies import find_general_frequency
from lexrel_dist.text.morphology import is_compound

Floats = NDArray[np.float64]
# How often the corpus has each lemma, and the share of general language that its forms have.
LEMMAS = pa.schema({"lemma": pa.string(), "count": pa.int64(), "general": pa.float64()})

# A word that is e⁶, or 400, times as frequent as in general language is as special as any.
_HIGHEST_KEYNESS = 6
# Half of that goes to a word that general language lacks: it is as often a slip or a foreign word.
_UNLISTED_KEYNESS = 3
# The names of files and variables, and chords of keys.
_CODE = re.compile(r"_|(^|\w\w)\.\w|\w\+\w")
# The features that are a share of the occurrences, which ``usage.py`` explains.
_SHARES = ("cut", "bounded", "complemented", "linked", "verb", "adjective", "general_modifier")
# ``measure_features`` defines the features. benchmarks/terms.py fits and measures the weights.
WEIGHTS = {
    "phrase_contexts": 1,
    "word_contexts": 0.5,
    "phrase_keyness": 0.3,
    "word_keyness": 0.5,
    "single": -0.5,
    "nested": -0.5,
    "cut": -1,
    "bounded": 0.5,
    "complemented": -1,
    "linked": -1,
    "extra_words": -0.5,
    "debris": -2,
    "verb": -0.5,
    "name": -1.5,
    "adjective": -0.5,
    "general_modifier": -0.5,
}


def score_termhood(usage: pa.Table) -> Floats:
    """Return each term's termhood, from its row of ``USAGE`` with its ``keyness``."""
    features = measure_features(usage)
    return np.sum([weight * features[name] for name, weight in WEIGHTS.items()], axis=0)


def add_up_lemmas(words: pa.Table, language: str) -> pa.Table:
    """Return ``LEMMAS``, from the ``count`` of each form that is ``written`` for each ``key``."""
    general = [find_general_frequency(form, language) for form in words["written"].to_pylist()]
    return sum_by(pa.table([words["key"], words["count"], general], LEMMAS), ["lemma"])


def measure_keyness(terms: Sequence[str], lemmas: pa.Table) -> list[float]:
    """Return how much more frequent each term's words are in the corpus than in general language.

    That is the mean of their log-ratios. ``lemmas`` has the whole corpus's ``LEMMAS``.
    """
    words_of_terms = [term.lower().split(" ") for term in terms]
    wanted = pa.array({word for words in words_of_terms for word in words}, pa.string())
    size = pc.sum(lemmas["count"]).as_py()
    keyness: dict[str, float] = {}
    columns = lemmas.filter(pc.is_in(lemmas["lemma"], wanted)).to_pydict().values()
    for lemma, count, general in zip(*columns, strict=True):
        log_ratio = math.log(count / size / general) if general else _UNLISTED_KEYNESS
        keyness[lemma] = min(max(log_ratio, 0), _HIGHEST_KEYNESS)
    return [_average_keyness(words, keyness) for words in words_of_terms]


def measure_features(usage: pa.Table) -> dict[str, Floats]:
    """Return the features of ``WEIGHTS``, for rows of ``USAGE`` with their ``keyness``."""
    expressions = usage["term"].to_pylist()
    words = [expression.lower().split(" ") for expression in expressions]
    lengths = np.array([len(each) for each in words], int)

    def share(column: str) -> Floats:
        return usage[column].to_numpy() / usage["count"].to_numpy()

    is_single = np.array([not is_compound(each) for each in expressions], bool)
    keyness = weigh_keyness(usage)
    # Contexts are counted, and not occurrences, so that a repeated heading counts once.
    log_contexts = np.log(usage["contexts"].to_numpy())
    is_debris = [len(each[0]) <= 2 or any(map(_CODE.search, each)) for each in words]
    return {
        "phrase_contexts": log_contexts * ~is_single,
        "word_contexts": log_contexts * is_single,
        "phrase_keyness": keyness * ~is_single,
        "word_keyness": keyness * is_single,
        "single": is_single.astype(float),
        # Squared, since a true term is often part of a longer one, but seldom always.
        "nested": share("extended") ** 2,
        **{name: share(name) for name in _SHARES},
        "extra_words": np.maximum(lengths - 2, 0).astype(float),
        "debris": np.array(is_debris, float),
        "name": _find_names(usage).astype(float),
    }


def weigh_keyness(usage: pa.Table) -> Floats:
    """Return each term's keyness. A person, a place or a key has none, however rare its name is."""
    is_acronym = np.asarray(pc.utf8_is_upper(usage["term"]))
    return np.where(is_acronym | ~_find_names(usage), usage["keyness"].to_numpy(), 0)


def _find_names(usage: pa.Table) -> NDArray[np.bool_]:
    """Tell which terms have capitals often enough to be printed with them."""
    capitalised = usage["capitalised"].to_numpy()
    return np.greater(capitalised, CAPITALS_MAJORITY * (usage["count"].to_numpy() - capitalised))


def _average_keyness(words: Sequence[str], keyness: Mapping[str, float]) -> float:
    """Average over the words, less the short ones inside a phrase, such as "of" and "de"."""
    inner = [word for word in words[1:-1] if len(word) > 2]
    content = [words[0], *inner, words[-1]]
    return sum(keyness.get(word, 0) for word in content) / len(content)
