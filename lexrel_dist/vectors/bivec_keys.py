"""The settings of bivec's training, apart from its slow imports."""

from dataclasses import dataclass

from lexrel_dist.keys import key


@dataclass(frozen=True, kw_only=True)
class BivecKeys:
    """The defaults are those of MultiVec."""

    dimensions: int = key(100, "The length of a vector", rare=True)
    window: int = key(5, "Words on each side", rare=True)
    min_count: int = key(5, "Rarer lemmas get no vector", rare=True)
    epochs: int = key(5, "Passes over the text", rare=True)
    negatives: int = key(5, "Negative samples for each word", rare=True)
    learning_rate: float = key(0.05, "The rate at the start", rare=True)
    subsampling: float = key(1e-3, "The frequency above which words are thinned out", rare=True)
