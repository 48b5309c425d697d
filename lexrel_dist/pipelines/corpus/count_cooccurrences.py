"""Counting the words that occur near each other, and keeping the pairs of high PMI.

The vocabulary is dealt into partitions. A task scans one section of the corpus for the words of
one partition, so nothing is shuffled.
"""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from lexrel_dist.files.locations import Content
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.corpus.clean_corpus import VOCABULARY, Corpus, build_clean_corpus
from lexrel_dist.pipelines.corpus.documents import in_groups
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import CountingSettings
from lexrel_dist.store.parts import Part, Stored, joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text.encoded import Tokens
from lexrel_dist.vectors.pmi import association
from lexrel_dist.vectors.windows import count_windows

FOLDER = "cooccurrences"
# A worker holds one section, at 4 bytes a word, and the cells of one partition.
WORDS_PER_SECTION = 160_000_000
_PAIRS_PER_PARTITION = 40_000_000
_FEWEST_PARTITIONS, _MOST_PARTITIONS = 2, 512

# A sparse matrix by rows: each cell's column and value, and where each row's cells start.
_MATRIX_TABLES = {"cells": ["context", "count"], "rows": ["start"]}
_SORTED_INTEGERS = {"use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED"}
# The section that this worker last read, since its next task is likely to scan the same one.
_last_section: dict[str, Tokens] = {}


@dataclass(frozen=True)
class Partition:
    """Every ``count``-th word of the vocabulary, from word ``number`` on."""

    number: int
    count: int
    vocabulary: Stored

    def words(self) -> NDArray[np.int64]:
        """Return the indices of the partition's words."""
        return np.arange(self.number, self.vocabulary.totals["entries"], self.count)


@dataclass(frozen=True)
class CountSection(Task):
    """Counts the neighbours of one partition's words in one section of the corpus."""

    name, version = "cooccurrences", 1
    tables = _MATRIX_TABLES
    unit = "words"

    partition: Partition
    section: Sequence[Stored]
    window: int

    def parameters(self) -> Mapping[str, Any]:
        partition = self.partition
        return {"window": self.window, "partition": partition.number, "partitions": partition.count}

    def inputs(self) -> Mapping[str, str]:
        return {"section": joint_fingerprint(self.section)}

    def size(self) -> int:
        return sum(block.totals["words"] for block in self.section) // self.partition.count

    def run(self, writer: StageWriter) -> None:
        key = joint_fingerprint(self.section)
        if key not in _last_section:
            _last_section.clear()
            blocks = pa.concat_tables(block.read() for block in self.section)
            _last_section[key] = blocks["id"].to_numpy()
        frequencies = self.partition.vocabulary.read()["count"].to_numpy()
        words = self.partition.words()
        _write_matrix(count_windows(_last_section[key], frequencies, words, self.window), writer)


@dataclass(frozen=True)
class _FilterPartition(Task):
    """Adds up a partition's sections and filters them, so that a new threshold counts nothing."""

    unit = "cells"

    partition: Partition
    sections: Sequence[Stored]
    threshold: float

    def parameters(self) -> Mapping[str, Any]:
        return {"threshold": self.threshold}

    def inputs(self) -> Mapping[str, str]:
        return {"counts": joint_fingerprint(self.sections)}

    def size(self) -> int:
        return sum(section.totals["cells"] for section in self.sections)

    def _filter(self, writer: StageWriter) -> tuple[coo_array, NDArray[np.float64]]:
        """Return the cells that pass and their ratios to chance.

        As in DIVE's own implementation, the margins count tokens and not pairs.
        """
        frequencies = self.partition.vocabulary.read()["count"].to_numpy()
        matrices = (read_matrix(section, len(frequencies)) for section in self.sections)
        cells = reduce(operator.add, matrices).tocoo()
        word_counts = frequencies[self.partition.words()][cells.row]
        ratios = association(cells.data, word_counts, frequencies[cells.col], frequencies.sum())
        is_kept = ratios >= self.threshold
        writer.dropped["cells: below pmi_threshold"] = int((~is_kept).sum())
        writer.dropped["pairs: below pmi_threshold"] = int(cells.data[~is_kept].sum())
        kept = cells.data[is_kept], (cells.row[is_kept], cells.col[is_kept])
        return coo_array(kept, shape=cells.shape), ratios[is_kept]


