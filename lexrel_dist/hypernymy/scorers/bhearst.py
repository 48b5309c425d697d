"""BHearst (Paes 2021, section 4.1): the pseudo-likelihood of a pattern filled with the pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import scipy  # Its parts load on first use.

from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.probes import HyponymLogits, Prober, RemainingLogits
from lexrel_dist.hypernymy.probing.templates import Template
from lexrel_dist.hypernymy.scorers.keys import Combine, Normalise
from lexrel_dist.hypernymy.scorers.padding import Padding
from lexrel_dist.hypernymy.scorers.registry import ScorerInputs, register_scorer
from lexrel_dist.hypernymy.scoring import Floats, Plan, Scorer, Scores, first_reason, weighted_sum
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.text.word_lists import read_words


@dataclass(frozen=True)
class BHearst(Scorer):
    """Scores a pair by the pseudo-likelihood of each filled pattern, and combines their ranks.

    ``patterns`` are ordered best first. ``padding`` is used only with ``normalise="balanced"``.
    """

    patterns: tuple[Pattern, ...]
    normalise: Normalise
    combine: Combine
    padding: Padding

    needs_whole_list = True

    def plan(self, pairs: pa.Table, prober: Prober) -> Plan:
        plans = [self._plan_pattern(pattern, pairs, prober) for pattern in self.patterns]

        def combine(scores: Sequence[Scores]) -> Scores:
            by_pattern = np.stack([each.values for each in scores])
            return Scores(combine_ranks(by_pattern, self.combine), first_reason(scores))

        return Plan.joining(plans, combine)

    def settings(self) -> dict[str, Any]:
        patterns = [str(pattern) for pattern in self.patterns]
        settings = {"scorer": "bhearst", "patterns": patterns, "normalise": self.normalise}
        if len(patterns) > 1:
            settings["combine"] = self.combine
        if self.normalise == "balanced":
            settings |= self.padding.settings()
        return settings

    def _plan_pattern(self, pattern: Pattern, pairs: pa.Table, prober: Prober) -> Plan:
        if self.normalise == "none":
            return plan_raw_sums(pattern, pairs)
        template = Template(pattern, prober.tokenizer)
        lengths = template.lengths(pairs)
        balanced = self.normalise == "balanced"
        blocks = self.padding.blocks(lengths[lengths > 0], template) if balanced else []

        def normalise(scores: Sequence[Scores]) -> Scores:
            raw, *padding = scores
            sums = [raw.values]
            sum_lengths = [lengths]
            for block, block_scores in zip(blocks, padding, strict=True):
                sums.append(block_scores.values[: block.needed])
                sum_lengths.append(np.full(block.needed, block.length))
            normalised = subtract_log_z(np.concatenate(sums), np.concatenate(sum_lengths))
            return Scores(normalised[: len(pairs)], raw.reasons)

        tables = [pairs, *(block.pairs for block in blocks)]
        return Plan.joining([plan_raw_sums(pattern, table) for table in tables], normalise)


def plan_raw_sums(pattern: Pattern, pairs: pa.Table) -> Plan:
    """Mask each piece of the sentence in turn, and sum the raw logits of the true pieces."""
    halves = [Plan.probing(half(pattern), pairs) for half in (HyponymLogits, RemainingLogits)]
    return Plan.joining(halves, weighted_sum([1, 1]))


def subtract_log_z(sums: Floats, lengths: Ints) -> Floats:
    """Turn sums into log-probabilities among the pairs of the same length."""
    normalised = sums.copy()
    scored = ~np.isnan(sums)
    for length in np.unique(lengths[scored]):
        group = scored & (lengths == length)
        # Sorting keeps the rounding independent of the order of the rows.
        normalised[group] -= scipy.special.logsumexp(np.sort(sums[group]))
    return normalised


def combine_ranks(by_pattern: Floats, combine: Combine) -> Floats:
    """Return minus the combined rank of each pair, given a row of scores per pattern.

    A single pattern keeps its own scores.
    """
    if len(by_pattern) == 1:
        return by_pattern.ravel()
    scored = ~np.isnan(by_pattern).any(axis=0)
    ranks = scipy.stats.rankdata(-by_pattern[:, scored], axis=1)
    combined = np.full(by_pattern.shape[1], np.nan)
    if combine == "average_rank":
        combined[scored] = ranks.mean(axis=0)
    else:
        # Ties follow the best pattern. Ranks step by halves, so this adds less than one step.
        combined[scored] = ranks.min(axis=0) + (ranks[0] - 1) / (2 * ranks.shape[1])
    return -combined


@register_scorer(
    "bhearst", keys=["model", "patterns", "top_k", "normalise", "combine", "vocabulary"]
)
def make_bhearst(inputs: ScorerInputs) -> Scorer:
    """Make BHearst, with the language's settings for any key that is not given."""
    keys = inputs.keys
    paper = inputs.language.bhearst
    vocabulary = keys.vocabulary
    if isinstance(vocabulary, str):
        vocabulary = tuple(read_words(*inputs.user_table(vocabulary)))
    padding = Padding(inputs.language.code, vocabulary, inputs.seed)
    patterns = inputs.choose_patterns(usual_count=paper.top_k)
    return BHearst(patterns, keys.normalise, keys.combine or paper.combine, padding)
