"""Measuring translated occurrences against word links that people have made."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.text.cleaning import clean_line
from lexrel_dist.text.morphology import part_elisions
from lexrel_dist.text.tagged.columns import Lines

LINKS = re.compile(r"(\d{1,9}-\d{1,9}(\s+|$))+")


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
        first, second, links = [*line.split("\t"), "", ""][:3]
        links = clean_line(links)
        if links and not LINKS.fullmatch(links):
            raise LexrelError(
                f"{name}, line {number}: expected two sentences and links such as '0-0 1-2', "
                "between tabs."
            )
        first_words, first_places = _clean_words(first)
        second_words, second_places = _clean_words(second)
        positions = [
            (first_places[int(a)], second_places[int(b)])
            for a, b in re.findall(r"(\d+)-(\d+)", links)
            if int(a) in first_places and int(b) in second_places
        ]
        pairs.append(LinkedPair((first_words, second_words), positions))
    return pairs


def _clean_words(sentence: str) -> tuple[list[str], dict[int, int]]:
    """Return the words as a job reads them, and the position from 1 of each index in the file.

    Cleaning removes a token such as a lone soft hyphen, which the links still count.
    """
    words: list[str] = []
    places = {}
    for index, token in enumerate(sentence.split()):
        if cleaned := clean_line(token).split():
            places[index] = len(words) + 1
            words += cleaned
    return words, places


def evaluate_against_links(
    occurrences: Sequence[Mapping[str, str]], gold: Sequence[LinkedPair], particles: Collection[str]
) -> dict[str, dict[str, Any]]:
    """Return how many occurrences are translated as the gold links say.

    The links cover the corpus's first sentences, and may name either language first. A translation
    is right if all its words, particles aside, are linked to the expression, and it covers each
    word of the expression that has links. An occurrence with no links is left out. So is one
    that was not aligned because its expression had enough others, and those are counted.
    """
    covered = [row for row in occurrences if int(row["sentence"]) <= len(gold)]
    swapped = [pair.swapped() for pair in gold]
    pairs = next((each for each in (gold, swapped) if _matches_sources(covered, each)), None)
    if not pairs:
        raise LexrelError(
            "The links are not for the result's sentences. Translate the linked sentences as they "
            "are tokenised, alone or at the start of the corpus."
        )
    judged = right = untranslated = skipped = 0
    for row in covered:
        pair = pairs[int(row["sentence"]) - 1]
        answer = _parse_positions(row["target_positions"])
        linked = [
            {target for source, target in pair.links if source == at}
            for at in _parse_positions(row["source_positions"])
        ]
        if not any(linked):
            continue
        if row.get("aligned") == "no":
            skipped += 1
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
    if skipped:
        counts["not_aligned"] = skipped
    return {"occurrences": counts | {"accuracy": 100 * right / judged}}


def _matches_sources(occurrences: Iterable[Mapping[str, str]], gold: Sequence[LinkedPair]) -> bool:
    """Tell whether every occurrence's words stand at their positions in the first gold side."""
    for row in occurrences:
        positions = _parse_positions(row["source_positions"])
        words = row["source_words"].split()
        if len(words) < len(positions):  # An elided word is written together with the next.
            words = part_elisions(row["source_words"]).split()
        gold_words = gold[int(row["sentence"]) - 1].sides[0]
        for at, word in zip(positions, words, strict=False):
            if part_elisions(word).strip() not in part_elisions("".join(gold_words[at - 1 : at])):
                return False
    return True


def _parse_positions(cell: str) -> list[int]:
    return list(map(int, cell.split()))
