"""The keys that jobs share, as checked, frozen values."""

from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, NonNegativeInt, PositiveInt, with_config

from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.bhearst import Combine, Normalise
from lexrel_dist.hypernymy.scorers import Language, ScorerName
from lexrel_dist.mlm.runtime import Precision
from lexrel_dist.store.downloads import Downloads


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


@dataclass(frozen=True)
class ModelSettings(JobSettings):
    model: str
    device: Literal["auto", "cpu"]
    precision: Literal["auto", Precision]
    batch_tokens: PositiveInt | None


@dataclass(frozen=True)
class ScoringSettings(ModelSettings):
    pairs: str | None
    scorer: ScorerName
    patterns: str | tuple[str, ...] | None
    top_k: PositiveInt | None
    normalise: Normalise
    combine: Combine
    vocabulary: str | None


@dataclass(frozen=True)
class OntoptSettings(ScoringSettings):
    ontopt: str | None
