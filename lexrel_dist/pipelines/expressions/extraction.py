"""The stages that find expressions in each part of a text, and measure them over all of it."""

import logging
import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.language import Language
from lexrel_dist.mwe.extraction.candidates import (
    CANDIDATES,
    Keys,
    compute_pair_keys,
    describe,
    frequent,
    measure,
    sum_key_counts,
)
from lexrel_dist.mwe.extraction.matching import Extent, find_matches
from lexrel_dist.mwe.extraction.measures import MEASURES, Floats
from lexrel_dist.mwe.forms.entries import HEADWORD_COLUMNS, add_headwords
from lexrel_dist.mwe.forms.rules import FormRules, load_form_rules
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.pipelines.empty_results import describe_losses, suspect_language
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.run_stats import RunStats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part, Stored, joint_fingerprint
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tags import VERBS

log = logging.getLogger(__name__)

MATCHES_PER_PARTITION = 3_000_000

_PLACES = ["source_words", "source_positions"]
_OCCURRENCE_COLUMNS = ["sentence", "expression", *_PLACES, "words"]


@dataclass(frozen=True)
class MatchExpressions(Task):
    """Runs the patterns on a part of tagged text, and counts each of its words by its key."""

    name, version = "expression_matches", 2
    tables = {
        "matches": ["row", "expression", "words", "keys", "has_gap", *_PLACES, "hash"],
        "words": ["key", "count"],
    }
    unit = "sentences"

    text: Part
    patterns: Sequence[Group]
    extent: Extent

    def parameters(self) -> Mapping[str, Any]:
        return {"patterns": list(map(str, self.patterns)), "match": self.extent}

    def inputs(self) -> Mapping[str, str]:
        return {"part": self.text.sha256}

    def size(self) -> int:
        return self.text.rows

    def run(self, writer: StageWriter) -> None:
        sentences = Sentences(self.text.read())
        matches = describe(find_matches(sentences, self.patterns, self.extent), sentences)
        hashes = [zlib.crc32(each.encode()) for each in matches["expression"].to_pylist()]
        writer.add(matches.append_column("hash", pa.array(hashes, pa.uint32())), "matches")
        keys, counts = np.unique(sentences.word_keys, return_counts=True)
        writer.add(pa.table({"key": keys, "count": counts}), "words", use_dictionary=False)
        writer.totals.update(
            sentences=len(sentences), tokens=int(counts.sum()), matches=len(matches)
        )


@dataclass(frozen=True)
class MeasureCandidates(Task):
    """Counts and measures the expressions whose hash falls in one partition, and names them."""

    name, version = "candidates", 2
    tables = {
        "candidates": [*CANDIDATES.names, *HEADWORD_COLUMNS],
        "occurrences": _OCCURRENCE_COLUMNS,
    }
    libraries = ("wordfreq",)
    unit = "partitions"

    text: TaggedText
    matches: Sequence[Stored]
    partition: int
    partitions: int
    min_count: int
    rules: FormRules

    def parameters(self) -> Mapping[str, Any]:
        return {
            "partition": self.partition,
            "partitions": self.partitions,
            "min_count": self.min_count,
            "measures": list(MEASURES),
            "forms": asdict(self.rules),
        }

    def inputs(self) -> Mapping[str, str]:
        return {"matches": joint_fingerprint(self.matches)}

    def run(self, writer: StageWriter) -> None:
        found = pa.concat_tables(map(self._own_matches, self.matches, self.text.firsts.tolist()))
        kept = frequent(found, self.min_count)
        tokens = sum(each.totals["tokens"] for each in self.matches)
        candidates = measure(kept, self._count_in_text, tokens)
        candidates = add_headwords(candidates, kept, self.text.in_parts(), self.rules)
        writer.add(candidates, "candidates")
        writer.add(kept.select(_OCCURRENCE_COLUMNS), "occurrences")
        writer.totals.update(candidates=len(candidates), occurrences=len(kept))
        writer.dropped["occurrences: of a candidate rarer than min_count"] = len(found) - len(kept)

    def _own_matches(self, matches: Stored, first_sentence: int) -> pa.Table:
        table = matches.read("matches")
        table = table.filter(table["hash"].to_numpy() % self.partitions == self.partition)
        return table.append_column("sentence", pa.array(table["row"].to_numpy() + first_sentence))

    def _count_in_text(self, wanted: Keys, distance: int) -> Floats:
        """Count words in the whole text or, for a distance above 0, pairs of words so far apart."""
        if distance:
            pairs = (compute_pair_keys(sentences, distance) for sentences in self.text.in_parts())
            return sum_key_counts(wanted, ((keys, 1) for keys in pairs))
        tables = (each.read("words") for each in self.matches)
        return sum_key_counts(
            wanted, ((t["key"].to_numpy(), t["count"].to_numpy()) for t in tables)
        )


@dataclass(frozen=True)
class Extraction:
    """Candidates in alphabetical order, and their occurrences in the order of the text."""

    candidates: pa.Table
    occurrences: pa.Table
    stats: RunStats


def extract_candidates(
    text: TaggedText,
    patterns: Sequence[Group],
    extent: Extent,
    min_count: int,
    runner: StageRunner,
    language: Language,
) -> Extraction:
    """Run both stages, and gather their results on the driver."""
    if not text.parts:
        raise LexrelError(
            f"The corpus has no sentences: {describe_losses(text.dropped)}. Check the path and "
            "corpus_format=."
        )
    matching = [MatchExpressions(part, patterns, extent) for part in text.parts]
    matches = runner.build("Matching", matching)
    match_count = sum(each.totals["matches"] for each in matches)
    count = math.ceil(match_count / MATCHES_PER_PARTITION) or 1
    rules = load_form_rules(language.code)
    measuring = [MeasureCandidates(text, matches, n, count, min_count, rules) for n in range(count)]
    measured = runner.build("Measuring", measuring)
    candidates = pa.concat_tables(each.read("candidates") for each in measured)
    occurrences = pa.concat_tables(each.read("occurrences") for each in measured)
    return Extraction(
        candidates.sort_by("expression"),
        occurrences.sort_by([("sentence", "ascending"), ("expression", "ascending")]),
        RunStats(dropped=text.dropped).plus([*matches, *measured]),
    )


def warn_if_empty(found: Extraction, text: TaggedText, language: Language, min_count: int) -> None:
    """If there is no candidate, say what was read and at which step it was lost."""
    if len(found.candidates):
        return
    kept = found.stats.kept
    sample = next(text.in_parts())
    is_users_tagging = not any(sample.column("fine_pos").to_pylist())
    if kept["matches"]:
        cause = (
            f"The patterns match {kept['matches']:,} time(s), but no expression occurs "
            f"min_count={min_count} times. Lower min_count=."
        )
    elif (
        is_users_tagging
        and kept["tokens"]
        and {"NOUN", *VERBS}.isdisjoint(sample.column("upos").to_pylist())
    ):
        cause = "No word is tagged as a noun or a verb. Check the column and the set of the tags."
    else:
        cause = "The patterns match nothing."
    log.warning(
        "No candidate in %d sentence(s) of %d token(s). %s%s",
        kept["sentences"],
        kept["tokens"],
        cause,
        suspect_language(sample.print_all(), language),
    )
