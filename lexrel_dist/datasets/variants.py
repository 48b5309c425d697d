"""Harder or smaller versions of a labelled set."""

import random

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.datasets.pairs import parse_labels
from lexrel_dist.datasets.taxonomy import Pair, Taxonomy
from lexrel_dist.errors import LexrelError

_SWAPS_PER_PAIR = 200


def sample_rows(rows: pa.Table, count: int | None, seed: int) -> pa.Table:
    if count is None or count >= len(rows):
        return rows
    return rows.take(sorted(random.Random(seed).sample(range(len(rows)), count)))


def against(rows: pa.Table, kind: str, seed: int) -> pa.Table:
    """The set's true pairs against as many false ones of one kind.

    ``switched`` and ``reversed`` are made from the true pairs. Any other kind is a value of the
    ``relation`` column. If there are fewer such pairs, the true ones are sampled to match.
    """
    draw, labels = random.Random(seed), parse_labels(rows["label"])
    if not (true := _distinct(rows.filter(labels))):
        raise LexrelError(f"The set has no true pairs to put against '{kind}' ones.")
    others = rows.filter(pc.invert(labels))
    kinds = sorted(set(others["relation"].to_pylist())) if "relation" in rows.schema.names else []
    taxonomy = Taxonomy({word: [word] for pair in true for word in pair}, links=true)
    if kind == "switched":
        true, false = _switched(true, taxonomy, draw)
    elif kind == "reversed":
        false = sorted(taxonomy.unrelated((y, x) for x, y in true))
    else:
        false = _distinct(others.filter(pc.field("relation") == kind)) if kind in kinds else []
        false = sorted(set(false) - set(true))
    if not (count := min(len(true), len(false))):
        choices = ", ".join(dict.fromkeys(["switched", "reversed", *kinds]))
        raise LexrelError(f"The set gives no false pairs of the kind '{kind}'. Try {choices}.")
    pairs = draw.sample(true, count) + draw.sample(false, count)
    return pa.table(
        {
            "hyponym": [x for x, _ in pairs],
            "hypernym": [y for _, y in pairs],
            "label": ["True"] * count + ["False"] * count,
            "relation": ["hyper"] * count + [kind] * count,
        }
    )


def _switched(
    true: list[Pair], taxonomy: Taxonomy, draw: random.Random
) -> tuple[list[Pair], list[Pair]]:
    """True and false pairs with the same words, each as often, so that no prior can help.

    Pairs trade hypernyms until both are false. One that finds no trade is left out on both sides.
    """
    above = {x: {y.lower() for y in (x, *taxonomy.hypernyms(x, len(true)))} for x, _ in true}
    false: dict[int, Pair] = {}
    taken: set[Pair] = set()
    for row in draw.sample(range(len(true)), len(true)):
        for _ in range(_SWAPS_PER_PAIR):
            if row in false:
                break
            other = draw.randrange(len(true))
            (x, y), (other_x, other_y) = true[row], false.get(other, true[other])
            traded = {row: (x, other_y), other: (other_x, y)}
            if all(b.lower() not in above[a] and (a, b) not in taken for a, b in traded.values()):
                taken.discard((other_x, other_y))
                taken.update(traded.values())
                false |= traded
    return [true[row] for row in false], list(false.values())


def _distinct(rows: pa.Table) -> list[Pair]:
    return sorted(set(zip(rows["hyponym"].to_pylist(), rows["hypernym"].to_pylist(), strict=True)))
