"""An occurrence of an expression, with its sentence and that sentence's translation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from lexrel_dist.collector import pause_collector
from lexrel_dist.mwe.extraction.keys import hash_sentences, mix_keys, number_keys
from lexrel_dist.text.corpus.places import Places
from lexrel_dist.text.tagged.sentences import SCHEMA, Sentence, Sentences

# A longer sentence is not aligned, and its occurrences carry only their surroundings, of which no
# report shows more. Otherwise its cost would be the square of its length.
LONGEST_ALIGNED = 1000
_SURROUNDING_WORDS = 81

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
    because its expression has enough others. Only the examples that people see have a ``file`` and
    a ``unit``.
    """

    number: int
    expression: str
    words: Sequence[int]
    source: Sentence
    target: Sentence = ()
    translated_by: Sequence[int] = ()
    strength: float = 1
    is_skipped: bool = False
    file: str = ""
    unit: str = ""

    @property
    def place(self) -> str:
        """Its file and its unit, as people are shown them."""
        return ", ".join(filter(None, (self.file, self.unit or str(self.number))))

    @property
    def is_verbal(self) -> bool:
        """Whether it opens with a verb or has one across a gap, as *operating system* does not."""
        first = self.source[self.words[0]]
        if first.is_verb:
            return self.expression.lower().split()[:1] == first.lemma.lower().split()[:1]
        has_gap = max(self.words) - min(self.words) >= len(self.words)
        return has_gap and any(self.source[at].is_verb for at in self.words)

    def as_term(self) -> "Occurrence":
        """Return the occurrence with each verb of its translation as a modifier."""
        if not any(self.target[at].is_verb for at in self.translated_by):
            return self
        target = list(self.target)  # Other occurrences share the sentence.
        for at in self.translated_by:
            target[at] = target[at].as_modifier()
        return replace(self, target=target)

    @property
    def translation(self) -> str:
        """The translation's lemmas, or "". A participle keeps its form, as in *be injured*."""
        tokens = [self.target[at] for at in self.translated_by]
        words = [token.lemma for token in tokens]
        if [token.upos for token in tokens[:2]] == ["AUX", "VERB"]:
            words[1] = tokens[1].form.lower()
        return " ".join(words)


@pause_collector()
def add_places(occurrences: Sequence[Occurrence], places: Places) -> list[Occurrence]:
    """Return the occurrences with their files and units."""
    found = places.look_up([each.number for each in occurrences]).to_pydict().values()
    return [
        replace(each, file=file, unit=unit)
        for each, file, unit in zip(occurrences, *found, strict=True)
    ]


def pack_occurrences(occurrences: Sequence[Occurrence]) -> pa.Table:
    """Return the occurrences as a table of ``PACKED``."""
    stored = Occurrence.__slots__[: len(PACKED)]
    columns = [[getattr(each, name) for each in occurrences] for name in stored]
    for side in map(PACKED.get_field_index, ("source", "target")):
        columns[side] = pack_sentences(Sentences.of(columns[side]).table)
    return pa.table(columns, PACKED)


def pack_sentences(sentences: pa.Table) -> pa.StructArray:
    """Return a table of sentences as one column."""
    return pa.StructArray.from_arrays([c.combine_chunks() for c in sentences], fields=list(SCHEMA))


def pack_stretches(
    sentences: Sentences, rows: ArrayLike, starts: ArrayLike, stops: ArrayLike
) -> pa.StructArray:
    """Return, as one column, the tokens from ``starts`` to ``stops`` of each row's sentence."""
    sizes = np.subtract(stops, starts)
    if np.array_equal(sizes, np.diff(sentences.starts)[np.asarray(rows)]):
        return pack_sentences(sentences.select(rows))
    offsets = np.append(0, np.cumsum(sizes))
    firsts = sentences.starts[np.asarray(rows)] + np.asarray(starts)
    tokens = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], sizes)
    fields = (sentences.column(name).take(tokens) for name in SCHEMA.names)
    lists = [pa.ListArray.from_arrays(offsets, field) for field in fields]
    return pack_sentences(pa.table(lists, SCHEMA))


def pack_surroundings(
    sentences: Sentences, rows: ArrayLike, words: pa.ChunkedArray, once: bool = False
) -> tuple[pa.ListArray, pa.StructArray]:
    """Return the ``words`` and the ``source`` of occurrences in the sentences at these rows.

    With ``once``, a source that repeats the one before it is left empty.
    """
    lists = words.combine_chunks()
    sizes = pc.list_value_length(lists).to_numpy()
    offsets = np.append(0, np.cumsum(sizes))
    positions = lists.flatten().to_numpy()
    lengths = np.diff(sentences.starts)[np.asarray(rows)]
    context = np.where(lengths > LONGEST_ALIGNED, _SURROUNDING_WORDS, lengths)
    starts = (np.minimum.reduceat(positions, offsets[:-1]) - context).clip(0)
    stops = (np.maximum.reduceat(positions, offsets[:-1]) + context + 1).clip(max=lengths)
    moved = pa.ListArray.from_arrays(offsets, positions - np.repeat(starts, sizes)).cast(WORDS)
    if once:
        repeats = np.append(False, ~np.diff([rows, starts, stops]).any(axis=0))
        stops = np.where(repeats, starts, stops)
    return moved, pack_stretches(sentences, rows, starts, stops)


@pause_collector()
def unpack_occurrences(packed: pa.Table) -> list[Occurrence]:
    """Return the occurrences in a table that has at least the first four columns of ``PACKED``."""
    columns = []
    for name in takewhile(packed.column_names.__contains__, PACKED.names):
        if name in ("source", "target"):
            columns.append(_unpack_sentences(packed[name], packed["sentence"]))
        else:
            columns.append(packed[name].to_pylist())
    return list(map(Occurrence, *columns))


def _unpack_sentences(column: pa.ChunkedArray, numbers: pa.ChunkedArray) -> list[Sentence]:
    """Return each row's sentence. Equal copies of one sentence become one object."""
    sentences = Sentences(pa.table(column.flatten(), SCHEMA.names))
    # An occurrence may have only a stretch of its sentence, or may have mended its lemmas.
    contents = (hash_sentences(sentences, field) for field in ("form", "lemma"))
    same, firsts = number_keys(mix_keys(numbers, *contents))
    distinct = sentences.take(firsts)
    return [distinct[at] for at in same]
