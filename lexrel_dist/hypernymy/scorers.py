"""Scorers by name, with each language's defaults."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.bhearst import BHearst, Combine, Normalise
from lexrel_dist.hypernymy.cloze import Cloze, Prior
from lexrel_dist.hypernymy.padding import Padding
from lexrel_dist.hypernymy.patterns import Pattern
from lexrel_dist.hypernymy.scoring import Scorer

ScorerName = Literal["cloze", "bhearst", "prior"]


@dataclass(frozen=True)
class PaperChoices:
    """What Paes 2021 chose for BHearst."""

    top_k: int
    combine: Combine


@dataclass(frozen=True)
class Language:
    """A file in ``conf/language``."""

    code: str
    model: str
    patterns: tuple[str, ...]
    bhearst: PaperChoices


@dataclass(frozen=True)
class ScorerChoice:
    """``None`` leaves the choice to the language."""

    scorer: ScorerName = "cloze"
    patterns: Sequence[str] | None = None
    top_k: int | None = None
    normalise: Normalise = "balanced"
    combine: Combine | None = None
    vocabulary: Sequence[str] | None = None
    seed: int = 0

    def build(self, language: Language) -> Scorer:
        patterns = self._patterns(language)
        if self.scorer == "bhearst":
            padding = Padding(language.code, self.vocabulary, self.seed)
            combine = self.combine or language.bhearst.combine
            return BHearst(patterns, self.normalise, combine, padding)
        return Cloze(patterns) if self.scorer == "cloze" else Prior(patterns)

    def _patterns(self, language: Language) -> tuple[Pattern, ...]:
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


def control_for(language: Language) -> Scorer:
    """The same control for every scorer, so that reports can be compared."""
    return ScorerChoice("prior").build(language)
