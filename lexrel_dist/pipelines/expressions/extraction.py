"""The order of the stages that match, count and measure the candidates of a text."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.definitions.stages import FindDefinitions, FoundDefinitions
from lexrel_dist.definitions.terms import add_definitions, finish_definitions, select_definitions
from lexrel_dist.errors import LexrelError, describe_losses
from lexrel_dist.language import Language
from lexrel_dist.mwe.decisions.applying import Reviewed
from lexrel_dist.mwe.extraction.candidates import warn_if_empty
from lexrel_dist.mwe.extraction.keys import hash_texts
from lexrel_dist.mwe.extraction.matched_blocks import MatchedBlock
from lexrel_dist.mwe.extraction.matching import Extent
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.extraction.ranking import list_tie_breaks, rank_candidates
from lexrel_dist.mwe.extraction.stages import (
    MatchExpressions,
    MeasureCandidates,
    ReturnToBlocks,
    TotalCounts,
)
from lexrel_dist.mwe.light_verbs.stages import ScoreLightVerbs, can_score
from lexrel_dist.mwe.patterns.pattern_sets import PatternSet, choose_patterns
from lexrel_dist.mwe.reports.entries import EXAMPLES
from lexrel_dist.mwe.reports.exports import ExportLimit
from lexrel_dist.mwe.reports.stages import FindExamples, read_found_examples
from lexrel_dist.mwe.terms.likeness import Encode, TermSpace
from lexrel_dist.mwe.terms.order import LearningOrder, order_terms
from lexrel_dist.mwe.terms.spellings import make_term_key
from lexrel_dist.mwe.terms.stages import CountSpellings, GroupVariants, ScoreTerms, add_termhood
from lexrel_dist.mwe.terms.words import TermBlock
from lexrel_dist.pipelines.corpus.find_definitions import plan_definitions
from lexrel_dist.pipelines.run_stats import RunStats
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.given_tables import store_table
from lexrel_dist.store.parts import Part, Stored, joint_fingerprint
from lexrel_dist.text.corpus.places import Stretch
from lexrel_dist.text.corpus.reading import TAGGED
from lexrel_dist.text.frequencies import has_word_list
from lexrel_dist.text.morphology import Morphology
from lexrel_dist.text.tagged.tagged_text import TaggedText

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Extraction:
    """The candidates of a text and their occurrences, all of which are in the store.

    Attributes:
        candidates: A stage whose main table has the candidates, in no order.
        blocks: The text's blocks, each of which can list its occurrences.
        fingerprint: Stands for the blocks' occurrences among the inputs of a stage.
        stats: What was kept and dropped.
        best_column: The best-informed column that has any value, for ``rank_by=auto``.
        definitions: Those in the text, if the candidates are terms.
        usage: The result of ``ScoreTerms``, if the candidates are terms.
        space: The vectors of the best terms, once ``add_likeness`` has given them.
    """

    candidates: Stored
    blocks: Sequence[MatchedBlock]
    fingerprint: str
    stats: RunStats
    best_column: str
    definitions: FoundDefinitions
    usage: Stored | None = None
    space: TermSpace | None = None

    def read_candidates(self) -> pa.Table:
        """Bring the candidates into this process: terms best first, and others alphabetically."""
        candidates = self.candidates.read()
        return candidates.sort_by(list_tie_breaks(candidates.column_names))


def extract_candidates(
    text: TaggedText,
    patterns: PatternSet,
    language: Language,
    runner: StageRunner,
    *,
    extent: Extent,
    min_count: int,
) -> Extraction:
    """Match, count and measure. The variants of a term count together."""
    if not text.parts:
        raise LexrelError(
            f"The corpus has no sentences: {describe_losses(text.dropped)}. Check the path and "
            "corpus_format=."
        )
    texts = text.blocks
    if patterns.finds_terms:
        morphology, only_terms = language.morphology, patterns.only_terms
        texts = [TermBlock(each.parts, each.first, morphology, only_terms) for each in texts]
    agrees = patterns.finds_terms and language.phrase_head != "last"
    matching = [
        MatchExpressions(block, patterns.patterns, extent, patterns.light_verbs, agrees)
        for block in texts
    ]
    defining, stretches = _plan_definitions(text, language) if patterns.finds_terms else ([], [])
    matches, defined_in = runner.build_together("Matching", [matching, defining])
    definitions = FoundDefinitions(defined_in, stretches)
    blocks = list(map(MatchedBlock, range(len(matches)), texts, matches))
    stats = RunStats(dropped=text.dropped).plus(matches)
    has_pairs = stats.kept.pop("trigrams") > 0
    matched = joint_fingerprint(matches)

    terms = None
    if patterns.finds_terms:
        defined = [row["term"] for row in select_definitions(definitions)[1]]
        terms = _group_terms(blocks, matched, min_count, defined, language.morphology, runner)
    sources: list[MatchedBlock | Part] = [*blocks, *(terms.parts_of("members") if terms else [])]
    counting = TotalCounts(sources, matched, has_pairs, terms.fingerprint if terms else "")
    totals = runner.group("Counting", counting)
    replies = return_to_blocks(totals, "", counting.replies, runner)
    least = None if terms else min_count
    blocks = [
        replace(each, totals=replies.get(each.number, []), min_count=least) for each in blocks
    ]

    scored = None
    if patterns.light_verbs:
        blocks, scored = _score_light_verbs(blocks, language, runner)
    rules, tokens = language.form_rules, stats.kept["tokens"]
    measuring = MeasureCandidates(
        blocks, totals.fingerprint, has_pairs, min_count, tokens, rules, probabilities=scored
    )
    measured = runner.group("Measuring", measuring)
    best_column = "probability" if measured.totals.get("with a probability") else "t"
    found = Extraction(measured, blocks, measured.fingerprint, stats, best_column, definitions)
    if terms:
        scoring = ScoreTerms([*blocks, *terms.parts_of("terms")], terms.fingerprint, rules)
        usage = runner.group("Scoring terms", scoring)
        merged = store_table(add_termhood(measured.read(), terms, usage), runner.store)
        found = replace(found, candidates=merged, best_column="termhood", usage=usage)

    stats.kept["candidates"] = sum(part.rows for part in found.candidates.parts)
    stats.kept["occurrences"] = measured.totals["occurrences"]
    if rare := stats.kept["matches"] - stats.kept["occurrences"]:
        stats.dropped["occurrences: of a candidate rarer than min_count"] = rare
    return found


def add_likeness(found: Extraction, encode: Encode | None, runner: StageRunner) -> Extraction:
    """Add to the termhood of any terms their likeness to the domain."""
    if found.usage is None:
        return found
    ranked = rank_candidates(found.read_candidates(), "termhood")
    space = TermSpace.of(ranked, encode)
    usage = found.usage.read()
    termhood = space.revise_termhood(usage.take(pc.index_in(ranked["expression"], usage["term"])))
    column = ranked.column_names.index("termhood")
    ranked = ranked.set_column(column, "termhood", pa.array(termhood))
    return replace(found, candidates=store_table(ranked, runner.store), space=space)


def define_terms(candidates: pa.Table, found: Extraction, morphology: Morphology) -> pa.Table:
    """Give any terms their definitions, and add the defined terms that no pattern has found."""
    if found.usage is None:
        return candidates
    defined = add_definitions(candidates, found.definitions, morphology)
    found.stats.kept["candidates"] += len(defined) - len(candidates)
    if count := len(defined["definition"].drop_null()):
        found.stats.kept["terms with a definition"] = count
    return defined


def order_entries(
    reviewed: Reviewed, found: Extraction, column: str, max_terms: int | None
) -> tuple[Reviewed, LearningOrder | None, ExportLimit | None]:
    """Let any terms' order learn from the decisions, and choose which entries are exported."""
    if found.space is None:
        return reviewed, None, ExportLimit.of(max_terms, terms=None)
    reviewed, order = order_terms(reviewed, found.space, found.stats.kept["tokens"], column)
    reviewed = replace(reviewed, candidates=finish_definitions(reviewed.candidates, reviewed.known))
    return reviewed, order, ExportLimit.of(max_terms, reviewed.candidates)


