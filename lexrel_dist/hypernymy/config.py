"""What a file in ``conf/language`` says about scoring and discovering hypernyms."""

from dataclasses import dataclass, field
from typing import Literal

from lexrel_dist.hypernymy.inflections import Inflections
from lexrel_dist.hypernymy.phrases import PhraseRules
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
    defines the forms that cues ask for, and ``endings`` the regular inflections. ``phrase_head``
    says where a noun phrase has its head, and ``prepositions`` which words join its parts.
    ``top_word`` is the noun that everything is a kind of.
    """

    code: str
    model: str
    patterns: tuple[str, ...]
    bhearst: PaperChoices
    contrast: tuple[Cue, ...] = ()
    forms: Forms = field(default_factory=dict)
    discovery: tuple[Cue, ...] = ()
    endings: tuple[str, ...] = ()
    phrase_head: Literal["first", "last"] | None = None
    prepositions: tuple[str, ...] = ()
    top_word: str | None = None

    def phrase_rules(self) -> PhraseRules:
        """Return the rules that find the head of a term."""
        inflections = Inflections(self.code, self.endings)
        return PhraseRules(self.phrase_head, frozenset(self.prepositions), inflections)

    def stopwords(self) -> list[str]:
        """Return the stop words. Only a whole ``Language`` has any."""
        return []
