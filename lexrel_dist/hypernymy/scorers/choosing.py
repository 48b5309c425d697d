"""From the keys that a user gave, and the files that they name, to a scorer."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from pydantic import Field, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows
from lexrel_dist.hypernymy.calibration import read_calibration
from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.hearst import count_files as counted_pairs
from lexrel_dist.hypernymy.hearst.pair_counts import PairCounts
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.scorers.bhearst import Combine, Normalise
from lexrel_dist.hypernymy.scorers.choice import ModelScorerName, ScorerChoice, ScorerName
from lexrel_dist.hypernymy.scorers.counted import Counted, Fused
from lexrel_dist.hypernymy.scorers.distributional import Distributional, Embedding
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.text.word_lists import PATTERN_HEADINGS, read_words
from lexrel_dist.vectors import word_vectors

# A comment, or the empty cells that a spreadsheet adds.
_NOT_THE_PATTERN = re.compile(r"(^|\s)#.*|[,;]+$")
_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")
_USERS = {
    "weights": "the scorer learned",
    "vectors": "the scorers dive, delta_s, word2vec and word2vec_delta_s",
    "word2vec_vectors": "the scorers word2vec and word2vec_delta_s",
    "counts": "the scorers count, ppmi, spmi and fused",
}


@dataclass(frozen=True, kw_only=True)
class ScorerKeys:
    """The keys that the scorers read, in the jobs and in the API."""

    weights: str | None = None
    patterns: str | tuple[str, ...] | None = None
    top_k: PositiveInt | None = None
    normalise: Normalise = "balanced"
    combine: Combine | None = None
    vocabulary: str | tuple[str, ...] | None = None
    vectors: str | None = None
    word2vec_vectors: str | None = None
    counts: str | None = None
    svd_rank: Annotated[int, Field(ge=1, le=1000)] = 50

    def with_encoding(self, path: str) -> tuple[Location, str]:
        """Return a file of the user's, and the encoding to read it in."""
        return Location.parse(path), "utf-8"

    def are_for_masked_model(self, model: str | None) -> bool:
        """Tell whether a key was given that only a masked language model can honour."""
        gives_model = model is not None and not self.weights
        return bool(gives_model or self.patterns is not None or self.top_k or self.counts)


def make_scorer(
    name: ScorerName,
    keys: ScorerKeys,
    language: HypernymyConfig,
    model: str | None,
    calibration: str | None,
    seed: int,
) -> Scorer:
    """Return one scorer. ``auto`` also follows the scorer that a ``calibration`` was made for."""
    made_for = read_calibration(calibration).settings.get("scorer") if calibration else None
    maker = _Maker([name], keys, language, model, seed, calibrated_scorer=made_for)
    return maker.make_all()[name]


def make_scorers(
    names: Sequence[ScorerName],
    keys: ScorerKeys,
    language: HypernymyConfig,
    model: str | None,
    seed: int,
) -> dict[str, Scorer]:
    """Return several scorers, which share the files that they read."""
    return _Maker(names, keys, language, model, seed).make_all()


