"""Finding expressions in a part of tagged text, and measuring them over the whole text."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lexrel_dist.mwe.extraction.candidates import (
    Keys,
    describe,
    frequent,
    keys_apart,
    measure,
    totals_of,
)
from lexrel_dist.mwe.extraction.matching import Extent, find_matches
from lexrel_dist.mwe.extraction.measures import Floats
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.store.stages import Draft, Part, Stored
from lexrel_dist.text.tagged.sentences import Sentences

OCCURRENCE_COLUMNS = ["sentence", "expression", "source_words", "source_positions", "words"]


@dataclass(frozen=True)
class Matched:
    """A part of tagged text, the number of its first sentence, and its matches."""

    text: Part
    first: int
    matches: Stored


def match_part(text: Part, patterns: Sequence[Group], extent: Extent, draft: Draft) -> None:
    sentences = Sentences(text.read())
    matches = describe(find_matches(sentences, patterns, extent), sentences)
    hashes = [zlib.crc32(each.encode()) for each in matches["expression"].to_pylist()]
    draft.add(matches.append_column("hash", pa.array(hashes, pa.uint32())), "matches")
    keys, counts = np.unique(sentences.word_keys, return_counts=True)
    draft.add(pa.table({"key": keys, "count": counts}), "words", use_dictionary=False)
    draft.totals.update(sentences=len(sentences), tokens=int(counts.sum()), matches=len(matches))


def measure_owned(
    parts: Sequence[Matched], owner: int, owners: int, min_count: int, draft: Draft
) -> None:
    """The expressions whose hash this task owns."""

    def count(wanted: Keys, distance: int) -> Floats:
        if distance:
            pairs = (keys_apart(Sentences(part.text.read()), distance) for part in parts)
            return totals_of(wanted, ((keys, 1) for keys in pairs))
        words = (part.matches.read("words") for part in parts)
        return totals_of(wanted, ((t["key"].to_numpy(), t["count"].to_numpy()) for t in words))

    def owned(part: Matched) -> pa.Table:
        table = part.matches.read("matches")
        table = table.filter(table["hash"].to_numpy() % owners == owner)
        return table.append_column("sentence", pa.array(table["row"].to_numpy() + part.first))

    found = pa.concat_tables(map(owned, parts))
    kept = frequent(found, min_count)
    candidates = measure(kept, count, sum(part.matches.totals["tokens"] for part in parts))
    draft.add(candidates, "candidates")
    draft.add(kept.select(OCCURRENCE_COLUMNS), "occurrences")
    draft.totals.update(candidates=len(candidates), occurrences=len(kept))
    draft.dropped["occurrences: of a candidate rarer than min_count"] = len(found) - len(kept)
