"""From settings, and the files that they name, to a scorer."""

import re
from collections.abc import Sequence

from lexrel_dist.datasets.words import read_words
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import read_lines
from lexrel_dist.hypernymy.patterns import Pattern
from lexrel_dist.hypernymy.scorers import ScorerChoice, ScorerName
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.pipelines.settings import JobSettings, ScorerSettings

# A comment, a further column, or the empty cells that a spreadsheet adds.
_NOT_THE_PATTERN = re.compile(r"(^|\s)#.*|\t.*|[,;]+$")
_LOOKS_LIKE_A_FILE = re.compile(r"\S+|.*\.\w{2,4}")


def scorer_from(name: ScorerName, settings: ScorerSettings) -> Scorer:
    vocabulary = None
    if settings.vocabulary:
        vocabulary = read_words(Location.parse(settings.vocabulary), settings.encoding)
    choice = ScorerChoice(
        name,
        patterns_from(settings.patterns, settings),
        settings.top_k,
        settings.normalise,
        settings.combine,
        vocabulary,
        settings.seed,
    )
    return choice.build(settings.language)


def patterns_from(given: str | Sequence[str] | None, settings: JobSettings) -> Sequence[str] | None:
    """The value of ``patterns=``: a list, one pattern, or a file of them."""
    if not isinstance(given, str):
        return given
    source = Location.parse(given)
    is_file = source.is_file() or _LOOKS_LIKE_A_FILE.fullmatch(given)
    return read_patterns(source, settings.encoding) if is_file else (given,)


def read_patterns(source: Location, encoding: str) -> tuple[str, ...]:
    """One pattern a line; a comment starts with #."""
    patterns = []
    for number, line in enumerate(list(read_lines(source, encoding)), 1):
        if line := _NOT_THE_PATTERN.sub("", line.strip()):
            try:
                patterns.append(str(Pattern.parse(line)))
            except LexrelError as error:
                raise LexrelError(f"{source}, line {number}: {error}") from error
    if not patterns:
        raise LexrelError(f"{source} has no patterns. Put one, such as 'x is a y', on each line.")
    return tuple(patterns)