@dataclass(frozen=True)
class _Maker:
    names: Sequence[ScorerName]
    settings: ScorerKeys
    language: HypernymyConfig
    model: str | None
    seed: int
    calibrated_scorer: str | None = None
    keys_read: set[str] = field(default_factory=set)

    def make_all(self) -> dict[str, Scorer]:
        scorers = {str(name): self.make(name) for name in self.names}
        for key, users in _USERS.items():
            if getattr(self.settings, key) and key not in self.keys_read:
                names = ", ".join(self.names)
                raise LexrelError(f"{key}= has no use for {names}. It is for {users}.")
        return scorers

    def make(self, name: ScorerName) -> Scorer:
        match name:
            case "learned":
                return self._learned()
            case "dive":
                return Distributional(name, similarity=self._dive, generality=self._dive)
            case "delta_s":
                return Distributional(name, generality=self._dive)
            case "word2vec":
                return Distributional(name, similarity=self._word2vec)
            case "word2vec_delta_s":
                return Distributional(name, similarity=self._word2vec, generality=self._dive)
            case "count" | "ppmi" | "spmi":
                return Counted(name, self._counts)
            case "fused":
                return Fused(self._with_model("auto"), self._counts)
            case "auto" if self.settings.counts:
                return self.make("fused")
            case "auto" if self._defaults_to_learned:
                return self._learned()
            case _:
                return self._with_model(name)

    @property
    def _defaults_to_learned(self) -> bool:
        fits_calibration = self.calibrated_scorer in (None, "learned")
        return fits_calibration and not self.settings.are_for_masked_model(self.model)

    def _learned(self) -> Scorer:
        # Here, since they import PyTorch, which scoring with vectors or counts does not need.
        from lexrel_dist.hypernymy.learned.scorer import Learned
        from lexrel_dist.hypernymy.learned.weights import load_weights

        self.keys_read.add("weights")
        # Beside scorers that run a masked model, model= is meant for those.
        is_alone = {"cloze", "contrast", "bhearst", "prior", "fused"}.isdisjoint(self.names)
        if "auto" in self.names and not self._defaults_to_learned:
            is_alone = False
        return Learned(load_weights(self.settings.weights), self.model if is_alone else None)

    def _with_model(self, name: ModelScorerName) -> Scorer:
        settings, vocabulary = self.settings, self.settings.vocabulary
        if isinstance(vocabulary, str):
            vocabulary = tuple(read_words(*settings.with_encoding(vocabulary)))
        # Beside other scorers, the patterns are meant for those.
        keeps_its_cues = name in ("auto", "contrast") and len(self.names) > 1
        choice = ScorerChoice(
            name,
            None if keeps_its_cues else patterns_from(settings.patterns, settings.with_encoding),
            None if keeps_its_cues else settings.top_k,
            settings.normalise,
            settings.combine,
            vocabulary,
            self.seed,
        )
        return choice.build(self.language)

    @cached_property
    def _dive(self) -> Embedding:
        dive = self._vectors("vectors", "train_dive")
        if dive.vectors.matrix.min() < 0:
            raise LexrelError(
                f"{self.settings.vectors} has negative values, so it does not hold DIVE vectors. "
                "Pass those of jobs.train_dive, or use scorer=word2vec."
            )
        return dive

    @cached_property
    def _word2vec(self) -> Embedding:
        is_alone = {"dive", "delta_s", "word2vec_delta_s"}.isdisjoint(self.names)
        key = "vectors" if is_alone and not self.settings.word2vec_vectors else "word2vec_vectors"
        return self._vectors(key, "train_word2vec")

    @cached_property
    def _counts(self) -> PairCounts:
        source = self._file("counts", "count_hearst", counted_pairs.FILE)
        counts = counted_pairs.read_counted_pairs(source)
        return PairCounts.of(counts, self.settings.svd_rank, source.sha256())

    def _vectors(self, key: str, job: str) -> Embedding:
        source = self._file(key, job, word_vectors.FILE)
        return Embedding(word_vectors.read_vectors(source), source.sha256())

    def _file(self, key: str, job: str, name: str) -> Location:
        if not (given := getattr(self.settings, key)):
            raise LexrelError(f"This scorer needs {key}=FILE, from jobs.{job}.")
        self.keys_read.add(key)
        return Location.parse(given).or_inside(name)


def patterns_from(
    given: str | Sequence[str] | None, with_encoding: Callable[[str], tuple[Location, str]]
) -> Sequence[str] | None:
    """The value of ``patterns=``: a list, one pattern, or a file of them."""
    if not isinstance(given, str):
        return given
    source = Location.parse(given)
    is_file = source.is_file() or _LOOKS_LIKE_A_FILE.fullmatch(given)
    if not is_file:
        return (given,)
    patterns = []
    for number, text in _pattern_lines(*with_encoding(given)):
        try:
            patterns.append(str(Pattern.parse(text)))
        except LexrelError as error:
            raise LexrelError(f"{source}, line {number}: {error}") from error
    if not patterns:
        raise LexrelError(f"{source} has no patterns. Put one, such as 'x is a y', on each line.")
    return patterns


def _pattern_lines(source: Location, encoding: str) -> Iterator[tuple[int, str]]:
    """Each row's first cell. Patterns hold commas, so only a CSV file is split at them."""
    for line, cells in read_rows(source, encoding, None if is_csv(source) else "\t"):
        text = _NOT_THE_PATTERN.sub("", next(filter(None, cells)))
        if text and fold(text) not in PATTERN_HEADINGS:
            yield line, text
