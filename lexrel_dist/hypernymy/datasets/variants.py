"""Harder or smaller versions of a labelled set."""

import random

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.datasets.negatives import switched
from lexrel_dist.hypernymy.datasets.pairs import parse_labels
from lexrel_dist.hypernymy.datasets.taxonomy import Pair, Taxonomy


def sample_rows(rows: pa.Table, count: int | None, seed: int) -> pa.Table:
    if count is None or count >= len(rows):
        return rows
    return rows.take(sorted(random.Random(seed).sample(range(len(rows)), count)))


def with_negatives(rows: pa.Table, kind: str, seed: int) -> pa.Table:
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
        true, false = switched(true, taxonomy, draw)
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


def _distinct(rows: pa.Table) -> list[Pair]:
    return sorted(set(zip(rows["hyponym"].to_pylist(), rows["hypernym"].to_pylist(), strict=True)))
