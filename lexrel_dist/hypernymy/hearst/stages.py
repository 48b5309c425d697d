"""The stages that find Hearst patterns in a corpus, add up their pairs, and write the files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.writing import stream_tsv
from lexrel_dist.hypernymy.hearst.count_files import Example
from lexrel_dist.hypernymy.hearst.grammar import Grammar
from lexrel_dist.store.group_by import GroupBy, assign_by_sample
from lexrel_dist.store.parts import Part, Stored, digest, join_checksums, joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text import cleaning
from lexrel_dist.text.corpus.blocks import CorpusBlock
from lexrel_dist.text.corpus.places import PLACE_COLUMNS, Places
from lexrel_dist.text.corpus.reading import read_saved_documents
from lexrel_dist.text.morphology import Morphology
from lexrel_dist.text.sentence_breaks import SentenceRules
from lexrel_dist.text.tagged.tagger import Tagger

_SAMPLE_SIZE = 4096
_STORED_BYTES_PER_TASK = 2**19
_PAIR = ["hyponym", "hypernym"]
COUNT_COLUMNS = [*_PAIR, "count"]
_MATCH_COLUMNS = [*_PAIR, "pattern", "sentence"]
EXAMPLE_COLUMNS = [*_MATCH_COLUMNS, *PLACE_COLUMNS]
_ORDER = [("count", "descending"), ("hyponym", "ascending"), ("hypernym", "ascending")]
_TEXT_TYPES = dict.fromkeys(EXAMPLE_COLUMNS, pa.string())
# ``row`` is the document's in its part.
_MATCHES = pa.schema({"row": pa.int64()} | dict.fromkeys(_MATCH_COLUMNS, pa.string()))
_COUNTED = pa.schema(_TEXT_TYPES | {"count": pa.int64(), "is_first": pa.bool_()})


@dataclass(frozen=True)
class FindHearstMatches(Task):
    """Tags the promising sentences in some ``rows`` of a part, and runs the patterns on them.

    It reads every document, duplicate or not, so that its result depends on this part alone.
    """

    name, version = "hearst_matches", 8
    tables = {"": _MATCHES.names}
    libraries = (*cleaning.LIBRARIES, "spacy")
    unit = "documents"

    part: Part
    rows: range
    morphology: Morphology
    rules: SentenceRules
    grammar: Grammar
    tagger: Tagger

    def parameters(self) -> Mapping[str, Any]:
        tagger = asdict(self.tagger) | self.tagger.versions()
        rows = [self.rows.start, self.rows.stop]
        reading = {"rows": rows, "sentences": asdict(self.rules), "tagger": tagger}
        return asdict(self.grammar) | asdict(self.morphology) | reading

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.part.sha256}

    def size(self) -> int:
        return len(self.rows)

    def run(self, writer: StageWriter) -> None:
        documents = read_saved_documents(self.part, self.rows.start, self.rows.stop)
        found = []
        for row, (document, kind) in zip(self.rows, documents, strict=True):
            text = cleaning.clean_document(document, kind, self.morphology.code)
            found += [(row, each) for each in self.grammar.select(self.rules.split(text))]
        tagged = self.tagger.tag((sentence for _, sentence in found), self.rules, self.morphology)
        rows = [
            {"row": row, "sentence": sentence} | match._asdict()
            for (row, sentence), tokens in zip(found, tagged, strict=True)
            for match in self.grammar.matches(tokens, self.morphology)
        ]
        writer.add(pa.Table.from_pylist(rows, _MATCHES))
        writer.totals.update(sentences=len(found), matches=len(rows))


def share_rows(part: Part) -> list[range]:
    """Cut a part into tasks of a few seconds, so that even one file keeps many cores busy."""
    tasks = max(1, math.ceil((part.size or 0) / _STORED_BYTES_PER_TASK))
    step = math.ceil(part.rows / tasks)
    return [range(start, min(start + step, part.rows)) for start in range(0, part.rows, step)]


@dataclass(frozen=True)
class HearstBlock:
    """A block, and for each of its parts the matches and the places of the documents."""

    block: CorpusBlock
    matches: Sequence[Sequence[Stored]]
    places: Sequence[Places]


@dataclass(frozen=True)
class SumHearstMatches(GroupBy[HearstBlock]):
    """Counts the pairs in the documents that the corpus keeps, and keeps their first sentences.

    A row is one of a pair's sentences. Each has the pair's count, and ``is_first`` marks one.
    """

    name, version = "hearst_counts", 3
    tables = {"": _COUNTED.names}
    schema = _COUNTED
    keys = _PAIR
    unit, size_per_task = "matches", 1_000_000

    examples: int

    def parameters(self) -> Mapping[str, Any]:
        return {"examples": self.examples}

    def inputs(self) -> Mapping[str, str]:
        blocks = pa.table({"block": [each.block.fingerprint for each in self.sources]})
        matches = (stored for each in self.sources for stored in chain(*each.matches))
        places = join_checksums(x.checksum for each in self.sources for x in each.places)
        return {"blocks": digest(blocks), "matches": joint_fingerprint(matches), "places": places}

    def size_of(self, source: HearstBlock) -> int:
        # A block takes some reading even if it has no match.
        return 1 + sum(each.totals["matches"] for each in chain(*source.matches))

    def map(self, source: HearstBlock, writer: StageWriter) -> Iterator[pa.Table]:
        parts = zip(source.block.kept_lengths(), source.matches, source.places, strict=True)
        for (_, lengths), shares, places in parts:
            found = pa.concat_tables(stored.read() for stored in shares)
            kept = found.filter(lengths[found["row"].to_numpy()] > 0)
            writer.dropped["matches: in a duplicate, or past max_words"] += len(found) - len(kept)
            placed = (each.cast(pa.string()) for each in places.look_up(kept["row"]).columns)
            kept = pa.table([*kept.select(_MATCH_COLUMNS).columns, *placed], EXAMPLE_COLUMNS)
            ones = np.ones(len(kept), np.int64)
            yield kept.append_column("count", [ones]).append_column("is_first", [ones > 0])

    def combine(self, rows: pa.Table) -> pa.Table:
        counts = pc.multiply(rows["count"], rows["is_first"].cast(pa.int64()))
        numbered = rows.select(_PAIR).append_column("count", counts)
        numbered = numbered.append_column("row", [np.arange(len(rows))])
        # On one thread, Arrow lists a group's rows in their order.
        groups = numbered.group_by(_PAIR, use_threads=False)
        pairs = groups.aggregate([("count", "sum"), ("row", "list")])
        first_rows = pc.list_slice(pairs["row_list"].combine_chunks(), 0, self.examples)
        pair_of_row = pc.list_parent_indices(first_rows).to_numpy()
        kept = rows.select(EXAMPLE_COLUMNS).take(first_rows.flatten())
        kept = kept.append_column("count", pairs["count_sum"].take(pair_of_row))
        return kept.append_column("is_first", [np.diff(pair_of_row, prepend=-1) > 0])

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        combined = self.combine(rows)
        counts = _select_counts(combined)["count"].to_numpy()
        writer.add(combined)
        writer.totals.update(pairs=len(counts), matches=int(counts.sum()))


@dataclass(frozen=True)
class WriteHearstFiles(GroupBy[Part]):
    """Sorts the pairs, commonest first, and writes the pieces of both files.

    Attributes:
        sums: The fingerprint of the stage that the sources are the parts of.
        sample: Some of the pairs, by which the order is cut into ranges.
    """

    name, version = "hearst_files", 2
    tables = {"counts": [], "examples": []}
    schema = _COUNTED
    unit, size_per_task = "rows", 500_000

    sums: str
    sample: pa.Table

    def inputs(self) -> Mapping[str, str]:
        return {"sums": self.sums}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def assign(self, rows: pa.Table, partitions: int) -> NDArray[np.int64]:
        return assign_by_sample(rows, self.sample, _ORDER, partitions)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        ordered = rows.sort_by(_ORDER)
        tables = {"counts": _select_counts(ordered), "examples": ordered.select(EXAMPLE_COLUMNS)}
        for name, table in tables.items():
            _, *lines = stream_tsv([table])
            writer.add_piece(b"".join(lines), name, len(table))


def read_summed_counts(sums: Stored) -> pa.Table:
    """Return each ``hyponym`` and ``hypernym`` with their ``count``, the commonest first."""
    parts = (part.read([*COUNT_COLUMNS, "is_first"]) for part in sums.parts)
    return pa.concat_tables(map(_select_counts, parts)).sort_by(_ORDER)


def read_summed_examples(sums: Stored) -> Iterator[Example]:
    """Return each pair's first few sentences, the commonest pair first."""
    examples = sums.read().sort_by(_ORDER).select([*_PAIR, "sentence"])
    batches = (batch.to_pydict().values() for batch in examples.to_batches(10_000))
    return (Example(*row) for columns in batches for row in zip(*columns, strict=True))


def _select_counts(rows: pa.Table) -> pa.Table:
    return rows.select(COUNT_COLUMNS).filter(rows["is_first"])


def sample_pairs(sums: Stored) -> pa.Table:
    """Return evenly spaced rows of one partition, which as it was dealt by hash is typical."""
    rows = sums.parts[0].read(COUNT_COLUMNS).sort_by(_ORDER)
    return rows.take(np.arange(0, len(rows), len(rows) // _SAMPLE_SIZE + 1))