def extract_terms(
    text: TaggedText,
    language: Language,
    runner: StageRunner,
    count: int,
    min_count: int = 2,
    encode: Encode | None = None,
) -> tuple[pa.Table, list[Occurrence]]:
    """Return the terms as rows of ``candidates.tsv``, and a few examples of the best ``count``."""
    patterns = choose_patterns("terms", language.presets(), "utf-8")
    found = extract_candidates(
        text, patterns, language, runner, extent="shortest", min_count=min_count
    )
    warn_if_empty(found.stats.kept, text, min_count)
    found = add_likeness(found, encode, runner)
    terms = rank_candidates(found.read_candidates(), found.best_column)
    terms = define_terms(terms, found, language.morphology)
    is_defined = terms["definition"].is_valid().to_numpy()
    shown = terms["expression"].filter(is_defined | (np.arange(len(terms)) < count))
    return terms, find_examples(found, shown, runner)


def find_examples(
    found: Extraction, expressions: pa.ChunkedArray, runner: StageRunner, count: int = EXAMPLES
) -> list[Occurrence]:
    """Return the first ``count`` occurrences of each expression, in the order of the text."""
    wanted = store_table(pa.table({"key": hash_texts(expressions)}), runner.store)
    stages = [FindExamples(block, found.fingerprint, wanted, count) for block in found.blocks]
    return read_found_examples(runner.build("Finding examples", stages), count)


