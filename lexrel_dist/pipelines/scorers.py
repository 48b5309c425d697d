"""From settings, and the files that they name, to a scorer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexrel_dist.counts.pair_counts import PairCounts
from lexrel_dist.datasets import counted_pairs
from lexrel_dist.datasets.words import read_words
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows
from lexrel_dist.hypernymy.counted import Counted, Fused
from lexrel_dist.hypernymy.distributional import Distributional, Embedding
from lexrel_dist.hypernymy.patterns import Pattern
from lexrel_dist.hypernymy.scorers import ModelScorerName, ScorerChoice, ScorerName
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.mwe.pattern_sets import PATTERN_HEADINGS
from lexrel_dist.pipelines.settings import JobSettings, ScorerSettings
from lexrel_dist.vectors import word_vectors

# A comment, or the empty cells that a spreadsheet adds.
_NOT_THE_PATTERN = re.compile(r"(^|\s)#.*|[,;]+$")
_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")
_USERS = {
    "vectors": "the scorers dive, delta_s, word2vec and word2vec_delta_s",
    "word2vec_vectors": "the scorers word2vec and word2vec_delta_s",
    "counts": "the scorers count, ppmi, spmi and fused",
}


def scorer_from(name: ScorerName, settings: ScorerSettings) -> Scorer:
    return scorers_from([name], settings)[name]


def scorers_from(names: Sequence[ScorerName], settings: ScorerSettings) -> dict[str, Scorer]:
    """They share the files that they read."""
    maker = _Maker(names, settings)
    scorers = {str(name): maker.make(name) for name in names}
    for key, users in _USERS.items():
        if getattr(settings, key) and key not in maker.keys_read:
            raise LexrelError(f"{key}= has no use for {', '.join(names)}. It is for {users}.")
    return scorers


@dataclass(frozen=True)
class _Maker:
    names: Sequence[ScorerName]
    settings: ScorerSettings
    keys_read: set[str] = field(default_factory=set)

    def make(self, name: ScorerName) -> Scorer:
        match name:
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
            case _:
                return self._with_model(name)

    def _with_model(self, name: ModelScorerName) -> Scorer:
        settings, vocabulary = self.settings, None
        if settings.vocabulary:
            vocabulary = read_words(*settings.with_encoding(settings.vocabulary))
        # Beside other scorers, the patterns are meant for those.
        keeps_its_cues = name in ("auto", "contrast") and len(self.names) > 1
        choice = ScorerChoice(
            name,
            None if keeps_its_cues else patterns_from(settings.patterns, settings),
            None if keeps_its_cues else settings.top_k,
            settings.normalise,
            settings.combine,
            vocabulary,
            settings.seed,
        )
        return choice.build(settings.language)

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


def patterns_from(given: str | Sequence[str] | None, settings: JobSettings) -> Sequence[str] | None:
    """The value of ``patterns=``: a list, one pattern, or a file of them."""
    if not isinstance(given, str):
        return given
    source = Location.parse(given)
    is_file = source.is_file() or _LOOKS_LIKE_A_FILE.fullmatch(given)
    if not is_file:
        return (given,)
    patterns = []
    for number, text in _pattern_lines(source, settings.encoding):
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
