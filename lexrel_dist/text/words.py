"""From running text to words: in lower case, and alphabetic in any script."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_TOKEN = regex.compile(f"{_RUN}(?:-{_RUN})*")
_NUMERAL = regex.compile(r"\p{N}")


@dataclass(frozen=True)
class Documents:
    """Documents end to end, as indices into ``words``, with the length of each."""

    words: pa.Array
    ids: NDArray[np.int32]
    lengths: NDArray[np.int64]

    def cut_to(self, lengths: NDArray[np.int64]) -> "Documents":
        """Return the documents with only the first ``lengths[i]`` words of document i."""
        runs = np.stack([lengths, self.lengths - lengths], axis=1).ravel()
        is_kept = np.tile([True, False], len(lengths)).repeat(runs)
        return Documents(self.words, self.ids[is_kept], lengths)


def joined(runs: Sequence[Documents]) -> Documents:
    """Concatenate batches of documents. A word may then have several indices."""
    firsts = np.cumsum([0, *(len(run.words) for run in runs[:-1])], dtype=np.int32)
    return Documents(
        pa.concat_arrays([run.words for run in runs]),
        np.concatenate([run.ids + first for run, first in zip(runs, firsts, strict=True)]),
        np.concatenate([run.lengths for run in runs]),
    )


def tokens_of(text: str) -> list[str]:
    """Return the lower-cased runs of letters and digits, such as "mp3" and "guarda-chuva"."""
    lower = text.lower()
    return [lower] if lower.isalpha() else _TOKEN.findall(lower)


def words_in(text: str) -> list[str]:
    """Return the tokens of a text that have no digits."""
    return list(filter(_is_word, tokens_of(text)))


def split_into_words(texts: Sequence[str]) -> tuple[Documents, int]:
    """Return ``words_in`` of each text, and the number of tokens that were not words.

    Arrow splits at spaces, so Python sees only the distinct pieces: about one in ten.
    """
    by_text = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    pieces = by_text.flatten().dictionary_encode()
    piece_ids = pieces.indices.to_numpy()
    tokens = list(map(tokens_of, pieces.dictionary.to_pylist()))
    distinct = pa.array(chain.from_iterable(tokens), pa.string()).dictionary_encode()
    starts = np.cumsum([0, *map(len, tokens)])
    by_piece = pa.LargeListArray.from_arrays(starts, distinct.indices).take(piece_ids)
    ids = by_piece.flatten().to_numpy()
    distinct_is_word = np.array(list(map(_is_word, distinct.dictionary.to_pylist())), bool)
    is_word = distinct_is_word[ids]
    text_bounds = by_piece.offsets.to_numpy()[by_text.offsets.to_numpy()]
    words_before = np.append(0, np.cumsum(is_word))
    lengths = np.diff(words_before[text_bounds])
    return Documents(distinct.dictionary, ids[is_word], lengths), int((~is_word).sum())


def text_hash(text: str) -> bytes:
    """Return a 128-bit hash that is equal for texts that differ only in spacing."""
    return hashlib.blake2b(b" ".join(text.encode().split()), digest_size=16).digest()


def _is_word(token: str) -> bool:
    return token.isalpha() or not _NUMERAL.search(token)
