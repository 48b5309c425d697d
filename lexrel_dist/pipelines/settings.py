"""The keys that jobs share, as checked, frozen values."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt, with_config

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.calibration import Share
from lexrel_dist.hypernymy.scorers.choice import ScorerName
from lexrel_dist.hypernymy.scorers.choosing import ScorerKeys, make_scorer
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.language import Language
from lexrel_dist.models.runtime import Precision
from lexrel_dist.store.downloads import Downloads, PublishedFile
from lexrel_dist.store.results import recorded_files
from lexrel_dist.store.runs import open_store
from lexrel_dist.store.stages import Store
from lexrel_dist.text.word_lists import read_terms

_Item = TypeVar("_Item")
# A list, which may also be typed as one item or as items between commas.
Several = Annotated[
    tuple[_Item, ...],
    Field(min_length=1),
    BeforeValidator(lambda value: _items(value) if isinstance(value, str) else value),
]


def _items(text: str) -> list[str]:
    is_one = "," not in text or Location.parse(text).is_file()
    return [text] if is_one else [item.strip() for item in text.split(",")]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class JobSettings:
    language: Language
    out: str
    store: str
    data_dir: str | None
    encoding: str
    seed: NonNegativeInt
    cluster: Cluster

    def downloads(self) -> Downloads:
        data_dir = Location.parse(self.data_dir) if self.data_dir else None
        return Downloads(Location.parse(self.store), data_dir)

    def open_store(self) -> Store:
        return open_store(Location.parse(self.store))

    def with_encoding(self, path: str) -> tuple[Location, str]:
        """What a job wrote is UTF-8, whatever the user's own files are."""
        file = Location.parse(path)
        written = recorded_files(file.parent).values() if self.encoding != "utf-8" else []
        return file, "utf-8" if any(file.name in names for names in written) else self.encoding

    def stop_words(self, given: str | None) -> set[str]:
        """The value of ``stopwords=``: the language's, a file's, or none."""
        if given is None:
            return set(self.language.stopwords())
        words = [] if given == "none" else read_terms(*self.with_encoding(given))
        return {word.lower() for word in words}

    def given_or_published(self, given: str | None, published: PublishedFile) -> Location:
        source = Location.parse(given) if given else self.downloads().fetch(published)
        source.require_file()
        return source


@dataclass(frozen=True)
class ModelSettings(JobSettings):
    model: str | None
    device: Literal["auto", "cpu"]
    precision: Literal["auto", Precision]
    batch_tokens: PositiveInt | None

    @property
    def masked_model(self) -> str:
        return self.model or self.language.model


@dataclass(frozen=True)
class ScorerSettings(ModelSettings, ScorerKeys):
    vocabulary: str | None = field(default=None, kw_only=True)

    def make_scorer(self, name: ScorerName, calibration: str | None = None) -> Scorer:
        return make_scorer(name, self, self.language, self.model, calibration, self.seed)


@dataclass(frozen=True)
class ScoringSettings(ScorerSettings):
    pairs: str | None
    scorer: ScorerName
    calibration: str | None
    positive_share: Share


@dataclass(frozen=True)
class OntoptSettings(ScoringSettings):
    ontopt: str | None
