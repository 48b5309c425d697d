"""Counting the pairs that Hearst patterns find in a corpus."""

import logging
import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.writing import stream_tsv
from lexrel_dist.hypernymy.hearst.count_files import FILE
from lexrel_dist.hypernymy.hearst.grammar import Grammar
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.corpus.documents import select_documents
from lexrel_dist.pipelines.corpus.duplicates import Block
from lexrel_dist.pipelines.corpus.reading import read_saved_documents
from lexrel_dist.pipelines.empty_results import suspect_language
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import HearstSettings
from lexrel_dist.store.parts import Part, Stored, joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text import cleaning
from lexrel_dist.text.sentence_breaks import SentenceRules
from lexrel_dist.text.tagged.tagger import Tagger

log = logging.getLogger(__name__)

EXAMPLES = "hearst_examples.tsv"
MATCHES_PER_PARTITION = 2_000_000

_TEXTS = ["hyponym", "hypernym", "pattern", "sentence"]
# ``row`` is the document's in its part, and ``hash`` is the hyponym's.
_MATCHES = pa.schema({"row": pa.int64(), "hash": pa.int64()} | dict.fromkeys(_TEXTS, pa.string()))


@dataclass(frozen=True)
class FindHearstMatches(Task):
    """Tags the promising sentences of a part, and runs the patterns on them.

    It reads every document, duplicate or not, so that its result depends on this part alone.
    """

    name, version = "hearst_matches", 2
    tables = {"": _MATCHES.names}
    libraries = (*cleaning.LIBRARIES, "spacy")
    unit = "documents"

    part: Part
    language: str
    rules: SentenceRules
    grammar: Grammar
    tagger: Tagger

    def parameters(self) -> Mapping[str, Any]:
        tagger = asdict(self.tagger) | self.tagger.versions()
        reading = {"language": self.language, "sentences": asdict(self.rules), "tagger": tagger}
        return asdict(self.grammar) | reading

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.part.sha256}

    def size(self) -> int:
        return self.part.rows

    def run(self, writer: StageWriter) -> None:
        found = []
        for row, (document, kind) in enumerate(read_saved_documents(self.part)):
            sentences = self.rules.split(cleaning.clean_document(document, kind, self.language))
            found += [(row, each) for each in self.grammar.select(sentences, writer.dropped)]
        tagged = self.tagger.tag((sentence for _, sentence in found), self.rules)
        rows = [
            {"row": row, "hash": zlib.crc32(match.hyponym.encode()), "sentence": sentence}
            | match._asdict()
            for (row, sentence), tokens in zip(found, tagged, strict=True)
            for match in self.grammar.matches(tokens)
        ]
        writer.add(pa.Table.from_pylist(rows, _MATCHES))
        writer.totals.update(sentences=len(found), matches=len(rows))


@dataclass(frozen=True)
class KeepHearstMatches(Task):
    """Keeps those of a block's matches that are in documents that the corpus keeps."""

    name, version = "hearst_kept", 1
    tables = {"": _MATCHES.names}
    unit = "matches"

    block: Block
    matches: Sequence[Stored]

    def inputs(self) -> Mapping[str, str]:
        return {"block": self.block.fingerprint, "matches": joint_fingerprint(self.matches)}

    def size(self) -> int:
        return sum(each.totals["matches"] for each in self.matches)

    def run(self, writer: StageWriter) -> None:
        tables = []
        for (_, lengths), stored in zip(self.block.kept_lengths(), self.matches, strict=True):
            found = stored.read()
            kept = found.filter(lengths[found["row"].to_numpy()] > 0)
            writer.dropped["matches: in a duplicate, or past max_words"] += len(found) - len(kept)
            tables.append(kept)
        writer.add(pa.concat_tables(tables))


@dataclass(frozen=True)
class SumHearstMatches(Task):
    """Counts the pairs whose hyponym falls in one partition, and keeps their first sentences."""

    name, version = "hearst_counts", 1
    tables = {"counts": ["hyponym", "hypernym", "count"], "examples": _TEXTS}
    unit = "partitions"

    kept: Sequence[Stored]
    partition: int
    partitions: int
    examples: int

    def parameters(self) -> Mapping[str, Any]:
        return {
            "partition": self.partition,
            "partitions": self.partitions,
            "examples": self.examples,
        }

    def inputs(self) -> Mapping[str, str]:
        return {"kept": joint_fingerprint(self.kept)}

    def run(self, writer: StageWriter) -> None:
        matches = pa.concat_tables(map(self._own_matches, self.kept))
        terms = ["hyponym", "hypernym"]
        numbered = matches.select(terms).append_column("row", [np.arange(len(matches))])
        by_pair = numbered.group_by(terms, use_threads=False)
        pairs = by_pair.aggregate([("row", "count"), ("row", "list")])
        pairs = pairs.rename_columns({"row_count": "count"}).sort_by(
            [("count", "descending"), ("hyponym", "ascending"), ("hypernym", "ascending")]
        )
        first_rows = pc.list_flatten(pc.list_slice(pairs["row_list"], 0, self.examples))
        writer.add(pairs.select([*terms, "count"]), "counts")
        writer.add(matches.select(_TEXTS).take(first_rows), "examples")
        writer.totals.update(pairs=len(pairs), matches=len(matches))

    def _own_matches(self, stored: Stored) -> pa.Table:
        table = stored.read()
        return table.filter(table["hash"].to_numpy() % self.partitions == self.partition)


def count_hearst(context: RunContext[HearstSettings]) -> RunStats:
    """Write the count of each pair, and some of its sentences."""
    settings = context.settings
    language = settings.language
    grammar = language.hearst
    if not grammar:
        raise LexrelError(
            f"The language '{language.code}' has no Hearst grammar. Add a hearst key to "
            "its file: see docs/hearst.md."
        )
    files = context.list_text_files(settings.corpus)
    context.check_out([FILE, EXAMPLES], files)
    tagger = language.require_tagger()
    tagger.versions()  # A missing tagger is named now, and not after the corpus is read.
    with open_text_runner(context, files) as runner:
        selection = select_documents(settings, files, runner)
        blocks = selection.blocks
        parts = [part.raw for block in blocks for part in block.parts]
        finding = [
            FindHearstMatches(part, language.code, language.sentences, grammar, tagger)
            for part in parts
        ]
        found = runner.build("Tagging", finding)
        matches = iter(found)
        keeping = [KeepHearstMatches(b, list(islice(matches, len(b.parts)))) for b in blocks]
        kept = runner.build("Selecting", keeping)
        count = math.ceil(sum(each.parts[0].rows for each in kept) / MATCHES_PER_PARTITION) or 1
        summing = [SumHearstMatches(kept, n, count, settings.examples) for n in range(count)]
        sums = runner.build("Adding up", summing)
    results = {
        FILE: stream_tsv(stored.read("counts") for stored in sums),
        EXAMPLES: stream_tsv(stored.read("examples") for stored in sums),
    }
    dropped = sum((Counter(each.dropped) for each in found), selection.dropped)
    stats = RunStats({"words": sum(block.words for block in blocks)}, dropped).plus([*kept, *sums])
    if not stats.kept["pairs"]:
        log.warning(
            "No pair was found in %d word(s). %d sentence(s) had a pattern's words, but none had "
            "noun phrases around them.%s",
            stats.kept["words"],
            sum(each.totals["sentences"] for each in found),
            suspect_language((text for text, _ in read_saved_documents(parts[0])), language),
        )
    return write_with_stats(context, results, stats)
