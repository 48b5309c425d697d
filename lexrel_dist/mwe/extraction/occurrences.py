"""An occurrence of an expression, with its sentence and that sentence's translation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lexrel_dist.mwe.extraction.collector import pause_collector
from lexrel_dist.text.tagged.sentences import SCHEMA, Sentence, Sentences
from lexrel_dist.text.tagged.tags import VERBS

WORDS = pa.list_(pa.int32())
SENTENCE = pa.struct(SCHEMA)
# The fields of ``Occurrence`` as columns, in which form it is stored and shuffled.
PACKED = pa.schema(
    {
        "sentence": pa.int64(),
        "expression": pa.string(),
        "words": WORDS,
        "source": SENTENCE,
        "target": SENTENCE,
        "translated_by": WORDS,
        "strength": pa.float64(),
        "is_skipped": pa.bool_(),
    }
)


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One occurrence of an expression, in the sentence with that ``number``.

    ``words`` are positions in ``source``, and ``translated_by`` are positions in ``target``. Both
    are in the order of a dictionary entry. ``strength`` is how sure the method is of the
    translation, from 0 to 1. An occurrence ``is_skipped`` if no translation was sought for it,
    because its expression has enough others.
    """

    number: int
    expression: str
    words: Sequence[int]
    source: Sentence
    target: Sentence = ()
    translated_by: Sequence[int] = ()
    strength: float = 1
    is_skipped: bool = False

    @classmethod
    def all_of(
        cls,
        occurrences: pa.Table,
        sources: Mapping[int, Sentence],
        targets: Mapping[int, Sentence] | None = None,
    ) -> list["Occurrence"]:
        """Build an occurrence from each row of a table, given the sentences by their numbers."""
        columns = occurrences.select(["sentence", "expression", "words"]).to_pydict().values()
        return [
            cls(number, expression, words, sources[number], targets[number] if targets else ())
            for number, expression, words in zip(*columns, strict=True)
        ]

    @property
    def is_verbal(self) -> bool:
        """Whether it opens with a verb or has one across a gap, as *operating system* does not."""
        first = self.source[self.words[0]]
        if first.upos in VERBS:
            return self.expression.lower().split()[:1] == first.lemma.lower().split()[:1]
        has_gap = max(self.words) - min(self.words) >= len(self.words)
        return has_gap and any(self.source[at].upos in VERBS for at in self.words)

    @property
    def translation(self) -> str:
        """The translation's lemmas, or "". A participle keeps its form, as in *be injured*."""
        tokens = [self.target[at] for at in self.translated_by]
        words = [token.lemma for token in tokens]
        if [token.upos for token in tokens[:2]] == ["AUX", "VERB"]:
            words[1] = tokens[1].form.lower()
        return " ".join(words)


def pack_occurrences(occurrences: Sequence[Occurrence]) -> pa.Table:
    """Return the occurrences as a table of ``PACKED``."""
    columns = [[getattr(each, name) for each in occurrences] for name in Occurrence.__slots__]
    for side in map(PACKED.get_field_index, ("source", "target")):
        columns[side] = pack_sentences(Sentences.of(columns[side]).table)
    return pa.table(columns, PACKED)


def pack_sentences(sentences: pa.Table) -> pa.StructArray:
    """Return a table of sentences as one column."""
    return pa.StructArray.from_arrays([c.combine_chunks() for c in sentences], fields=list(SCHEMA))


@pause_collector()
def unpack_occurrences(packed: pa.Table) -> list[Occurrence]:
    """Return the occurrences in a table that has at least the first four columns of ``PACKED``."""
    _, firsts, same = np.unique(packed["sentence"], return_index=True, return_inverse=True)
    sources = _unpack_sentences(packed["source"].take(firsts))
    columns = []
    for name in PACKED.names:
        if name == "source":
            columns.append([sources[at] for at in same])
        elif name not in packed.column_names:
            break
        elif name == "target":  # Each occurrence may have mended the lemmas of its own.
            columns.append(_unpack_sentences(packed[name]))
        else:
            columns.append(packed[name].to_pylist())
    return list(map(Occurrence, *columns))


def _unpack_sentences(column: pa.ChunkedArray) -> list[Sentence]:
    return Sentences(pa.table(column.flatten(), SCHEMA.names)).take(np.arange(len(column)))