class FilterCells(_FilterPartition):
    """Keeps the cells that pass by their indices, for training."""

    name, version = "filtered_cells", 1
    tables = _MATRIX_TABLES

    def run(self, writer: StageWriter) -> None:
        cells, _ = self._filter(writer)
        _write_matrix(cells.tocsr(), writer)


class NameCells(_FilterPartition):
    """Keeps the cells that pass with their words and their PMI, for people."""

    name, version = "named_cells", 1
    tables = {"": ["word", "context", "count", "pmi"]}

    def run(self, writer: StageWriter) -> None:
        cells, ratios = self._filter(writer)
        words = self.partition.vocabulary.read()["word"].combine_chunks()
        columns = {
            "word": pa.DictionaryArray.from_arrays(cells.row, words.take(self.partition.words())),
            "context": pa.DictionaryArray.from_arrays(cells.col, words),
            "count": cells.data,
            "pmi": np.log(ratios),
        }
        writer.add(
            pa.table(columns),
            store_schema=False,  # So that readers see plain strings.
            use_dictionary=["word", "context", "count"],
            dictionary_pagesize_limit=2**30,
            row_group_size=2**23,
            write_statistics=["count", "pmi"],
        )
        writer.totals.update(cells=cells.nnz, pairs=int(cells.data.sum()))


# Each partition of the vocabulary, with its counts in each section of the corpus.
PartitionCounts = list[tuple[Partition, list[Stored]]]


def count_cooccurrences(context: RunContext[CountingSettings]) -> RunStats:
    """Write the counts that pass the filter, and the vocabulary."""
    settings = context.settings
    files = context.list_text_files(settings.corpus)
    context.check_out([f"{FOLDER}/part-*.parquet", VOCABULARY], files)
    with open_text_runner(context, files) as runner:
        corpus = build_clean_corpus(context, files, runner)
        counts = count_pairs(corpus, settings, runner)
        stages = [NameCells(*each, settings.pmi_threshold) for each in counts]
        named = runner.build("Filtering", stages)
    # The counts come first, since the gates of a nightly build take that for the main table.
    results: dict[str, Content] = {
        f"{FOLDER}/part-{number:05}.parquet": _read_lazily(stored.parts[0])
        for number, stored in enumerate(named)
    }
    results[VOCABULARY] = tsv_bytes(corpus.vocabulary.read())
    return write_with_stats(context, results, corpus.stats().plus(named))


def count_pairs(corpus: Corpus, settings: CountingSettings, runner: StageRunner) -> PartitionCounts:
    """Count every pair of words within the window, before any filter."""
    vocabulary, window = corpus.vocabulary, settings.window
    usual = math.ceil(2 * window * vocabulary.totals["words"] / _PAIRS_PER_PARTITION)
    wanted = settings.partitions or min(max(usual, _FEWEST_PARTITIONS), _MOST_PARTITIONS)
    count = min(wanted, vocabulary.totals["entries"])
    partitions = [Partition(number, count, vocabulary) for number in range(count)]
    sizes = [block.totals["words"] for block in corpus.blocks]
    stages = [
        CountSection(partition, section, window)
        for section in in_groups(corpus.blocks, sizes, WORDS_PER_SECTION)
        for partition in partitions
    ]
    stored = runner.build("Counting pairs", stages)
    return [(partition, stored[partition.number :: count]) for partition in partitions]


def read_matrix(stored: Stored, columns: int) -> csr_array:
    """Return what ``CountSection`` or ``FilterCells`` stored."""
    cells, starts = stored.read("cells"), stored.read("rows")["start"].to_numpy()
    arrays = cells["count"].to_numpy(), cells["context"].to_numpy(), starts
    return csr_array(arrays, shape=(len(starts) - 1, columns))


def _write_matrix(rows: csr_array, writer: StageWriter) -> None:
    cells = pa.table({"context": rows.indices.astype(np.int32, copy=False), "count": rows.data})
    writer.add(cells, "cells", **_SORTED_INTEGERS)
    writer.add(pa.table({"start": rows.indptr}), "rows", **_SORTED_INTEGERS)
    writer.totals.update(cells=rows.nnz, pairs=int(rows.data.sum()))


def _read_lazily(part: Part) -> Iterator[bytes]:
    """Read the part only when it is about to be written, so that the driver holds one at a time."""
    yield part.content()
