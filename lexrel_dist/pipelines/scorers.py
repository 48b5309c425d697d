"""From settings, and the files that they name, to a scorer."""

import re

from lexrel_dist.datasets.words import read_words
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import read_lines
from lexrel_dist.hypernymy.patterns import Pattern
from lexrel_dist.hypernymy.scorers import ScorerChoice
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.pipelines.settings import ScoringSettings

_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")


def scorer_from(settings: ScoringSettings) -> Scorer:
    patterns, vocabulary = settings.patterns, None
    if isinstance(patterns, str):
        source = Location.parse(patterns)
        is_file = source.is_file() or _LOOKS_LIKE_A_FILE.fullmatch(patterns)
        patterns = read_patterns(source, settings.encoding) if is_file else (patterns,)
    if settings.vocabulary:
        vocabulary = read_words(Location.parse(settings.vocabulary), settings.encoding)
    choice = ScorerChoice(
        settings.scorer,
        patterns,
        settings.top_k,
        settings.normalise,
        settings.combine,
        vocabulary,
        settings.seed,
    )
    return choice.build(settings.language)


def read_patterns(source: Location, encoding: str) -> tuple[str, ...]:
    """One pattern a line; a line that starts with # is a comment."""
    patterns = []
    for number, line in enumerate([line.strip() for line in read_lines(source, encoding)], 1):
        if line and not line.startswith("#"):
            try:
                patterns.append(str(Pattern.parse(line)))
            except LexrelError as error:
                raise LexrelError(f"{source}, line {number}: {error}") from error
    if not patterns:
        raise LexrelError(f"{source} has no patterns. Put one, such as 'x is a y', on each line.")
    return tuple(patterns)
