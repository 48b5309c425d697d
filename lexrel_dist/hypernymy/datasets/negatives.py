"""False pairs of several kinds, from easy to hard."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from lexrel_dist.hypernymy.datasets.taxonomy import Pair, Taxonomy

Kind = Literal["random", "relations", "switched", "cohyponym", "reversed"]
Candidate = tuple[Pair, str]

_BATCH = 500
_FRUITLESS_BATCHES = 10
_TRADES_PER_PAIR = 200


@dataclass(frozen=True)
class Negatives:
    """Draws false pairs to go with ``positives``. None is true in ``taxonomy``, at any height."""

    positives: list[Pair]
    taxonomy: Taxonomy
    draw: random.Random

    def take(
        self, kind: Kind, count: int | None, is_wanted: Callable[[Pair], bool]
    ) -> dict[Pair, str]:
        """Pairs with their relation: ``count`` of them, or as many as can be found."""
        candidates = self._candidates(kind)
        is_endless = kind not in ("relations", "reversed")
        found: dict[Pair, str] = {}
        fruitless = 0
        while len(found) < (count or float("inf")) and fruitless < _FRUITLESS_BATCHES:
            if not (batch := list(islice(candidates, max(_BATCH, (count or 0) - len(found))))):
                break
            fresh = self.taxonomy.unrelated(p for p, _ in batch if p not in found and is_wanted(p))
            found |= {pair: relation for pair, relation in batch if pair in fresh}
            fruitless = fruitless + 1 if is_endless and not fresh else 0
        return dict(islice(found.items(), count))

    def _candidates(self, kind: Kind) -> Iterator[Candidate]:
        if kind == "relations":
            return self._shuffled(list(self.taxonomy.related_pairs().items()))
        if kind == "reversed":
            return self._shuffled([((y, x), kind) for x, y in self.positives])
        return ((pair, kind) for pair in self._drawn(kind))

    def _drawn(self, kind: Kind) -> Iterator[Pair]:
        words = sorted({word for pair in self.positives for word in pair})
        choice = self.draw.choice
        while True:
            if kind == "random":
                yield choice(words), choice(words)
            elif kind == "switched":
                if not (false := switched(self.positives, self.taxonomy, self.draw)[1]):
                    return
                yield from self.draw.sample(false, len(false))
            else:
                word = choice(self.positives)[0]
                yield word, self.taxonomy.draw_sister(word, self.draw) or word

    def _shuffled(self, candidates: list[Candidate]) -> Iterator[Candidate]:
        self.draw.shuffle(candidates)
        return iter(candidates)


def switched(
    true: list[Pair], taxonomy: Taxonomy, draw: random.Random
) -> tuple[list[Pair], list[Pair]]:
    """True and false pairs with the same words, each as often, so that no prior can help.

    Pairs trade hypernyms until both are false. One that finds no trade is left out on both sides.
    """
    false: dict[int, Pair] = {}
    taken: set[Pair] = set()
    for row in draw.sample(range(len(true)), len(true)):
        for _ in range(_TRADES_PER_PAIR):
            if row in false:
                break
            other = draw.randrange(len(true))
            (x, y), (other_x, other_y) = true[row], false.get(other, true[other])
            traded = {row: (x, other_y), other: (other_x, y)}
            if len(taxonomy.unrelated(traded.values()) - taken) == 2:
                taken.discard((other_x, other_y))
                taken.update(traded.values())
                false |= traded
    return [true[row] for row in false], list(false.values())
