"""The stages that find the matches in a text, count them, and measure and name its candidates.

Each block sends ``TotalCounts`` one row for each of its distinct readings and words, and gets their
totals back. It then knows which of its matches are kept, and which are among the few that vote on
a headword. Only those are spelt out for ``MeasureCandidates``, however common an expression is.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.candidates import (
    CANDIDATES,
    COUNTS,
    READING,
    average_probabilities,
    count_keys,
    count_pairs,
    count_readings,
    describe_readings,
    is_trigram,
    measure,
    total_counts,
)
from lexrel_dist.mwe.extraction.keys import (
    find_keys,
    hash_words,
    mix_keys,
    number_keys,
    sort_stably,
)
from lexrel_dist.mwe.extraction.matched_blocks import MatchedBlock
from lexrel_dist.mwe.extraction.matching import (
    Extent,
    drop_repeats,
    list_fields_matched,
    locate_matches,
)
from lexrel_dist.mwe.extraction.measures import MEASURES
from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.mwe.forms.entries import HEADWORD_COLUMNS, choose_entries
from lexrel_dist.mwe.forms.rules import FormRules
from lexrel_dist.mwe.forms.sightings import FIELDS_SIGHTED, SIGHTINGS, is_sampled, spell_sightings
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.terms.agreement import FIELDS_AGREEING, find_disagreeing
from lexrel_dist.store.group_by import GroupBy
from lexrel_dist.store.parts import AS_NUMBERS, Part
from lexrel_dist.store.stages import Layout, StageWriter, Task
from lexrel_dist.text.tagged.tagged_text import TextBlock

_ADDRESS = {"block": pa.int32(), "index": pa.int32()}
_TOTALS = pa.schema(_ADDRESS | dict.fromkeys(["before", "total", "reading_total"], pa.int64()))
_PROBABILITY = pa.field("probability", pa.float64())
_TERM = pa.field("term", pa.string())


@dataclass(frozen=True)
class MatchExpressions(Task):
    """Runs the patterns on a block of tagged text, and counts its readings and its words.

    A match's ``reading`` is a row of ``readings``. ``tokens`` has the matches' tokens end to end,
    each as a step from the one before. If any patterns are ``marked``, ``by_part`` tells which
    matches they find, for tasks that read only one part of the block. With
    ``needs_agreement``, a noun phrase whose adjective belongs to another noun is no match.
    """

    name, version = "expression_matches", 7
    tables = {
        "matches": ["length", "reading"],
        "tokens": ["step"],
        "by_part": ["part", "row", "words", "is_marked"],
        "readings": COUNTS.names,
        "words": COUNTS.names,
    }
    unit = "sentences"

    text: TextBlock
    patterns: Sequence[Group]
    extent: Extent
    marked: Sequence[Group]
    needs_agreement: bool = False

    def parameters(self) -> Mapping[str, Any]:
        patterns, marked = (list(map(str, each)) for each in (self.patterns, self.marked))
        choices = {"match": self.extent, "needs_agreement": self.needs_agreement}
        return {"patterns": patterns, "marked": marked, **choices}

    def inputs(self) -> Mapping[str, str]:
        return {"text": self.text.checksum}

    def size(self) -> int:
        return self.text.rows

    def run(self, writer: StageWriter) -> None:
        fields = {*list_fields_matched(self.patterns), *FIELDS_AGREEING * self.needs_agreement}
        sentences = self.text.read(sorted(fields))
        found = locate_matches(sentences, self.patterns, self.extent, self.marked)
        if self.needs_agreement:
            is_fragment = find_disagreeing(Phrases.of(found["tokens"]), sentences)
            found = found.filter(~is_fragment | found["is_marked"].to_numpy())
        matches = drop_repeats(found, sentences)
        phrases, words = Phrases.of(matches["tokens"]), hash_words(sentences)
        ids, readings = count_readings(phrases, sentences, words)
        # Plain columns of small differences are far quicker to store than a column of lists.
        steps = np.diff(phrases.tokens, prepend=np.int32(0))
        writer.add(pa.table({"length": phrases.lengths, "reading": ids}), "matches", **AS_NUMBERS)
        writer.add(pa.table({"step": steps}), "tokens", **AS_NUMBERS)
        if self.marked:
            rows = sentences.rows[phrases.first]
            starts = np.cumsum([0, *(part.rows for part in self.text.parts)])
            parts = np.searchsorted(starts, rows, "right") - 1
            places = [parts, rows - starts[parts], phrases.list_positions(sentences)]
            writer.add(pa.table([*places, matches["is_marked"]], self.tables["by_part"]), "by_part")
        writer.add(readings, "readings", **AS_NUMBERS)
        writer.add(count_keys(words), "words", **AS_NUMBERS)
        writer.totals.update(
            sentences=len(sentences),
            tokens=len(words),
            matches=len(matches),
            trigrams=int(is_trigram(phrases).sum()),
        )


@dataclass(frozen=True)
class TotalCounts(GroupBy[MatchedBlock | Part]):
    """Adds up the blocks' counts, and tells each block the totals of its keys that recur.

    A block sends its readings, then its words, and then any pairs of words. A reply names its row
    by ``block`` and ``index``. If there are ``terms``, the table of their members is a source too,
    and the reply to a member also has the name of its term.
    """

    name, version = "expression_totals", 1
    keys = ["key"]
    unit = "words"
    size_per_task = 8_000_000

    matches: str
    has_pairs: bool
    terms: str

    @property
    def replies(self) -> pa.Schema:
        """The columns of the stage's table."""
        return _TOTALS.append(_TERM) if self.terms else _TOTALS

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([*COUNTS, *_ADDRESS.items(), *([_TERM] if self.terms else [])])

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        return {"": self.replies.names}

    def inputs(self) -> Mapping[str, str]:
        return {"matches": self.matches, "terms": self.terms}

    def map(self, source: MatchedBlock | Part, writer: StageWriter) -> Iterator[pa.Table]:
        if isinstance(source, Part):
            yield source.read()
            return
        tables = [source.matches.read("readings"), source.matches.read("words")]
        if self.has_pairs:
            tables.append(count_pairs(source.text.read(["lemma", "pos"])))
        counts = pa.concat_tables(tables)
        counts = counts.append_column("block", pa.repeat(source.number, len(counts)))
        yield counts.append_column("index", pa.arange(0, len(counts)))

    def assign(self, rows: pa.Table, partitions: int) -> Any:
        return rows["key"].to_numpy() % np.uint64(partitions)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        counts = rows.filter(rows["block"].is_valid()) if self.terms else rows
        replies: dict[str, Any] = {name: counts[name] for name in _ADDRESS} | total_counts(counts)
        needs_reply = replies["total"] > 1
        if self.terms:
            members = rows.filter(rows["term"].is_valid())
            replies["term"] = members["term"].take(pc.index_in(counts["key"], members["key"]))
            needs_reply |= np.asarray(replies["term"].is_valid())
        writer.add(pa.table(replies, self.replies).filter(needs_reply), **AS_NUMBERS)


