"""What a file in ``conf/language`` says about scoring and discovering hypernyms."""

from dataclasses import dataclass, field

from lexrel_dist.hypernymy.probing.cues import Cue
from lexrel_dist.hypernymy.probing.forms import Forms
from lexrel_dist.hypernymy.scorers.keys import Combine


@dataclass(frozen=True)
class PaperChoices:
    """The settings that Paes 2021 chose for BHearst, and the set that ranked its patterns."""

    top_k: int
    combine: Combine
    development: str | None = None


@dataclass(frozen=True)
class HypernymyConfig:
    """A language's default model, and its patterns and cues for hypernymy.

    ``contrast`` and ``discovery`` hold the cues of the contrast scorer and of discovery. ``forms``
    defines the forms that cues ask for, and ``endings`` the regular inflections.
    """

    code: str
    model: str
    patterns: tuple[str, ...]
    bhearst: PaperChoices
    contrast: tuple[Cue, ...] = ()
    forms: Forms = field(default_factory=dict)
    discovery: tuple[Cue, ...] = ()
    endings: tuple[str, ...] = ()

    def stopwords(self) -> list[str]:
        """Return the stop words. Only a whole ``Language`` has any."""
        return []
