"""A file in ``conf/language``."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.hearst.grammar import Grammar
from lexrel_dist.mwe.translation.particles import Particles
from lexrel_dist.text.tagged.tagger import Tagger
from lexrel_dist.text.word_lists import read_terms


@dataclass(frozen=True)
class DiveChoices:
    """k_f of the PMI filter, K of the objective, and the schedule."""

    pmi_threshold: float
    negatives: float
    steps: int
    learning_rate: float


@dataclass(frozen=True)
class Language(HypernymyConfig):
    dive: DiveChoices | None = None
    tagger: Tagger | None = None
    hearst: Grammar | None = None
    word_classes: Mapping[str, str] = field(default_factory=dict)
    expressions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    particles: Particles = field(default_factory=Particles)
    stop_words: str | None = None

    def stopwords(self) -> list[str]:
        """Those of the file ``stop_words``, or else the ones that we ship."""
        if self.stop_words:
            return [word.lower() for word in read_terms(Location.parse(self.stop_words), None)]
        file = resources.files("lexrel_dist.conf") / "stop_words" / f"{self.code}.txt"
        if not file.is_file():
            raise LexrelError(
                f"There are no stop words for '{self.code}'. Pass stopwords=FILE, or put "
                f"stop_words/{self.code}.txt in your --config-dir."
            )
        return file.read_text("utf-8").split()

    def presets(self) -> dict[str, list[str]]:
        """``expressions``, with each word class written out."""

        def written_out(text: str) -> str:
            return re.sub(r"<(\w+)>", lambda name: self.word_classes.get(name[1], name[0]), text)

        return {name: list(map(written_out, texts)) for name, texts in self.expressions.items()}

    def required_tagger(self) -> Tagger:
        if not self.tagger:
            raise LexrelError(
                f"The language '{self.code}' has no tagger for raw text. Add "
                "'tagger: {model: NAME}' to its file, with the name of a spaCy model."
            )
        return self.tagger