@dataclass(frozen=True)
class MeasureCandidates(GroupBy[MatchedBlock]):
    """Gives each kept expression its count, its measures and its headword.

    A row is a sighting; a reading, which only the first block that has it sends; or the probability
    of one light verb. Blocks do not add those up, so that they are always added in one order.

    Attributes:
        probabilities: The fingerprint of the blocks' probabilities, if there is such a column.
    """

    name, version = "candidates", 7
    keys = ["key"]
    libraries = ("simplemma", "wordfreq")
    unit = "words"
    size_per_task = 6_000_000

    totals: str
    has_pairs: bool
    min_count: int
    tokens: int
    rules: FormRules
    probabilities: str | None = None

    @property
    def schema(self) -> pa.Schema:
        reading = pa.field("reading", pa.list_(READING))
        return pa.schema([*SIGHTINGS, reading, *([_PROBABILITY] if self.probabilities else [])])

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        probability = ["probability"] if self.probabilities else []
        return {"": [*CANDIDATES.names, *HEADWORD_COLUMNS, *probability]}

    def parameters(self) -> Mapping[str, Any]:
        forms = asdict(self.rules)
        return {"min_count": self.min_count, "measures": list(MEASURES), "forms": forms}

    def inputs(self) -> Mapping[str, str]:
        return {"totals": self.totals, "probabilities": self.probabilities or ""}

    def map(self, source: MatchedBlock, writer: StageWriter) -> Iterator[pa.Table]:
        sentences = source.text.read(FIELDS_SIGHTED)
        tables = [source.matches.read("readings"), source.matches.read("words")]
        if self.has_pairs:
            tables.append(count_pairs(sentences))
        totals = source.read_totals(pa.concat_tables(tables))
        kept = source.read_kept(totals[: len(tables[0])])
        phrases, keys = kept.phrases, kept.look_up("key")
        writer.totals.update(occurrences=len(phrases))
        if not len(phrases):
            return

        counts = kept.look_up("reading_total")
        rows = np.flatnonzero(counts)
        rows = rows[number_keys(mix_keys(kept.matches["reading"].to_numpy()[rows]))[1]]
        margins = totals[len(tables[0]) :]
        readings = describe_readings(phrases.take(rows), counts[rows], sentences, margins)
        # A list of one reading or none takes up less room than a null among structs.
        as_lists = pa.ListArray.from_arrays(np.arange(len(rows) + 1), readings)
        yield pa.table({"key": keys[rows], "reading": as_lists})

        rows = np.flatnonzero(is_sampled(kept.count_earlier(), kept.look_up("total")))
        passages = [part.rows for part in source.text.parts]
        spelled = spell_sightings(sentences, passages, phrases.take(rows), self.rules)
        yield pa.table({"key": keys[rows], **spelled})

        if self.probabilities:
            yield pa.table({"key": keys, "probability": kept.matches["probability"]}).drop_null()

    def assign(self, rows: pa.Table, partitions: int) -> Any:
        return rows["key"].to_numpy() % np.uint64(partitions)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        is_reading = rows["reading"].is_valid()
        readings = pc.list_flatten(rows["reading"]).combine_chunks()
        keys, candidates = measure(rows["key"].filter(is_reading).to_numpy(), readings, self.tokens)
        sightings = rows.select(SIGHTINGS.names).filter(rows["text"].is_valid())
        entries = choose_entries(sightings, self.rules)
        entries = entries.take(find_keys(keys, entries["key"].to_numpy()))
        for name in HEADWORD_COLUMNS:
            candidates = candidates.append_column(name, entries[name])
        if self.probabilities:
            scored = rows.select(["key", "probability"]).drop_null()
            candidates = candidates.append_column(_PROBABILITY, average_probabilities(keys, scored))
            writer.totals["with a probability"] += len(scored)
        writer.add(candidates, use_dictionary=HEADWORD_COLUMNS[1:])


