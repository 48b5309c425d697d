"""From a lexicon to a labelled set of pairs. The defaults follow Paes 2021, section 4.2."""

import logging
import math
import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.datasets.negatives import Kind, Negatives
from lexrel_dist.hypernymy.datasets.taxonomy import Pair, Taxonomy, is_plain_word

log = logging.getLogger(__name__)

Split = Literal["random", "lexical"]
COLUMNS = ["hyponym", "hypernym", "label", "relation", "split"]


@dataclass(frozen=True)
class BuiltSet:
    """Rows with ``COLUMNS``, and how many pairs were left out, by reason."""

    rows: pa.Table
    dropped: dict[str, int]


@dataclass(frozen=True)
class DatasetRecipe:
    """``balance_over`` is a vocabulary in lower case; ``excluded`` holds ``unordered`` pairs."""

    negatives: Sequence[Kind] = ("random",)
    negatives_per_positive: float | None = None
    positives: int | None = None
    height: int = 1
    phrases: bool = False
    senses: int | None = None
    words: Collection[str] | None = None
    balance_over: Collection[str] | None = None
    excluded: Collection[frozenset[str]] = frozenset()
    split: Split = "random"
    validation_share: float = 0.1
    seed: int = 0

    def build(self, taxonomy: Taxonomy) -> BuiltSet:
        draw = random.Random(self.seed)
        dropped: Counter[str] = Counter()
        positives = self._positives(taxonomy, draw, dropped)
        rows = [(*pair, "True", "hyper") for pair in positives]
        negatives = self._negatives(Negatives(positives, taxonomy, draw))
        rows += [(*pair, "False", relation) for pair, relation in negatives.items()]
        draw.shuffle(rows)
        splits = self._splits([row[:2] for row in rows], draw)
        kept = [(*row, split) for row, split in zip(rows, splits, strict=True) if split]
        dropped["words in both splits"] = len(rows) - len(kept)
        columns = [pa.array([row[i] for row in kept], pa.string()) for i in range(len(COLUMNS))]
        return BuiltSet(pa.table(columns, COLUMNS), dict(+dropped))

    def _fault(self, pair: Pair, taxonomy: Taxonomy) -> str | None:
        parts = " ".join(pair).replace("-", " ").split() if self.phrases else pair
        if not all(map(is_plain_word, parts)):
            return "not alphabetic words" if self.phrases else "not single alphabetic words"
        if self.words is not None and not all(part in self.words for part in parts):
            return "a word is not common enough"
        if self.senses and max(map(taxonomy.senses, pair)) > self.senses:
            return "a word has too many senses"
        return "in an excluded set" if unordered(pair) in self.excluded else None

    def _positives(
        self, taxonomy: Taxonomy, draw: random.Random, dropped: Counter[str]
    ) -> list[Pair]:
        faults = {pair: self._fault(pair, taxonomy) for pair in taxonomy.pairs(self.height)}
        dropped.update(filter(None, faults.values()))
        if not (pairs := [pair for pair, fault in faults.items() if not fault]):
            reasons = "; ".join(f"{reason}: {count}" for reason, count in dropped.items())
            raise LexrelError(f"No hypernym pair is left ({reasons}). Loosen the filters.")
        if self.balance_over is not None:
            pairs = _balanced(pairs, self.balance_over, draw, dropped)
        sample = draw.sample(pairs, min(len(pairs), self.positives or len(pairs)))
        dropped["not in the sample"] = len(pairs) - len(sample)
        return sample

    def _negatives(self, source: Negatives) -> dict[Pair, str]:
        kinds = list(dict.fromkeys(self.negatives))
        total = math.ceil(len(source.positives) * (self.negatives_per_positive or 1))
        takes_all = kinds == ["relations"] and not (self.negatives_per_positive or self.positives)
        found: dict[Pair, str] = {}

        def is_wanted(pair: Pair) -> bool:
            return pair not in found and not self._fault(pair, source.taxonomy)

        for index, kind in enumerate(kinds):
            if not (share := len(range(index, total, len(kinds)))):
                continue
            count = None if takes_all else share
            taken = source.take(kind, count, is_wanted)
            if not taken:
                raise LexrelError(
                    f"The lexicon gives no negatives of the kind '{kind}'. Choose other "
                    "negatives=, or pass a larger lexicon."
                )
            if count and len(taken) < count:
                log.warning("Only %d of %d '%s' negatives exist.", len(taken), count, kind)
            found |= taken
        return found

    def _splits(self, pairs: list[Pair], draw: random.Random) -> list[str | None]:
        if self.split == "random":
            groups = list(dict.fromkeys(map(unordered, pairs)))
            validation = set(groups[: round(self.validation_share * len(groups))])
            return ["validation" if unordered(pair) in validation else "test" for pair in pairs]
        # A pair needs both its words on one side, so shares of pairs go as squares.
        weights = math.sqrt(self.validation_share), math.sqrt(1 - self.validation_share)
        words = [" ".join(pair).lower().replace("-", " ").split() for pair in pairs]
        distinct = sorted({word for each in words for word in each})
        drawn = draw.choices(["validation", "test"], weights, k=len(distinct))
        side = dict(zip(distinct, drawn, strict=True))
        return [side[each[0]] if len({*map(side.get, each)}) == 1 else None for each in words]


def unordered(pair: Pair) -> frozenset[str]:
    """A pair whatever its order and case, since a reversed test pair gives its label away."""
    return frozenset(normalise_term(word).lower() for word in pair)


def _balanced(
    pairs: list[Pair], vocabulary: Collection[str], draw: random.Random, dropped: Counter[str]
) -> list[Pair]:
    """As many pairs with both words outside the vocabulary as with both inside it."""
    by_known_words: list[list[Pair]] = [[], [], []]
    for pair in pairs:
        by_known_words[sum(word.lower() in vocabulary for word in pair)].append(pair)
    outside, mixed, inside = by_known_words
    if not (half := min(len(inside), len(outside))):
        raise LexrelError(
            f"The recipe needs pairs with both words in the vocabulary ({len(inside)} found) and "
            f"pairs with neither ({len(outside)} found). Check the lexicon and vocabulary=."
        )
    dropped["one word in the vocabulary and one outside"] = len(mixed)
    dropped["left over from the larger group"] = len(inside) + len(outside) - 2 * half
    return draw.sample(inside, half) + draw.sample(outside, half)
