"""Measuring translated occurrences against word links that people have made."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.text.cleaning import clean_line
from lexrel_dist.text.tagged.columns import Lines

LINKS = re.compile(r"(\d{1,9}-\d{1,9}\s*)+")


@dataclass(frozen=True)
class LinkedPair:
    """Two tokenised sentences, and the pairs of positions, from 1, that are linked."""

    sides: tuple[list[str], list[str]]
    links: list[tuple[int, int]]

    def swapped(self) -> "LinkedPair":
        """Return the same pair with the other language first."""
        return LinkedPair(self.sides[::-1], [(b, a) for a, b in self.links])


def read_links(name: str, lines: Lines) -> list[LinkedPair]:
    """Read lines as in XL-WA: two tokenised sentences and links like 0-0 1-2, between tabs."""
    pairs = []
    for number, line in lines:
        cells = [clean_line(cell) for cell in line.split("\t")]
        first, second, links = [*cells, "", ""][:3]
        if links and not LINKS.fullmatch(links):
            raise LexrelError(
                f"{name}, line {number}: expected two sentences and links such as '0-0 1-2', "
                "between tabs."
            )
        positions = [(int(a) + 1, int(b) + 1) for a, b in re.findall(r"(\d+)-(\d+)", links)]
        pairs.append(LinkedPair((first.split(), second.split()), positions))
    return pairs


def evaluate_against_links(
    occurrences: Sequence[Mapping[str, str]], gold: Sequence[LinkedPair], particles: Collection[str]
) -> dict[str, dict[str, Any]]:
    """Return how many occurrences are translated as the gold links say.

    The links cover the corpus's first sentences, and may name either language first. A translation
    is right if all its words, particles aside, are linked to the expression, and it covers each
    word of the expression that has links. An occurrence with no links is left out.
    """
    covered = [row for row in occurrences if int(row["sentence"]) <= len(gold)]
    swapped = [pair.swapped() for pair in gold]
    pairs = next((each for each in (gold, swapped) if _matches_sources(covered, each)), None)
    if not pairs:
        raise LexrelError(
            "The links are not for the result's sentences. Translate the linked sentences as they "
            "are tokenised, alone or at the start of the corpus."
        )
    judged = right = untranslated = 0
    for row in covered:
        pair = pairs[int(row["sentence"]) - 1]
        answer = _parse_positions(row["target_positions"])
        linked = [
            {target for source, target in pair.links if source == at}
            for at in _parse_positions(row["source_positions"])
        ]
        if not any(linked):
            continue
        words = zip(answer, row["target_words"].split(), strict=False)
        core = {at for at, word in words if word.lower() not in particles}
        is_covered = all(places.intersection(answer) for places in linked if places)
        judged += 1
        if is_covered and core <= set().union(*linked):
            right += 1
        if not answer:
            untranslated += 1
    if not judged:
        raise LexrelError("No occurrence has links. Translate with other patterns, or min_count=1.")
    counts = {"judged": judged, "right": right, "no_translation": untranslated}
    return {"occurrences": counts | {"accuracy": 100 * right / judged}}


def _matches_sources(occurrences: Iterable[Mapping[str, str]], gold: Sequence[LinkedPair]) -> bool:
    """Tell whether every occurrence's words stand at their positions in the first gold side."""
    for row in occurrences:
        positions = _parse_positions(row["source_positions"])
        for at, word in zip(positions, row["source_words"].split(), strict=False):
            gold_words = gold[int(row["sentence"]) - 1].sides[0]
            if word not in "".join(gold_words[at - 1 : at]):
                return False
    return True


def _parse_positions(cell: str) -> list[int]:
    return list(map(int, cell.split()))
