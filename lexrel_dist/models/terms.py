"""Encoding each term as one vector, without any context."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.columns import as_column, as_matrix, is_plain_term, rewrite_unless
from lexrel_dist.files.text import normalise_term
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import WordPieces

if TYPE_CHECKING:
    from lexrel_dist.models.encoder import Encoder

# Each is a reason why a term has no vector, with a place for the term's role.
EMPTY = "empty {}"
UNKNOWN = "{} has a piece unknown to the model"
TOO_LONG = "{} is too long for the model"
FAULTS = (EMPTY, TOO_LONG, UNKNOWN)

# The checksum of all the weights, by the name and the partial checksum that a head may hold.
_WHOLE_CHECKSUMS = {
    ("sentence-transformers/LaBSE", "3a4fb81ca79aa4903300d432ef8d9ba9"): (
        "5867d0403e79b01d867d03efbe2e53ff"
    )
}


def term_key(term: str) -> str:
    """Return the form under which a term is encoded and stored, which ignores its capitals."""
    # NFKC would turn an acute accent that is typed for an apostrophe into a space and an accent.
    term = term.replace("\u00b4", "'")
    return normalise_term(unicodedata.normalize("NFKC", term)).lower()


def term_keys(terms: pa.Array) -> pa.Array:
    """Return the ``term_key`` of each term."""
    is_plain = is_plain_term(terms)
    return rewrite_unless(pc.if_else(is_plain, pc.utf8_lower(terms), terms), is_plain, term_key)


def vector_matrix(encoded: pa.Table) -> NDArray[np.float16]:
    """Return the ``vector`` column of a ``TermEncoder``'s table as a matrix."""
    return as_matrix(encoded["vector"], np.float16)


@dataclass(frozen=True)
class EncoderId:
    """Identifies the model and the layer whose vectors a head was trained on.

    ``checksum`` identifies the weights themselves, so any copy of the model is accepted. It covers
    them all, unless the head is of release 0.3.0, which recorded a partial one.
    """

    name: str
    revision: str | None
    layer: int
    checksum: str
    covers_all: bool = False

    @classmethod
    def of(cls, name: str, layer: int) -> "EncoderId":
        """Identify a model on the Hub, at its present revision, or one in a folder."""
        checkpoint = Checkpoint.find(name)
        revision = checkpoint.revision if checkpoint.on_hub else None
        checksum = _compute_checksum(checkpoint, layer, covers_all=True)
        return cls(checkpoint.name, revision, layer, checksum, covers_all=True)

    @classmethod
    def of_last_layer(cls, name: str) -> "EncoderId":
        """Identify a whole model, which no head was trained on, by its revision alone."""
        checkpoint = Checkpoint.find(name)
        layer = checkpoint.read_config().get("num_hidden_layers", 0)
        return cls(checkpoint.name, checkpoint.revision, layer, checksum="")

    def upgrade(self) -> "EncoderId":
        """Return the identity with a checksum of all the weights, if the encoder is LaBSE."""
        checksum = _WHOLE_CHECKSUMS.get((self.name, self.checksum))
        return replace(self, checksum=checksum, covers_all=True) if checksum else self

    def at(self, name: str | None) -> "EncoderId":
        """Return the same encoder, to be loaded from ``name`` if the user gave one."""
        return self if name in (None, self.name) else replace(self, name=name, revision=None)

    def find(self) -> Checkpoint:
        """Fetch the model if need be, and refuse one that has other weights."""
        checkpoint = Checkpoint.find(self.name, self.revision)
        if checkpoint.revision == self.revision:  # The Hub never changes a commit's files.
            return checkpoint
        if _compute_checksum(checkpoint, self.layer, self.covers_all) != self.checksum:
            raise LexrelError(
                f"The weights were made for another encoder than {self.name}. Leave out the model= "
                "or encoder= that names it, or train a head for it with jobs.train_scorer "
                "weights=none."
            )
        return checkpoint


class TermEncoder:
    """Turns terms into a table of ``term``, ``vector`` and ``reason``.

    A vector is the mean of the vectors of the term's pieces, as fp16 bytes. A term that cannot be
    encoded gets a vector of zeros and a reason.
    """

    def __init__(self, encoder: "Encoder") -> None:
        from lexrel_dist.models.frames import ConstantFrames  # It imports PyTorch.

        self._encoder = encoder
        self.frames = ConstantFrames(encoder)

    @classmethod
    def load(cls, checkpoint: Checkpoint, layer: int, runtime: Runtime) -> "TermEncoder":
        """Load a model's layers up to ``layer``."""
        from lexrel_dist.models.encoder import Encoder  # It imports PyTorch.

        return cls(Encoder(checkpoint.folder(), layer, runtime, checkpoint.revision))

    def encode(self, rows: pa.Table) -> pa.Table:
        """Encode the column ``term``."""
        return self(rows["term"].to_pylist())

    def __call__(self, terms: Sequence[str]) -> pa.Table:
        words_of_terms = [term.split() for term in terms]
        word_counts = np.array([len(words) for words in words_of_terms])
        term_of_word = np.repeat(np.arange(len(terms)), word_counts)
        pieces = self._split_best_spellings([word for words in words_of_terms for word in words])
        lengths = np.bincount(term_of_word, pieces.lengths, len(terms)).astype(np.int64)

        reasons = np.full(len(terms), None, object)
        reasons[term_of_word[pieces.unknown]] = UNKNOWN
        reasons[lengths > self._encoder.tokenizer.room] = TOO_LONG
        reasons[lengths == 0] = EMPTY
        is_usable = ~reasons.astype(bool)
        lengths[~is_usable] = 0

        usable_ids = pieces[is_usable[term_of_word]].flat()
        sums = self._encoder.sum_pieces(usable_ids, lengths, lengths, self.frames.by_length)
        divisors = sums.new_tensor(lengths).clamp(min=1)[:, None]
        vectors = as_column((sums / divisors).half().numpy())
        return pa.table(
            {"term": terms, "vector": vectors, "reason": pa.array(reasons, pa.string())}
        )

    def _split_best_spellings(self, words: list[str]) -> WordPieces:
        """Split each word as it is, with a capital or in capitals: whichever has fewest pieces.

        A cased model knows "Einstein" and "DNA" better than "einstein" and "dna". This way a
        name gets its own vector, and yet the capitals that a user types change no score.
        """
        spellings = [each for word in words for each in (word, word.capitalize(), word.upper())]
        pieces = self._encoder.tokenizer.split(spellings, after="a ")
        costs = np.where(pieces.unknown, np.inf, pieces.lengths).reshape(-1, 3)
        return pieces[3 * np.arange(len(words)) + costs.argmin(axis=1)]


def _compute_checksum(checkpoint: Checkpoint, layer: int, covers_all: bool) -> str:
    from lexrel_dist.models.tensors import TensorFiles  # It imports PyTorch.

    files = TensorFiles(checkpoint.folder())
    return files.checksum(layer) if covers_all else files.partial_checksum(layer)
