"""How predicative a noun is: whether it names an event or a state, as *decision* does.

A linear model predicts, from a noun's spelling and any vector, the share of its senses that WordNet
files under each of ``KINDS``. It thus also covers the nouns that no wordnet has.
"""

from collections.abc import Sequence
from typing import Any

import murmurhash
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Each kind of noun, with the numbers of its files in WordNet.
KINDS = {
    "event": (4, 11, 22),  # Act, event and process.
    "state": (7, 12, 16, 26),  # Attribute, feeling, motive and state.
    "thought": (9, 10),  # Cognition and communication.
}

_HASHED_COLUMNS = 2**15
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
    pieces = [[noun, "*", *(f"-{noun[-size:]}" for size in _ENDINGS)] for noun in nouns]
    vectors = sparse.csr_array(look_up_vectors(nouns, vocabulary))
    return sparse.hstack([hash_features(pieces), vectors], format="csr")


def hash_features(rows: Sequence[Sequence[str]]) -> Any:
    """Do what scikit-learn's ``FeatureHasher`` does, which takes half a second to import."""
    hashes = np.array([murmurhash.hash(each) for row in rows for each in row], np.int64)
    places = np.repeat(np.arange(len(rows)), list(map(len, rows))), abs(hashes) % _HASHED_COLUMNS
    signs = np.where(hashes < 0, -1.0, 1.0)
    return sparse.csr_array((signs, places), (len(rows), _HASHED_COLUMNS))
