"""How like each word of the translation is to each word of an expression, in context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.terms import TermEncoder, vector_matrix
from lexrel_dist.mwe.extraction.occurrences import LONGEST_ALIGNED, Occurrence
from lexrel_dist.mwe.translation.voters import is_untranslated

if TYPE_CHECKING:
    from lexrel_dist.models.encoder import Encoder

_TOO_LONG = f"a sentence of over {LONGEST_ALIGNED:,} words"
# The vectors of so many pairs are held at once. They are far larger than their cosines.
_PAIRS_AT_ONCE = 128
_MOST_WORDS_KEPT = 100_000
# How much of its preference for another target word is taken from a rival's cosine.
_RIVAL_DISCOUNT = 0.5


@dataclass(frozen=True, slots=True)
class Similarities:
    """The cosines between an occurrence's sentence and each word of its translation.

    ``own`` has a row for each word of the expression. ``rival`` has the strongest claim on each
    target word by a source word outside the expression. Both are empty for a pair that cannot be
    aligned. ``partners`` has each source word's closest target word, and ``closeness`` its cosine.
    """

    own: NDArray[np.float32]
    rival: NDArray[np.float32]
    partners: Sequence[int] = ()
    closeness: Sequence[float] = ()

    @classmethod
    def of(cls, cosines: NDArray[np.float32], words: Sequence[int]) -> "Similarities":
        """Take an expression's share of a pair's cosines, which have a row for each source word."""
        others = np.delete(cosines, words, axis=0)
        # A source word that has a better partner elsewhere has less of a claim.
        preference = others.max(axis=1, keepdims=True, initial=0) - others
        claims = others - _RIVAL_DISCOUNT * preference
        partners = cosines.argmax(axis=1).tolist() if cosines.size else []
        closeness = cosines.max(axis=1, initial=0).tolist()
        return cls(cosines[list(words)], claims.max(axis=0, initial=0), partners, closeness)


class WordsAlone:
    """Encodes each word once, without its sentence. That is less exact, and far quicker."""

    def __init__(self, encoder: "Encoder") -> None:
        self._encode = TermEncoder(encoder)
        self._known: dict[str, NDArray[np.float16]] = {}

    def encode_words(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """Return a unit vector for each word of each sentence, or zeros if it cannot be read."""
        # Another thread may be reading the full dictionary, so it is replaced and not cleared.
        known = self._known = self._known if len(self._known) < _MOST_WORDS_KEPT else {}
        keys = [[word.lower() for word in sentence] for sentence in sentences]
        if new := sorted({key for each in keys for key in each if key not in known}):
            vectors = vector_matrix(self._encode(new)).astype(np.float32)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
            known.update(zip(new, vectors.astype(np.float16), strict=True))
        return [np.array([known[key] for key in each], np.float32) for each in keys]


class Compare:
    """A worker's encoder, which gives the table of ``compare_pairs``."""

    def __init__(self, encoder: "Encoder") -> None:
        self._encoder = encoder

    @cached_property
    def _words_alone(self) -> WordsAlone:
        return WordsAlone(self._encoder)

    def __call__(self, pairs: pa.Table, in_context: bool = True) -> pa.Table:
        return compare_pairs(self._encoder if in_context else self._words_alone, pairs)


def compare_pairs(encoder: "Encoder | WordsAlone", pairs: pa.Table) -> pa.Table:
    """Return the cosines of all the words of each pair, row after row, or why it has none."""
    cosines: list[NDArray[np.float16]] = []
    reasons: list[str | None] = []
    for batch in pairs.to_batches(_PAIRS_AT_ONCE):
        rows = [(tuple(row["source"]), tuple(row["target"])) for row in batch.to_pylist()]
        usable = [row for row in rows if not _reason_to_skip(*row)]
        sentences = list(dict.fromkeys(sentence for row in usable for sentence in row))
        vectors = dict(zip(sentences, encoder.encode_words(sentences), strict=False))
        for source, target in rows:
            reason = _reason_to_skip(source, target)
            # BLAS would start threads of its own, which take the cores from the encoder's.
            matrix = (
                np.empty(0) if reason else np.einsum("id,jd->ij", vectors[source], vectors[target])
            )
            cosines.append(matrix.astype(np.float16).ravel())
            reasons.append(reason)
    return pa.table(
        {
            "cosines": pa.array(cosines, pa.list_(pa.float16())),
            "reason": pa.array(reasons, pa.string()),
        }
    )


def unpack_cosines(cell: pa.ListScalar, occurrence: Occurrence) -> Similarities:
    """Return an occurrence's similarities, from what ``compare_pairs`` gave for its pair."""
    cosines = cell.values.to_numpy().astype(np.float32).reshape(len(occurrence.source), -1)
    return Similarities.of(cosines, occurrence.words)


def load_worker(checkpoint: Checkpoint, layer: int, runtime: Runtime) -> Compare:
    """Load the encoder."""
    from lexrel_dist.models.encoder import Encoder  # It imports PyTorch.

    return Compare(Encoder(checkpoint.folder(), layer, runtime, checkpoint.revision))


def _reason_to_skip(source: Sequence[str], target: Sequence[str]) -> str | None:
    if max(len(source), len(target)) > LONGEST_ALIGNED:
        return _TOO_LONG
    if not target:
        return "an empty side"
    return "a sentence copied untranslated" if is_untranslated(source, target) else None
