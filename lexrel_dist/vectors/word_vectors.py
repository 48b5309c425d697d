"""Word vectors, and word2vec's text format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import normalise_term, read_lines
from lexrel_dist.text.words import words_in

FILE = "vectors.txt"
Matrix = NDArray[np.float32]

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Words and their vectors: row i of ``matrix`` belongs to ``words[i]``."""

    words: Sequence[str]
    matrix: Matrix

    @classmethod
    def from_table(cls, table: pa.Table) -> "WordVectors":
        values = table["vector"].combine_chunks().flatten().to_numpy()
        return cls(table["word"].to_pylist(), values.reshape(len(table), -1))

    def to_table(self) -> pa.Table:
        vectors = pa.FixedSizeListArray.from_arrays(self.matrix.ravel(), self.matrix.shape[1])
        return pa.table({"word": self.words, "vector": vectors})

    def text(self) -> Iterator[bytes]:
        """Yield word2vec's text format, with each value in the fewest digits that are exact."""
        yield "{} {}\n".format(*self.matrix.shape).encode()
        for batch in self.to_table().to_batches(_ROWS_AT_ONCE):
            values = pc.binary_join(batch["vector"].cast(pa.list_(pa.string())), " ")
            lines = pc.binary_join_element_wise(batch["word"], values, " ")
            yield "\n".join([*lines.to_pylist(), ""]).encode()

    def of_terms(self, terms: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Return a vector for each term, and whether one was found for it.

        A term with no vector of its own gets the mean of its known words' vectors.
        """
        vectors = np.zeros((len(terms), self.matrix.shape[1]))
        known = np.zeros(len(terms), bool)
        for index, term in enumerate(terms):
            for parts in ([term], [term.lower()], words_in(term)):
                if rows := [self._rows[part] for part in parts if part in self._rows]:
                    vectors[index] = self.matrix[rows].mean(axis=0)
                    known[index] = True
                    break
        return vectors, known

    def rows_of(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Return the row of each word, as it is written or else in lower case, or -1."""
        spellings = map(normalise_term, words)
        rows = (self._rows.get(word, self._rows.get(word.lower(), -1)) for word in spellings)
        return np.fromiter(rows, np.int64)

    @cached_property
    def _rows(self) -> Mapping[str, int]:
        """The row of each spelling. Exact case beats lower case, and the first entry a repeat."""
        entries = [(normalise_term(word), row) for row, word in enumerate(self.words)][::-1]
        return {word.lower(): row for word, row in entries} | dict(entries)


def read_vectors(source: Location) -> WordVectors:
    """Read word2vec's text format, with or without its first line of sizes."""
    words: list[str] = []
    rows: list[Matrix] = []
    promised = size = None
    remedy = "Pass vectors in word2vec's text format, such as those of jobs.train_dive."
    if ".bin" in source.name.lower():
        raise LexrelError(f"{source} is a binary file. {remedy}")
    for number, line in enumerate(read_lines(source), 1):
        fields = list(filter(None, line.rstrip().replace("\t", " ").split(" ")))
        if not fields:
            continue
        if size is None and len(fields) == 2 and all(map(str.isdecimal, fields)):
            promised, size = map(int, fields)
            continue
        size = size or len(fields) - 1
        try:
            row = np.array(fields[1:], np.float32)
            if not size or len(row) != size or not np.isfinite(row).all():
                raise ValueError(line)
        except ValueError as error:
            raise LexrelError(
                f"{source}, line {number}: expected a word and {size or 'some'} numbers. {remedy}"
            ) from error
        words.append(fields[0])
        rows.append(row)
    if not words or promised not in (None, len(words)):
        stated = f", and its first line says {promised:,}" if promised else ""
        raise LexrelError(f"{source} has {len(words):,} vectors{stated}. Copy it again. {remedy}")
    return WordVectors(words, np.stack(rows))
