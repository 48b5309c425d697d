"""The vectors of spaCy's standard ``tok2vec`` component, computed with less work.

The component embeds each token by itself, and then mixes neighbours in a few layers. Here each
distinct token is embedded once, and the layers run in NumPy on blocks that stay in cache. The
vectors differ from spaCy's only by rounding.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TOKENS_IN_CACHE = 384
_VARIANCE_FLOOR = 1e-8  # As in Thinc's layer normalisation.
# Every feature that a standard embedding reads follows from these three.
_IDENTITY = ["ORTH", "NORM", "SPACY"]
_FEATURES = {*_IDENTITY, "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}


def is_standard_tok2vec(config: Any) -> bool:
    """Tell from a component's ``model`` section whether ``TokenVectors`` can stand in for it."""
    return (
        config["@architectures"] == "spacy.Tok2Vec.v2"
        and config["embed"]["@architectures"] == "spacy.MultiHashEmbed.v2"
        and _FEATURES.issuperset(config["embed"]["attrs"])
        and config["encode"]["@architectures"] == "spacy.MaxoutWindowEncoder.v2"
        and config["encode"]["window_size"] == 1
    )


def find_distinct_rows(rows: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return where each distinct row first stands, and which of them each row is."""
    # Comparing rows as raw bytes is several times faster than np.unique(axis=0).
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, firsts, inverse = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts, inverse


class TokenVectors:
    """Computes a vector for each token, from the weights of a loaded ``tok2vec`` model."""

    def __init__(self, model: Any) -> None:
        self._embed = model.get_ref("embed")
        nodes = list(model.get_ref("encode").walk(order="dfs_pre"))
        maxouts = [node for node in nodes if node.name == "maxout"]
        norms = [node for node in nodes if node.name == "layernorm"]
        self._layers = [_WindowLayer(*pair) for pair in zip(maxouts, norms, strict=True)]

    def __call__(self, documents: Sequence[Any]) -> Floats:
        """Return a row for each token of the documents, which must not all be empty."""
        embedded = self._embed_tokens(documents)
        # Each layer looks one token further, so this much padding keeps the documents apart.
        reach = len(self._layers)
        lengths = [len(document) for document in documents]
        padding_before = reach * np.repeat(np.arange(1, len(documents) + 1), lengths)
        places = np.arange(len(embedded)) + padding_before
        padded = np.zeros((places[-1] + 1 + reach, embedded.shape[1]), np.float32)
        padded[places] = embedded

        mixed = np.empty_like(padded)
        for start in range(reach, len(padded) - reach, _TOKENS_IN_CACHE):
            block = padded[start - reach : start + _TOKENS_IN_CACHE + reach].T.copy()
            for layer in self._layers:
                block = layer(block)
            mixed[start : start + block.shape[1]] = block.T
        return mixed[places]

    def _embed_tokens(self, documents: Sequence[Any]) -> Floats:
        from spacy.tokens import Doc

        identities = np.concatenate([document.to_array(_IDENTITY) for document in documents])
        firsts, inverse = find_distinct_rows(identities)
        orths, norms, spaces = identities[firsts].T
        distinct = Doc(documents[0].vocab, orths.tolist(), spaces.astype(bool).tolist())
        distinct.from_array(["NORM"], norms.copy())
        (embedded,) = self._embed.predict([distinct])
        return embedded[inverse]


class _WindowLayer:
    """A maxout over each token and its two neighbours, normalised and added to the token."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        # The bias is the weight of one more input, which is always 1.
        weights = np.dstack([maxout.get_param("W"), maxout.get_param("b")])
        self._weights = np.concatenate(weights.swapaxes(0, 1))
        self._gain = norm.get_param("G")[:, None]
        self._shift = norm.get_param("b")[:, None]

    def __call__(self, tokens: Floats) -> Floats:
        """Take a column for each token, and return one for each but the first and the last."""
        middle = tokens[:, 1:-1]
        width, count = middle.shape
        windows = np.vstack([tokens[:, :-2], middle, tokens[:, 2:], np.ones_like(middle[:1])])
        mixed = (self._weights @ windows).reshape(-1, width, count).max(axis=0)
        mixed -= mixed.mean(axis=0)
        variance = np.einsum("ij,ij->j", mixed, mixed) / width
        mixed *= 1 / np.sqrt(variance + _VARIANCE_FLOOR)
        mixed *= self._gain
        mixed += self._shift
        mixed += middle
        return mixed
