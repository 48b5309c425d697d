"""Tagged sentences: one at a time as tokens, or many at a time as an Arrow table."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.tagged.tags import universal


class Token(NamedTuple):
    """A word with its lemma and its part of speech.

    ``text`` is what the token adds to the printed sentence, with any space after it. The first word
    of a contraction prints all of it.

    ``place`` counts from 1. In tagged input it is the token's own number, and in raw text it is the
    number of its run of characters between spaces.

    ``fine_pos`` is the tag in the tagger's own set, for raw text that we have tagged.

    ``features`` is the morphology as CoNLL-U writes it, such as "Gender=Fem|Number=Plur", or "".
    """

    form: str
    lemma: str
    pos: str
    text: str
    place: int
    fine_pos: str = ""
    features: str = ""

    @property
    def upos(self) -> str:
        """The part of speech in the tag set of Universal Dependencies."""
        return universal(self.pos)


Sentence = Sequence[Token]

_SCHEMA = pa.schema(
    {name: pa.list_(pa.int32() if name == "place" else pa.string()) for name in Token._fields}
)


@dataclass(frozen=True, eq=False)
class Sentences:
    """A row for each sentence, and a list column for each field of ``Token``."""

    table: pa.Table

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Sentences":
        """Build the table from sentences of tokens."""
        no_tokens = [()] * len(_SCHEMA)
        fields = [list(zip(*tokens, strict=True)) or no_tokens for tokens in sentences]
        columns = [[each[i] for each in fields] for i in range(len(_SCHEMA))]
        return cls(pa.table(columns, _SCHEMA))

    def __len__(self) -> int:
        return len(self.table)

    def take(self, rows: Iterable[int]) -> list[Sentence]:
        """Return the sentences at these rows as lists of tokens."""
        columns = self.table.take(pa.array(rows, pa.int64())).to_pydict().values()
        # Equal tokens share one object, since a lexicon's sentences are all held at once.
        shared = cache(Token)
        return [list(map(shared, *fields)) for fields in zip(*columns, strict=True)]

    def print_all(self) -> list[str]:
        """Return each sentence as it was written."""
        return pc.binary_join(self.table["text"], "").to_pylist()

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where each sentence starts among all the tokens, and where the last one ends."""
        return np.append(0, np.cumsum(pc.list_value_length(self.table["form"]), dtype=np.int64))

    def column(self, name: str) -> pa.Array:
        """Return one field of ``Token``, or ``upos``, for all the tokens end to end."""
        if name != "upos":
            return self.table[name].combine_chunks().flatten()
        tags = self.column("pos").dictionary_encode()
        return pa.array(map(universal, tags.dictionary.to_pylist()), pa.string()).take(tags.indices)

    @cached_property
    def word_keys(self) -> NDArray[np.uint64]:
        """For each token, a number that stands for its lemma and part of speech in any corpus."""
        words = pc.binary_join_element_wise(self.column("lemma"), self.column("upos"), "\t")
        distinct = words.dictionary_encode()
        texts = distinct.dictionary.to_pylist()
        keys = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
        return np.frombuffer(keys, np.uint64)[distinct.indices.to_numpy()]
