"""What a file in ``conf/language`` says about a language."""

from dataclasses import dataclass, field
from importlib import resources

from lexrel_dist.counts.hearst import Grammar
from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.bhearst import Combine
from lexrel_dist.hypernymy.cues import Cue
from lexrel_dist.hypernymy.forms import Forms


@dataclass(frozen=True)
class PaperChoices:
    """What Paes 2021 chose for BHearst, and the set on which it ranked the patterns."""

    top_k: int
    combine: Combine
    development: str | None = None


@dataclass(frozen=True)
class DiveChoices:
    """k_f of the PMI filter and K of the objective."""

    pmi_threshold: float
    negatives: float


@dataclass(frozen=True)
class Language:
    code: str
    model: str
    patterns: tuple[str, ...]
    bhearst: PaperChoices
    contrast: tuple[Cue, ...] = ()
    forms: Forms = field(default_factory=dict)
    discovery: tuple[Cue, ...] = ()
    endings: tuple[str, ...] = ()
    dive: DiveChoices | None = None
    hearst: Grammar | None = None

    def stopwords(self) -> list[str]:
        file = resources.files("lexrel_dist.conf") / "stop_words" / f"{self.code}.txt"
        if not file.is_file():
            raise LexrelError(f"There are no stop words for '{self.code}'. Pass stopwords=FILE.")
        return file.read_text("utf-8").split()
