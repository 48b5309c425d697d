"""Splitting text into a model's pieces, many terms at a time."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.checkpoint import HOW_TO_PASS_A_MODEL

Ints = NDArray[np.int64]

_MOST_TEXTS_REMEMBERED = 300_000
# Each ASCII mark, and the dashes and quotes that it stands in for where a vocabulary lacks them.
_TYPOGRAPHIC_MARKS = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\u2e3a\u2e3b\ufe58\ufe63\uff0d",
    "'": "`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032\u2035\u2039\u203a\uff07",
    '"': "\u00ab\u00bb\u02ba\u201c\u201d\u201e\u201f\u2033\u2036\u301d\u301e\u301f\uff02",
}
_CAPITALISED = re.compile("[A-Z][a-z]")
# Cased vocabularies have a tenth of such pieces or more. Uncased ones have a few strays at most.
_MOST_CAPITALISED_IF_UNCASED = 0.02


@dataclass(frozen=True)
class Pieces:
    """The piece ids of several texts.

    Text i has ``lengths[i]`` ids, from ``ids[starts[i]]`` on. ``unknown[i]`` tells whether one of
    them is unknown to the model. Indexing selects texts.
    """

    ids: Ints
    starts: Ints
    lengths: Ints
    unknown: NDArray[np.bool_]

    def __getitem__(self, rows: Any) -> "Pieces":
        return Pieces(self.ids, self.starts[rows], self.lengths[rows], self.unknown[rows])

    def matrix(self) -> Ints:
        """Return the ids with one row per text. The texts must all have the same length."""
        return self.ids[self.starts[:, None] + np.arange(self.lengths[0])]

    def flat(self) -> Ints:
        """Return the ids of all the texts in order, as one array."""
        shifts = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return self.ids[np.arange(self.lengths.sum()) + np.repeat(shifts, self.lengths)]


class Tokenizer:
    """Wraps a Hugging Face tokenizer, so that "[MASK]" in a text is never read as the mask.

    ``opening`` and ``closing`` are the special tokens that frame a sentence, and ``room`` is the
    number of pieces that fit between them.
    """

    def __init__(self, backend: Any, config: Any) -> None:
        if backend.mask_token_id is None:
            raise LexrelError(f"The model's tokenizer has no mask token. {HOW_TO_PASS_A_MODEL}")
        self.config = config
        self._backend = backend
        self._remembered: dict[str, list[int]] = {}
        self._lock = threading.Lock()
        self.mask: int = backend.mask_token_id
        framed = np.array(backend(backend.mask_token, split_special_tokens=False)["input_ids"])
        (slot,) = np.flatnonzero(framed == self.mask)
        self.opening: Ints = framed[:slot]
        self.closing: Ints = framed[slot + 1 :]
        positions = getattr(config, "max_position_embeddings", 512) - first_position(config)
        self.max_length: int = min(backend.model_max_length, positions)
        self.room = self.max_length - len(self.opening) - len(self.closing)
        self._special = backend.all_special_ids

    @classmethod
    def load(cls, folder: Path) -> "Tokenizer":
        import transformers  # Slow to import, and jobs with no model never need it.

        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            backend = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (ImportError, OSError, ValueError) as error:
            raise LexrelError(
                f"Cannot load the tokenizer in {folder}: {error} {HOW_TO_PASS_A_MODEL}"
            ) from error
        # transformers makes an empty tokenizer when the vocabulary file is missing.
        if len(backend) <= len(backend.all_special_ids):
            raise LexrelError(
                f"{folder} has no vocabulary. Add the model's tokenizer.json or vocab.txt."
            )
        if _lowers_a_cased_vocabulary(backend):
            raise LexrelError(
                f"{folder} has a vocabulary with capitals, but its tokenizer puts all text in "
                "lower case, and may strip accents too. Pass a folder with the model's own "
                'tokenizer files, or whose tokenizer_config.json has {"do_lower_case": false}.'
            )
        return cls(backend, config)

    def piece_texts(self) -> list[str]:
        """Return the text of every piece in the vocabulary, decoded on its own."""
        with self._lock:
            singles = [[piece] for piece in range(len(self._backend))]
            return [text.strip() for text in self._backend.batch_decode(singles)]

    def split(self, texts: Sequence[str], after: str = "") -> Pieces:
        """Return the pieces that each text gets when it is written directly after ``after``.

        The context matters to tokenizers that mark spaces: RoBERTa splits "tiger" at the
        start of a sentence and keeps " tiger" whole.
        """
        if after.endswith(" ") and after.strip():
            # Only the space matters, so all such places can share what is remembered.
            after = "a "
        context, *encoded = self._encode([after.rstrip(), *(after + text for text in texts)])
        ids = np.fromiter(chain.from_iterable(encoded), np.int64)
        sizes = np.fromiter(map(len, encoded), np.int64)
        ends = np.cumsum(sizes)
        # RoBERTa would make a piece of the space before an empty text.
        has_text = np.fromiter(map(bool, texts), bool)
        lengths = np.maximum(sizes - len(context), 0) * has_text
        starts = ends - lengths
        # A special token among a text's pieces stands for something that the model does not know.
        specials_before = np.append(0, np.cumsum(np.isin(ids, self._special)))
        unknown = specials_before[ends] > specials_before[starts]
        return Pieces(ids, starts, lengths, unknown)

    def _encode(self, texts: list[str]) -> list[list[int]]:
        """Return the ids of each text, from a cache, since every probe reads the same terms."""
        with self._lock:
            if len(self._remembered) > _MOST_TEXTS_REMEMBERED:
                self._remembered.clear()
            new = [text for text in dict.fromkeys(texts) if text not in self._remembered]
            if new:
                self._remembered.update(zip(new, self._tokenise(new), strict=True))
            return [self._remembered[text] for text in texts]

    def _tokenise(self, texts: list[str]) -> list[list[int]]:
        """Return the ids of each text, with ASCII for any dash or quote that the model lacks."""
        encoded = self._run_backend(texts)
        unknown_id = self._backend.unk_token_id
        rows = [row for row, ids in enumerate(encoded) if unknown_id in ids]
        if rows:
            plain = [texts[row].translate(self._missing_marks) for row in rows]
            for row, ids in zip(rows, self._run_backend(plain), strict=True):
                encoded[row] = ids
        return encoded

    @cached_property
    def _missing_marks(self) -> dict[int, str]:
        """The ASCII stand-in for each dash and quote that the model cannot read in a word."""
        stand_ins = {mark: plain for plain, marks in _TYPOGRAPHIC_MARKS.items() for mark in marks}
        encoded = self._run_backend([f"{mark}a a{mark}a" for mark in stand_ins])
        return {
            ord(mark): stand_ins[mark]
            for mark, ids in zip(stand_ins, encoded, strict=True)
            if self._backend.unk_token_id in ids
        }

    def _run_backend(self, texts: list[str]) -> list[list[int]]:
        encoded = self._backend(
            texts,
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )
        return encoded["input_ids"]


def _lowers_a_cased_vocabulary(backend: Any) -> bool:
    """Tell whether a tokenizer can never give its own vocabulary's capitalised pieces.

    BERT's tokenizer does this by default, when a cased model comes with a bare ``vocab.txt``.
    """
    if backend.tokenize("A E O") != backend.tokenize("a e o"):
        return False
    pieces = backend.get_vocab().keys() - backend.get_added_vocab().keys()
    capitalised = sum(bool(_CAPITALISED.search(piece)) for piece in pieces)
    return capitalised > _MOST_CAPITALISED_IF_UNCASED * len(pieces)


def first_position(config: Any) -> int:
    """Return the row of a sentence's first token in the model's table of positions."""
    # RoBERTa's family numbers positions from just after the padding id.
    if "roberta" in config.model_type or config.model_type in ("camembert", "mpnet"):
        return int(config.pad_token_id) + 1
    return 0
