"""Comparing scorers over several sets."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import rankdata

from lexrel_dist.hypernymy.datasets.pairs import parse_labels
from lexrel_dist.hypernymy.evaluation.ranking import Ranking
from lexrel_dist.models.tokenizer import Ints

# A column with more values than this is no kind of relation.
_MOST_KINDS = 30


def measures(scored: pa.Table, resamples: int, seed: int) -> dict[str, Any]:
    ranking = Ranking.of(scored)
    return {
        "average_precision": ranking.average_precision(),
        "interval": ranking.interval(resamples, seed),
        "unscored_percent": 100 * ranking.pairs["score"].null_count / len(ranking.pairs),
        "by_negative": by_negative(scored),
    }


def by_negative(scored: pa.Table) -> dict[str, float | None]:
    """AP of all the true pairs against the false ones of each ``relation``."""
    if "relation" not in scored.column_names:
        return {}
    labels = parse_labels(scored["label"])
    kinds = sorted(set(scored["relation"].filter(pc.invert(labels)).to_pylist()) - {""})
    if not 1 < len(kinds) <= _MOST_KINDS:
        return {}
    subsets = (scored.filter(pc.or_(labels, pc.equal(scored["relation"], k))) for k in kinds)
    return {k: Ranking.of(rows).average_precision() for k, rows in zip(kinds, subsets, strict=True)}


def standings(by_scorer: Mapping[str, list[float]]) -> dict[str, dict[str, float]]:
    """Over the sets: mean AP, mean rank, and the mean percentage by which each trails the best."""
    figures = np.array(list(by_scorer.values()))
    ranks = rankdata(-figures, axis=0)
    behind = 100 * (1 - figures / figures.max(axis=0))
    return {
        name: {
            "mean": float(figures[row].mean()),
            "mean_rank": float(ranks[row].mean()),
            "mean_percent_difference": float(behind[row].mean()),
        }
        for row, name in enumerate(by_scorer)
    }


def by_length(pairs: pa.Table, lengths: Ints) -> list[dict[str, float]]:
    """How many pairs have each number of pieces, and what percentage of them is true."""
    labels = pairs["label"].to_numpy()
    return [
        {
            "pieces": int(length),
            "pairs": int((lengths == length).sum()),
            "percent_true": 100 * float(labels[lengths == length].mean()),
        }
        for length in np.unique(lengths[lengths > 0])
    ]
