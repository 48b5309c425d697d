"""Scorers by name, with each language's defaults."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.hearst.pair_counts import Measure
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.scorers.bhearst import BHearst, Combine, Normalise
from lexrel_dist.hypernymy.scorers.cloze import Cloze, Prior
from lexrel_dist.hypernymy.scorers.contrast import Contrast
from lexrel_dist.hypernymy.scorers.distributional import VectorScorerName
from lexrel_dist.hypernymy.scorers.padding import Padding
from lexrel_dist.hypernymy.scoring import Scorer

ModelScorerName = Literal["auto", "cloze", "contrast", "bhearst", "prior"]
ScorerName = Literal[ModelScorerName, VectorScorerName, Measure, "fused", "learned"]


@dataclass(frozen=True)
class ScorerChoice:
    """``None`` leaves the choice to the language."""

    scorer: ModelScorerName = "auto"
    patterns: Sequence[str] | None = None
    top_k: PositiveInt | None = None
    normalise: Normalise = "balanced"
    combine: Combine | None = None
    vocabulary: Sequence[str] | None = None
    seed: int = 0

    def build(self, language: HypernymyConfig) -> Scorer:
        if self.scorer == "auto":
            is_plain = self.patterns is not None or self.top_k or not language.contrast
            return replace(self, scorer="cloze" if is_plain else "contrast").build(language)
        if self.scorer == "contrast":
            if self.patterns is not None or not language.contrast:
                raise LexrelError(
                    "scorer=contrast takes its cues from the contrast key of the language's file. "
                    "For patterns= or a language without that key, use scorer=cloze."
                )
            return Contrast(language.contrast, language.forms)
        patterns = self._patterns(language)
        if self.scorer == "bhearst":
            padding = Padding(language.code, self.vocabulary, self.seed)
            combine = self.combine or language.bhearst.combine
            return BHearst(patterns, self.normalise, combine, padding)
        return Cloze(patterns) if self.scorer == "cloze" else Prior(patterns)

    def _patterns(self, language: HypernymyConfig) -> tuple[Pattern, ...]:
        if self.patterns is None:
            texts: Sequence[str] = language.patterns
            usual = language.bhearst.top_k if self.scorer == "bhearst" else 1
        else:
            texts, usual = self.patterns, len(self.patterns)
        top_k = max(1, self.top_k or usual)
        if top_k > len(texts):
            raise LexrelError(
                f"{top_k} pattern(s) must be used, but there are {len(texts)}. "
                "Give more with patterns=, or lower top_k."
            )
        return tuple(Pattern.parse(text) for text in texts[:top_k])


def control_for(language: HypernymyConfig, scorers: Sequence[Scorer] = ()) -> Scorer:
    """Return the hypernym-only control: the masked model's if one runs, or else a scorer's own."""
    if scorers and all(each.runs != "masked model" for each in scorers):
        for each in scorers:
            if control := each.hypernym_only():
                return control
    return ScorerChoice("prior").build(language)
