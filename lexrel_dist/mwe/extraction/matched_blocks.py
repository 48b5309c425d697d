"""How the stages that follow matching read the matches of a block of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.keys import (
    Indices,
    number_keys,
    sort_stably,
    sum_earlier,
)
from lexrel_dist.mwe.extraction.occurrences import pack_surroundings
from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tagged_text import TextBlock

# What ``list_occurrences`` needs of the text.
FIELDS_LISTED = ("lemma", "form", "place")
PLACES = ["source_words", "source_positions"]


@dataclass(frozen=True)
class MatchedBlock:
    """A block of text with its matches, and with what later stages have found out about them.

    Attributes:
        number: The block's place in the text, from 0.
        text: Its sentences.
        matches: The result of ``MatchExpressions``.
        totals: Its replies from ``TotalCounts``.
        min_count: The least total of a kept match. Terms go by whether ``totals`` names one.
        probabilities: The results of ``ScoreLightVerbs``, or ``None`` if there is no such column.
    """

    number: int
    text: TextBlock
    matches: Stored
    totals: Sequence[Part] = ()
    min_count: int | None = 1
    probabilities: Sequence[Part] | None = None

    @property
    def rows(self) -> int:
        """The size of the block's work: its words or, if they are more, its matches."""
        return max(self.matches.totals["matches"], self.matches.totals["tokens"])

    def read_totals(self, counts: pa.Table) -> pa.Table:
        """Add the corpus's totals to the first rows of what the block gave ``TotalCounts``.

        A key that got no reply occurs only once.
        """
        replies = [part.read() for part in self.totals]
        index = np.concatenate([np.zeros(0, int), *(each["index"] for each in replies)])
        index = index[index < len(counts)]
        for name, default in {"before": 0, "total": 1, "reading_total": 1}.items():
            values = np.full(len(counts), default)
            for each in replies:
                values[index] = each[name][: len(index)]
            counts = counts.append_column(name, pa.array(values))
        if self.min_count is not None:
            return counts
        names = pa.chunked_array([c for each in replies for c in each["term"].chunks], pa.string())
        rows = np.full(len(counts), -1)
        rows[index] = np.arange(len(index))
        return counts.append_column("term", names.take(pa.array(rows, mask=rows < 0)))

    def read_matches(self) -> pa.Table:
        """Return the ``tokens`` and the ``reading`` of every match."""
        stored = self.matches.read("matches")
        offsets = np.append(0, np.cumsum(stored["length"].to_numpy()))
        tokens = np.cumsum(self.matches.read("tokens")["step"].to_numpy(), dtype=np.int32)
        phrases = Phrases(offsets.astype(np.int32), tokens)
        return pa.table({"tokens": phrases.to_arrow(), "reading": stored["reading"]})

    def read_kept(self, readings: pa.Table | None = None) -> "KeptMatches":
        """Return the matches of the candidates. Pass any ``readings`` that are already read."""
        if readings is None:
            readings = self.read_totals(self.matches.read("readings"))
        matches = self.read_matches()
        if self.probabilities is not None:
            scored = [part.read()["probability"].combine_chunks() for part in self.probabilities]
            column = pa.chunked_array(scored or [pa.nulls(len(matches), pa.float64())])
            matches = matches.append_column("probability", column)
        if self.min_count is None:
            is_kept = np.asarray(readings["term"].is_valid())
        else:
            is_kept = readings["total"].to_numpy() >= self.min_count
        matches = matches.filter(is_kept[matches["reading"].to_numpy()])
        return KeptMatches(self.text.first, matches, readings)

    def attach_sentences(
        self, occurrences: pa.Table, sentences: Sentences, once: bool = False
    ) -> pa.Table:
        """Return rows of ``list_occurrences`` as the first four columns of ``PACKED``.

        ``once`` is as in ``pack_surroundings``.
        """
        numbers = occurrences["sentence"].cast(pa.int64())
        rows = numbers.to_numpy() - self.text.first
        words, sources = pack_surroundings(sentences, rows, occurrences["words"], once)
        expressions = occurrences["expression"].cast(pa.string())
        columns = [numbers, expressions, words, sources]
        return pa.table(columns, ["sentence", "expression", "words", "source"])


@dataclass(frozen=True, eq=False)
class KeptMatches:
    """The occurrences in a block whose first sentence has the number ``first``."""

    first: int
    matches: pa.Table
    readings: pa.Table

    @cached_property
    def phrases(self) -> Phrases:
        """The tokens of each occurrence."""
        return Phrases.of(self.matches["tokens"])

    def look_up(self, name: str) -> np.ndarray:
        """Return, for each occurrence, a number from the row of its reading."""
        return self.readings[name].to_numpy()[self.matches["reading"].to_numpy()]

    def filter(self, is_wanted: Any) -> "KeptMatches":
        """Return some of the occurrences."""
        return KeptMatches(self.first, self.matches.filter(is_wanted), self.readings)

    def count_earlier(self) -> Indices:
        """Return how many occurrences of its expression stand before each one, in all the text."""
        ids, _ = number_keys(self.readings["key"].to_numpy())
        return self.look_up("before") + sum_earlier(ids[self.matches["reading"].to_numpy()])

    def list_terms(self) -> pa.ChunkedArray:
        """Return the expression that stands for each occurrence's term."""
        return self.readings["term"].take(self.matches["reading"])

    def list_occurrences(self, sentences: Sentences, has_words: bool = False) -> pa.Table:
        """Return the rows of ``occurrences.tsv`` in their order, with any ``words`` at the end.

        The text columns are dictionaries. An occurrence's *index* is its row in this table.
        """
        phrases, lemmas = self.phrases, sentences.encode("lemma")
        ids, firsts = number_keys(self.look_up("key"))
        names = phrases.take(firsts).join(lemmas)
        rows = sentences.rows[phrases.first]
        alphabetical = np.empty(len(names), np.int64)
        alphabetical[pc.sort_indices(names)] = np.arange(len(names))
        order = sort_stably(rows.astype(np.int64) * len(names) + alphabetical[ids])
        if "term" in self.readings.column_names:
            names = self.list_terms().take(firsts).combine_chunks()

        in_order = phrases.sort_tokens()
        numbers = pa.arange(self.first, self.first + len(sentences))
        columns = {
            "sentence": pa.DictionaryArray.from_arrays(rows, numbers),
            "expression": pa.DictionaryArray.from_arrays(ids, names),
            "source_words": _close_elisions(in_order.join_distinct(sentences.encode("form"))),
            "source_positions": in_order.join_distinct(sentences.encode("place")),
        }
        if "probability" in self.matches.column_names:
            columns["probability"] = self.matches["probability"]
        if has_words:
            columns["words"] = phrases.list_positions(sentences)
        return pa.table(columns).take(order)


def _close_elisions(phrases: pa.DictionaryArray) -> pa.DictionaryArray:
    """Write *appel d'offres* as the text does, with no space after its apostrophe."""
    closed = pc.replace_substring_regex(phrases.dictionary, "(\\pL['\u2019]) ", r"\1")
    return pa.DictionaryArray.from_arrays(phrases.indices, closed)
