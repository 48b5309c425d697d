"""Translated occurrences against word links that people have made."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.text.tagged.columns import Lines
from lexrel_dist.text.tagged.reading import clean

LINKS = re.compile(r"(\d+-\d+\s*)+")


@dataclass(frozen=True)
class LinkedPair:
    """Two sentences as words, and pairs of their positions, from 1."""

    sides: tuple[list[str], list[str]]
    links: list[tuple[int, int]]

    def swapped(self) -> "LinkedPair":
        return LinkedPair(self.sides[::-1], [(b, a) for a, b in self.links])


def read_links(name: str, lines: Lines) -> list[LinkedPair]:
    """As in XL-WA: two tokenised sentences and links such as 0-0 1-2, between tabs."""
    pairs = []
    for number, line in lines:
        first, second, links, *_ = *map(clean, line.split("\t")), "", "", ""
        if links and not LINKS.fullmatch(links):
            raise LexrelError(
                f"{name}, line {number}: expected two sentences and links such as '0-0 1-2', "
                "between tabs."
            )
        positions = [(int(a) + 1, int(b) + 1) for a, b in re.findall(r"(\d+)-(\d+)", links)]
        pairs.append(LinkedPair((first.split(), second.split()), positions))
    return pairs


def link_measures(
    occurrences: Sequence[Mapping[str, str]], gold: Sequence[LinkedPair], particles: Collection[str]
) -> dict[str, dict[str, Any]]:
    """The links cover the corpus's first sentences, and may name either language first.

    An answer is right when all its words, particles aside, are linked to the expression's, and
    each of those that has links is covered. An occurrence with no links is left out.
    """
    covered = [row for row in occurrences if int(row["sentence"]) <= len(gold)]
    oriented = (each for each in (gold, [p.swapped() for p in gold]) if _fits(covered, each))
    if not (pairs := next(oriented, None)):
        raise LexrelError(
            "The links are not for the result's sentences. Translate the linked sentences as they "
            "are tokenised, alone or at the start of the corpus."
        )
    judged = right = silent = 0
    for row in covered:
        pair, answer = pairs[int(row["sentence"]) - 1], _positions(row["target_positions"])
        linked = [
            {b for a, b in pair.links if a == at} for at in _positions(row["source_positions"])
        ]
        if any(linked):
            words = zip(answer, row["target_words"].split(), strict=False)
            core = {at for at, word in words if word.lower() not in particles}
            is_covered = all(places.intersection(answer) for places in linked if places)
            right += is_covered and core <= set().union(*linked)
            judged, silent = judged + 1, silent + (not answer)
    if not judged:
        raise LexrelError("No occurrence has links. Translate with other patterns, or min_count=1.")
    counts = {"judged": judged, "right": right, "no_translation": silent}
    return {"occurrences": counts | {"accuracy": 100 * right / judged}}


def _fits(occurrences: Iterable[Mapping[str, str]], gold: Sequence[LinkedPair]) -> bool:
    return all(
        word in "".join(gold[int(row["sentence"]) - 1].sides[0][at - 1 : at])
        for row in occurrences
        for at, word in zip(
            _positions(row["source_positions"]), row["source_words"].split(), strict=False
        )
    )


def _positions(cell: str) -> list[int]:
    return list(map(int, cell.split()))