@dataclass(frozen=True)
class ReturnToBlocks(GroupBy[Part]):
    """Gathers, for each block of the text, the rows that reducers have addressed to it.

    A row names its ``block``, and by an ``index`` what it is about there.
    """

    name, version = "expression_replies", 2
    keys = ["block"]
    unit = "rows"
    size_per_task = 4_000_000

    origin: str
    table: str
    columns: pa.Schema

    @property
    def schema(self) -> pa.Schema:
        return self.columns

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        return {"": self.columns.names[1:]}

    def parameters(self) -> Mapping[str, Any]:
        return {"table": self.table}

    def inputs(self) -> Mapping[str, str]:
        return {"origin": self.origin}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def assign(self, rows: pa.Table, partitions: int) -> Any:
        return rows["block"].to_numpy() % partitions

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        for block, own in split_by_block(rows):
            writer.add(own, group=block, **AS_NUMBERS)


def split_by_block(rows: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """Yield each ``block`` with the other columns of its rows, in the order of their ``index``."""
    blocks = rows["block"].to_numpy().astype(np.int64)
    indices = rows["index"].to_numpy()
    order = sort_stably(blocks * (int(indices.max(initial=0)) + 1) + indices)
    others = rows.drop_columns("block").combine_chunks()
    sizes = np.bincount(blocks)
    stops = np.cumsum(sizes)
    for block in np.flatnonzero(sizes).tolist():
        yield block, others.take(order[stops[block] - sizes[block] : stops[block]])
