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
# A piece that is one word as it stands, in the lower-case letters of Latin-1.
_PLAIN_WORD = "^[a-zß-öø-ÿ]+(-[a-zß-öø-ÿ]+)*$"
_FOLD_SPACES = bytes.maketrans(b"\t\n\v\f\r", b"     ")
# For UTF-8: lowers the letters of ASCII, and makes a space of its signs that no token can hold.
_FOLD_ASCII = bytes(
    code if code > 127 else ord(chr(code).lower() if _TOKEN.fullmatch(f"a{chr(code)}a") else " ")
    for code in range(256)
)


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
    """Concatenate batches of documents."""
    firsts = np.cumsum([0, *(len(run.words) for run in runs[:-1])])
    distinct = pa.concat_arrays([run.words for run in runs]).dictionary_encode()
    new_ids = distinct.indices.to_numpy()
    ids = [new_ids[first:][run.ids] for run, first in zip(runs, firsts, strict=True)]
    lengths = np.concatenate([run.lengths for run in runs])
    return Documents(distinct.dictionary, np.concatenate(ids), lengths)


def tokens_of(text: str) -> list[str]:
    """Return the lower-cased runs of letters and digits, such as "mp3" and "guarda-chuva"."""
    lower = text.lower()
    return [lower] if lower.isalpha() else _TOKEN.findall(lower)


def words_in(text: str) -> list[str]:
    """Return the tokens of a text that have no digits."""
    return list(filter(_is_word, tokens_of(text)))


def split_into_words(texts: Sequence[str]) -> tuple[Documents, int]:
    """Return ``words_in`` of each text, and the number of tokens that were not words.

    Arrow cuts the texts into pieces at spaces and at ASCII's punctuation. Python sees only the
    distinct pieces that are not plainly one word.
    """
    folded = pa.array(map(_fold_ascii, texts), pa.large_binary()).view(pa.large_string())
    by_text = pc.ascii_split_whitespace(folded)
    pieces = by_text.flatten().dictionary_encode()
    words_of_piece, not_words_in_piece, words = _split_pieces(pieces.dictionary)
    piece_ids = pieces.indices.to_numpy()
    by_piece = words_of_piece.take(piece_ids)
    lengths = np.diff(by_piece.offsets.to_numpy()[by_text.offsets.to_numpy()])
    documents = Documents(words, by_piece.flatten().to_numpy(), lengths)
    return documents, int(not_words_in_piece[piece_ids].sum())


def text_hash(text: str) -> bytes:
    """Return a 128-bit hash that is equal for texts that differ only in spacing."""
    spaced = text.encode().translate(_FOLD_SPACES).strip()
    while b"  " in spaced:  # This is faster than splitting and joining.
        spaced = spaced.replace(b"  ", b" ")
    return hashlib.blake2b(spaced, digest_size=16).digest()


def _fold_ascii(text: str) -> bytes:
    # The lower case of a sigma depends on its neighbours, even across a full stop.
    return (text.lower() if "\u03a3" in text else text).encode().translate(_FOLD_ASCII)


def _split_pieces(pieces: pa.Array) -> tuple[pa.LargeListArray, NDArray[np.int32], pa.Array]:
    """Return each piece's words as indices, its number of other tokens, and the distinct words."""
    is_plain = pc.match_substring_regex(pieces, _PLAIN_WORD).to_numpy(zero_copy_only=False)
    tokens = list(map(tokens_of, pieces.filter(~is_plain).to_pylist()))
    words = [list(filter(_is_word, each)) for each in tokens]
    word_counts = np.ones(len(pieces), np.int64)
    word_counts[~is_plain] = list(map(len, words))
    not_words = np.zeros(len(pieces), np.int32)
    not_words[~is_plain] = list(map(len, tokens)) - word_counts[~is_plain]

    plain_words = pieces.filter(is_plain).cast(pa.string())
    other_words = pa.array(chain.from_iterable(words), pa.string())
    distinct = pa.concat_arrays([plain_words, other_words]).dictionary_encode()
    # Put the two kinds of words back in the order of their pieces.
    ids = np.empty(len(distinct), np.int32)
    from_plain = is_plain.repeat(word_counts)
    ids[from_plain], ids[~from_plain] = np.split(distinct.indices.to_numpy(), [len(plain_words)])
    by_piece = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(word_counts)), ids)
    return by_piece, not_words, distinct.dictionary


def _is_word(token: str) -> bool:
    return token.isalpha() or not _NUMERAL.search(token)
