"""The words and phrases that discovery chooses among, as pieces."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import wordfreq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.discovery.inflections import words_of
from lexrel_dist.hypernymy.probing.templates import STAND_IN
from lexrel_dist.models.tokenizer import Ints, Tokenizer

MOST_ENTRIES = 2_000_000
_ENTRIES_AT_ONCE = 50_000
_RAREST_OWN_WORD = 2.5  # On the Zipf scale: about once in three million words.


@dataclass(frozen=True)
class Candidates:
    """The vocabulary entries that may be proposed as hypernyms.

    ``entries`` are ordered by their number of pieces, and ``pieces`` has a matrix of ids for each
    such number, in the same order. ``dropped`` counts the entries that were left out, by reason.
    """

    entries: pa.Array
    pieces: list[Ints]
    dropped: dict[str, int]

    @classmethod
    def among(
        cls, entries: Iterable[str], stopwords: Collection[str], tokenizer: Tokenizer, longest: int
    ) -> "Candidates":
        """Keep the entries that are not stop words and have at most ``longest`` known pieces."""
        # Sorted, so that ties do not depend on the order of the user's file.
        distinct = sorted(set(entries))
        if len(distinct) > MOST_ENTRIES:
            raise LexrelError(
                f"A vocabulary may hold {MOST_ENTRIES:,} entries. Pass a shorter one."
            )
        usable = [
            entry for entry in distinct if not _is_stop_word(normalise_term(entry), stopwords)
        ]
        dropped = Counter({"stop word": len(distinct) - len(usable)})
        groups = defaultdict(list)
        for start in range(0, len(usable), _ENTRIES_AT_ONCE):
            block = usable[start : start + _ENTRIES_AT_ONCE]
            normalised = [normalise_term(entry) for entry in block]
            pieces = tokenizer.split(normalised, after=f"{STAND_IN} ")
            known = ~pieces.unknown & (pieces.lengths > 0)
            dropped["a piece unknown to the model"] += int((~known).sum())
            dropped["longer than max_pieces"] += int((known & (pieces.lengths > longest)).sum())
            for length in np.unique(pieces.lengths[known & (pieces.lengths <= longest)]):
                rows = np.flatnonzero(known & (pieces.lengths == length))
                same_length = [block[row] for row in rows]
                groups[length].append((same_length, pieces[rows].matrix()))
        drop_counts = {reason: count for reason, count in dropped.items() if count}
        if not groups:
            reasons = "; ".join(f"{reason}: {count}" for reason, count in drop_counts.items())
            raise LexrelError(f"No vocabulary entry can be used ({reasons}). Pass another list.")
        kept: list[str] = []
        matrices = []
        for length in sorted(groups):
            for same_length, _ in groups[length]:
                kept += same_length
            matrices.append(np.concatenate([matrix for _, matrix in groups[length]]))
        return cls(pa.array(kept), matrices, drop_counts)


def _is_stop_word(entry: str, stopwords: Collection[str]) -> bool:
    return entry.lower() in stopwords or all(word in stopwords for word in words_of(entry))


def list_model_words(tokenizer: Tokenizer, language: str) -> list[str]:
    """Return the model's one-piece words, without fragments and other languages' words."""
    words = sorted({word for word in tokenizer.piece_texts() if len(word) > 1 and word.isalpha()})
    lengths = tokenizer.split(words, after=f"{STAND_IN} ").lengths
    words = [word for word, length in zip(words, lengths, strict=True) if length == 1]
    if language not in wordfreq.available_languages():
        return words
    return [word for word in words if wordfreq.zipf_frequency(word, language) >= _RAREST_OWN_WORD]
