"""How predicative a noun is: whether it names an event or a state, as *decision* does.

A linear model predicts, from a noun's spelling and any vector, the share of its senses that WordNet
files under each of ``KINDS``. It thus also covers the nouns that no wordnet has.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

# Each kind of noun, with the numbers of its files in WordNet.
KINDS = {
    "event": (4, 11, 22),  # Act, event and process.
    "state": (7, 12, 16, 26),  # Attribute, feeling, motive and state.
    "thought": (9, 10),  # Cognition and communication.
}

_SPELLING = FeatureHasher(2**15, input_type="string")
_ENDINGS = range(2, 6)


def look_up_vectors(nouns: Sequence[str], vocabulary: Any) -> NDArray[np.float64]:
    """Return spaCy's vectors at unit length. They are zeros, or empty, where it has none."""
    vectors = np.zeros((len(nouns), vocabulary.vectors_length))
    for row, noun in enumerate(nouns):
        if vocabulary.has_vector(noun):
            vectors[row] = vocabulary.get_vector(noun)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def encode_nouns(nouns: Sequence[str], vocabulary: Any) -> Any:
    """Return a sparse row for each noun: the word itself, its endings and its vector."""
    pieces = ([noun, "*", *(f"-{noun[-size:]}" for size in _ENDINGS)] for noun in nouns)
    vectors = sparse.csr_array(look_up_vectors(nouns, vocabulary))
    return sparse.hstack([_SPELLING.transform(pieces), vectors], format="csr")
