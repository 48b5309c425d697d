"""From a file to parts of sentences, and from a part of raw sentences to their tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, count, islice
from typing import cast

import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.store.stages import Draft, Part
from lexrel_dist.text.tagged.reading import TextFormat, clean, read_sentences
from lexrel_dist.text.tagged.sentences import Sentence, Sentences
from lexrel_dist.text.tagged.tagger import Tagger
from lexrel_dist.text.tagged.translation_units import Codes, read_units

RAW, LAST_FILLED = "raw", "last filled sentence"
# Both sides of a parallel text are cut at the same sentences, so their parts pair up.
SENTENCES_PER_PART = 2000


@dataclass(frozen=True)
class TextReading:
    """With ``codes``, the file holds both sides of a parallel text, and ``side`` is read."""

    corpus_format: TextFormat
    encoding: str
    text_field: str = "text"
    is_aligned: bool = False
    codes: Codes | None = None
    side: int = 0
    stop: int | None = None

    def sentences(self, file: Location) -> Iterator[str | Sentence]:
        if self.codes:
            return (clean(unit[self.side]) for unit in read_units(file, self.codes, self.encoding))
        keys = self.corpus_format, self.encoding, self.text_field, self.is_aligned
        return read_sentences(file, *keys)


def cut_into_sentences(file: Location, reading: TextReading, draft: Draft) -> None:
    unread, done = islice(reading.sentences(file), reading.stop), 0
    while part := list(islice(unread, SENTENCES_PER_PART)):
        for number in compress(count(done + 1), part):
            draft.totals[LAST_FILLED] = number
        done += len(part)
        if isinstance(part[0], str):
            draft.add(pa.table({"text": part}), RAW)
        else:
            draft.add(Sentences.of(cast(list[Sentence], part)).table)


def tag_part(raw: Part, tagger: Tagger, draft: Draft) -> None:
    draft.add(Sentences.of(tagger.tag(raw.read()["text"].to_pylist())).table)