def return_to_blocks(
    stored: Stored, table: str, columns: pa.Schema, runner: StageRunner
) -> dict[int, list[Part]]:
    """Return each block's part of a table, whose first two columns are its address."""
    stage = ReturnToBlocks(stored.parts_of(table), stored.fingerprint, table, columns)
    return runner.group("Sorting by block", stage).group_parts()


def _plan_definitions(
    text: TaggedText, language: Language
) -> tuple[list[FindDefinitions], list[Stretch]]:
    """Return the stages that search the text's raw documents, and where each stands in its file."""
    placed = zip(text.documents, text.places.stretches, strict=False)
    raw = [(part, stretch) for part, stretch in placed if part.table != TAGGED]
    stages = plan_definitions([part for part, _ in raw], language)
    return stages, [stretch for _, stretch in raw] if stages else []


def _group_terms(
    blocks: Sequence[MatchedBlock],
    matches: str,
    min_count: int,
    defined: Sequence[str],
    morphology: Morphology,
    runner: StageRunner,
) -> Stored:
    """Return the result of ``GroupVariants``. ``matches`` is the fingerprint of the blocks."""
    if not has_word_list(morphology.code):
        message = "wordfreq has no list for '%s', so termhood ignores general language."
        log.warning(message, morphology.code)
    keys = sorted({make_term_key(term, morphology) for term in defined})
    counting = CountSpellings(blocks, matches, min_count, morphology, keys)
    spellings = runner.group("Counting spellings", counting)
    sources = [*spellings.parts_of("spellings"), *spellings.parts_of("definitions")]
    grouping = GroupVariants(sources, spellings, min_count, morphology, keys)
    return runner.group("Grouping variants", grouping)


def _score_light_verbs(
    blocks: Sequence[MatchedBlock], language: Language, runner: StageRunner
) -> tuple[list[MatchedBlock], str]:
    """Return the blocks with their matches' probabilities, and the fingerprint of those."""
    has_matches = any(block.matches.totals["matches"] for block in blocks)
    if not (has_matches and can_score(language.code)):
        return [replace(block, probabilities=[]) for block in blocks], joint_fingerprint([])
    stages = [
        [
            ScoreLightVerbs(part, block.matches.parts_of("by_part")[0], number, language.code)
            for number, part in enumerate(block.text.parts)
        ]
        for block in blocks
    ]
    scored = runner.build_together("Parsing", stages)
    with_probabilities = [
        replace(block, probabilities=[each.parts[0] for each in own])
        for block, own in zip(blocks, scored, strict=True)
    ]
    return with_probabilities, joint_fingerprint(chain.from_iterable(scored))
