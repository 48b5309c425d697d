"""The stages that write ``candidates.tsv`` and ``occurrences.tsv``, and that pick examples."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.collector import pause_collector
from lexrel_dist.files.writing import tsv_lines
from lexrel_dist.mwe.extraction.keys import hash_texts
from lexrel_dist.mwe.extraction.matched_blocks import FIELDS_LISTED, PLACES, MatchedBlock
from lexrel_dist.mwe.extraction.occurrences import PACKED, Occurrence, unpack_occurrences
from lexrel_dist.mwe.extraction.ranking import rank_candidates
from lexrel_dist.mwe.reports.termbase import TERM_COLUMNS
from lexrel_dist.mwe.translation.stages import TARGETS
from lexrel_dist.review.statuses import NEW
from lexrel_dist.store.group_by import GroupBy, assign_by_range
from lexrel_dist.store.parts import Part, Stored, read_all
from lexrel_dist.store.stages import Layout, StageWriter, Task
from lexrel_dist.text.corpus.places import PLACE_COLUMNS, Places
from lexrel_dist.text.tagged.sentences import Sentence

_BOUNDARIES = 1000
_ROWS_IN_A_PIECE = 250_000
_EXAMPLES_IN_A_PART = 10_000


@dataclass(frozen=True)
class RankCandidates(GroupBy[Part]):
    """Sorts the candidates by a column, a range of it in each partition, and prints them.

    ``listed`` has each partition's decided candidates, and its first ``count`` others. A part's
    group is the number of the decided ones, by which the driver reads only those that it needs.
    ``terms`` has all the undecided ones, for the termbase.
    """

    name, version = "ranked_candidates", 5
    keys = ()
    unit = "candidates"
    size_per_task = 1_500_000

    candidates: str
    column: str
    count: int
    columns: pa.Schema
    boundaries: np.ndarray

    @classmethod
    def of(cls, candidates: Stored, column: str, count: int) -> "RankCandidates":
        """Choose the partitions' ranges from one part, whose rows are a random sample."""
        sample = max(candidates.parts, key=lambda part: part.rows).read()
        costs = np.sort(_as_costs(sample[column]))
        boundaries = costs[:: len(costs) // _BOUNDARIES + 1].copy()
        fingerprint = candidates.fingerprint
        return cls(candidates.parts, fingerprint, column, count, sample.schema, boundaries)

    @property
    def schema(self) -> pa.Schema:
        return self.columns

    @property
    def tables(self) -> Layout:  # type: ignore[override]
        listed = list(dict.fromkeys([*self.columns.names, "status"]))
        return {"text": [], "listed": listed, "terms": [c for c in TERM_COLUMNS if c in listed]}

    def parameters(self) -> Mapping[str, Any]:
        return {"rank_by": self.column, "listed": self.count}

    def inputs(self) -> Mapping[str, str]:
        return {"candidates": self.candidates}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def assign(self, rows: pa.Table, partitions: int) -> Any:
        ranges = np.searchsorted(self.boundaries, _as_costs(rows[self.column]))
        return assign_by_range(ranges, len(self.boundaries) + 1, partitions)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        ranked = rank_candidates(rows.combine_chunks(), self.column)
        if "status" not in ranked.column_names:
            ranked = ranked.append_column("status", pa.repeat(NEW, len(ranked)))
        for start in range(0, len(ranked), _ROWS_IN_A_PIECE):
            writer.add_piece(tsv_lines(ranked.slice(start, _ROWS_IN_A_PIECE)), "text")
        is_decided = np.asarray(pc.not_equal(ranked["status"], NEW))
        writer.add(choose_listed(ranked, self.count), "listed", group=int(is_decided.sum()))
        terms = ranked.select(self.tables["terms"]).filter(~is_decided)
        for start in range(0, len(terms), _ROWS_IN_A_PIECE):
            writer.add(terms.slice(start, _ROWS_IN_A_PIECE), "terms")


@dataclass(frozen=True)
class WriteOccurrences(Task):
    """Prints a block's occurrences, with their ``targets`` if the job translates them."""

    name, version = "occurrence_lines", 3
    tables = {"": []}
    unit = "words"

    block: MatchedBlock
    occurrences: str
    rejected: Stored
    places: Places
    targets: Sequence[Part] | None = None

    @property
    def columns(self) -> list[str]:
        """The header of ``occurrences.tsv``."""
        words, positions = PLACES
        places = PLACES
        if self.targets is not None:
            places = [words, "target_words", positions, "target_positions", "aligned"]
        probability = [] if self.block.probabilities is None else ["probability"]
        return ["sentence", "expression", *places, *probability, *PLACE_COLUMNS]

    def parameters(self) -> Mapping[str, Any]:
        return {"block": self.block.number}

    def inputs(self) -> Mapping[str, str]:
        return {
            "occurrences": self.occurrences,
            "rejected": self.rejected.fingerprint,
            "places": self.places.checksum,
        }

    def size(self) -> int:
        return self.block.rows

    def run(self, writer: StageWriter) -> None:
        rows = self.block.read_kept().list_occurrences(self.block.text.read(FIELDS_LISTED))
        if self.targets is not None:
            targets = read_all(self.targets, TARGETS.remove(0))
            found = pc.index_in(pa.arange(0, len(rows)), targets["index"].cast(pa.int64()))
            for name in TARGETS.names[2:]:
                rows = rows.append_column(name, targets[name].take(found))
            rows = rows.append_column("aligned", pc.if_else(found.is_valid(), "yes", "no"))
        if self.rejected.parts[0].rows:
            rejected = self.rejected.read()["expression"]
            rows = rows.filter(pc.invert(pc.is_in(rows["expression"].cast(pa.string()), rejected)))
        places = self.places.look_up(rows["sentence"].cast(pa.int64()))
        for name in PLACE_COLUMNS:
            rows = rows.append_column(name, places[name])
        writer.add_piece(tsv_lines(rows.select(self.columns)), rows=len(rows))


@dataclass(frozen=True)
class FindExamples(Task):
    """Gives a block's occurrences that are among the first ``count`` of a ``wanted`` expression."""

    name, version = "expression_examples", 3
    tables = {"": PACKED.names[:4]}
    unit = "words"

    block: MatchedBlock
    occurrences: str
    wanted: Stored
    count: int

    def parameters(self) -> Mapping[str, Any]:
        return {"block": self.block.number, "examples": self.count}

    def inputs(self) -> Mapping[str, str]:
        return {"occurrences": self.occurrences, "wanted": self.wanted.fingerprint}

    def size(self) -> int:
        return self.block.rows

    def run(self, writer: StageWriter) -> None:
        readings = self.block.read_totals(self.block.matches.read("readings"))
        keys = readings["key"]
        if "term" in readings.column_names:
            keys = pa.array(hash_texts(readings["term"].fill_null("")))
        is_wanted = np.asarray(pc.is_in(keys, self.wanted.read_cached()["key"]))
        is_wanted &= readings["before"].to_numpy() < self.count
        if not is_wanted.any():  # So it is with most blocks of a large text.
            return
        kept = self.block.read_kept(readings)
        kept = kept.filter(is_wanted[kept.matches["reading"].to_numpy()])
        kept = kept.filter(kept.count_earlier() < self.count)
        sentences = self.block.text.read()
        listed = kept.list_occurrences(sentences, has_words=True)
        for start in range(0, len(listed), _EXAMPLES_IN_A_PART):
            some = listed.slice(start, _EXAMPLES_IN_A_PART)
            writer.add(self.block.attach_sentences(some, sentences, once=True))


@pause_collector()
def read_found_examples(found: Sequence[Stored], count: int) -> list[Occurrence]:
    """Return the first ``count`` examples of each expression from ``FindExamples``."""
    examples = []
    seen: Counter[str] = Counter()
    for part in (part for stored in found for part in stored.parts):
        source: Sentence = ()
        for each in unpack_occurrences(part.read()):
            source = each.source or source
            # Each variant of a term has brought its own first occurrences.
            seen[each.expression] += 1
            if seen[each.expression] <= count:
                examples.append(Occurrence(each.number, each.expression, each.words, source))
    return examples


def read_listed(ranked: Stored, count: int) -> tuple[pa.Table, Iterator[pa.Table]]:
    """Return the decided rows of ``RankCandidates`` with ``count`` others, and then the rest."""
    listed = []
    undecided = 0
    for part in ranked.parts_of("listed"):
        decided = part.group or 0
        if decided or undecided < count:
            listed.append(part.read())
            undecided += part.rows - decided
    further = _read_after(ranked.parts_of("terms"), count)
    return choose_listed(pa.concat_tables(listed), count), further


def _read_after(parts: Sequence[Part], skipped: int) -> Iterator[pa.Table]:
    for part in parts:
        if skipped < part.rows:
            yield part.read().slice(skipped)
        skipped = max(0, skipped - part.rows)


def _as_costs(values: pa.ChunkedArray) -> np.ndarray:
    """Return numbers that rise as the values fall, and are highest where there is none."""
    return -values.cast(pa.float64()).fill_null(-np.inf).to_numpy()


def choose_listed(candidates: pa.Table, count: int) -> pa.Table:
    """Keep the accepted candidates and the first ``count`` others, of what may be millions."""
    is_new = pc.equal(candidates["status"], NEW).to_numpy()
    return candidates.filter(~is_new | (is_new.cumsum() <= count))
