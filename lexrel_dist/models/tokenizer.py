"""Splitting text into a model's pieces, many terms at a time."""

import threading
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexrel_dist.models.cached_vocabulary import recall_vocabulary
from lexrel_dist.models.vocabulary import Vocabulary, load_vocabulary

Ints = NDArray[np.int64]

_MOST_REMEMBERED = 500_000
# Each ASCII mark, and the dashes and quotes that it stands in for where a vocabulary lacks them.
_TYPOGRAPHIC_MARKS = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\u2e3a\u2e3b\ufe58\ufe63\uff0d",
    "'": "`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032\u2035\u2039\u203a\uff07",
    '"': "\u00ab\u00bb\u02ba\u201c\u201d\u201e\u201f\u2033\u2036\u301d\u301e\u301f\uff02",
}


@dataclass(frozen=True)
class WordPieces:
    """The piece ids of several texts.

    Text i has ``lengths[i]`` ids, from ``ids[starts[i]]`` on. ``unknown[i]`` tells whether one of
    them is unknown to the model. Indexing selects texts.
    """

    ids: Ints
    starts: Ints
    lengths: Ints
    unknown: NDArray[np.bool_]

    def __getitem__(self, rows: Any) -> "WordPieces":
        return WordPieces(self.ids, self.starts[rows], self.lengths[rows], self.unknown[rows])

    def matrix(self) -> Ints:
        """Return the ids with one row per text. The texts must all have the same length."""
        return self.ids[self.starts[:, None] + np.arange(self.lengths[0])]

    def flat(self) -> Ints:
        """Return the ids of all the texts in order, as one array."""
        shifts = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return self.ids[np.arange(self.lengths.sum()) + np.repeat(shifts, self.lengths)]


class _Memory:
    """The pieces of the texts that have been split, since every probe reads the same terms."""

    def __init__(self) -> None:
        self.row_of: dict[str, int] = {}
        none = np.zeros(0, np.int64)
        self.pieces = WordPieces(none, none, none, np.zeros(0, bool))

    def find(self, texts: Sequence[str]) -> Ints:
        """Return each text's row of ``pieces``, or -1."""
        return np.fromiter(map(self.row_of.get, texts, repeat(-1)), np.int64, len(texts))

    def add(self, texts: Sequence[str], pieces: WordPieces) -> None:
        old = self.pieces
        self.row_of.update(zip(texts, count(len(self.row_of))))
        self.pieces = WordPieces(
            np.append(old.ids, pieces.ids),
            np.append(old.starts, len(old.ids) + pieces.starts),
            np.append(old.lengths, pieces.lengths),
            np.append(old.unknown, pieces.unknown),
        )


class Tokenizer:
    """Wraps a Hugging Face tokenizer, so that "[MASK]" in a text is never read as the mask.

    ``opening`` and ``closing`` are the special tokens that frame a sentence, and ``room`` is the
    number of pieces that fit between them.
    """

    def __init__(self, vocabulary: Vocabulary, config: Any) -> None:
        self.config = config
        self._vocabulary = vocabulary
        self._memories: dict[str, _Memory] = {}
        self._lock = threading.Lock()
        self.mask = vocabulary.mask
        framed = np.array(vocabulary.framed_mask)
        (slot,) = np.flatnonzero(framed == self.mask)
        self.opening: Ints = framed[:slot]
        self.closing: Ints = framed[slot + 1 :]
        positions = getattr(config, "max_position_embeddings", 512) - first_position(config)
        self.max_length = int(min(vocabulary.max_length, positions))
        self.room = self.max_length - len(self.opening) - len(self.closing)

    @classmethod
    def load(cls, folder: Path, revision: str | None = None) -> "Tokenizer":
        """Load the tokenizer of the model in a local folder or, given its revision, the cache."""
        return cls(*(recall_vocabulary(folder, revision) if revision else load_vocabulary(folder)))

    def split(self, texts: Sequence[str], after: str = "") -> WordPieces:
        """Return the pieces that each text gets when it is written directly after ``after``.

        The context matters to tokenizers that mark spaces: RoBERTa splits "tiger" at the
        start of a sentence and keeps " tiger" whole.
        """
        if after.endswith(" ") and after.strip():
            # Only the space matters, so all such places can share what is remembered.
            after = "a "
        with self._lock:
            if sum(len(memory.row_of) for memory in self._memories.values()) > _MOST_REMEMBERED:
                self._memories.clear()
            memory = self._memories.setdefault(after, _Memory())
            rows = memory.find(texts)
            if (rows < 0).any():
                new = list(dict.fromkeys(compress(texts, rows < 0)))
                memory.add(new, self._split_new(new, after))
                rows = memory.find(texts)
            return memory.pieces[rows]

    def _split_new(self, texts: list[str], after: str) -> WordPieces:
        (context,) = self._tokenise([after.rstrip()])
        flat, sizes = array("q"), array("q")
        for ids in self._tokenise([after + text for text in texts]):
            flat.extend(ids)
            sizes.append(len(ids))
        ends = np.cumsum(sizes)
        # RoBERTa would make a piece of the space before an empty text.
        has_text = np.fromiter(map(bool, texts), bool)
        lengths = np.maximum(np.asarray(sizes) - len(context), 0) * has_text
        starts = ends - lengths
        # A special token among a text's pieces stands for something that the model does not know.
        specials_before = np.append(0, np.cumsum(np.isin(flat, self._vocabulary.special)))
        unknown = specials_before[ends] > specials_before[starts]
        return WordPieces(np.asarray(flat), starts, lengths, unknown)

    def _tokenise(self, texts: list[str]) -> Iterator[list[int]]:
        """Yield the ids of each text, with ASCII for any dash or quote that the model lacks."""
        for text, ids in zip(texts, self._vocabulary.split(texts), strict=True):
            plain = text.translate(self._missing_marks) if self._vocabulary.unknown in ids else text
            yield from [ids] if plain == text else self._vocabulary.split([plain])

    @cached_property
    def _missing_marks(self) -> dict[int, str]:
        """The ASCII stand-in for each dash and quote that the model cannot read in a word."""
        stand_ins = {mark: plain for plain, marks in _TYPOGRAPHIC_MARKS.items() for mark in marks}
        encoded = self._vocabulary.split([f"{mark}a a{mark}a" for mark in stand_ins])
        return {
            ord(mark): stand_ins[mark]
            for mark, ids in zip(stand_ins, encoded, strict=True)
            if self._vocabulary.unknown in ids
        }


def first_position(config: Any) -> int:
    """Return the row of a sentence's first token in the model's table of positions."""
    # RoBERTa's family numbers positions from just after the padding id.
    if "roberta" in config.model_type or config.model_type in ("camembert", "mpnet"):
        return int(config.pad_token_id) + 1
    return 0
