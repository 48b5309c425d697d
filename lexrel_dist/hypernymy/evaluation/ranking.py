"""How well scores rank true pairs above false ones."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import default_rng
from numpy.typing import NDArray

from lexrel_dist.files.columns import code_column
from lexrel_dist.hypernymy.datasets.pairs import parse_labels


@dataclass(frozen=True)
class Ranking:
    """Labelled pairs with their scores: ``hyponym``, ``hypernym``, ``label`` and ``score``."""

    pairs: pa.Table

    @classmethod
    def of(cls, scored: pa.Table) -> "Ranking":
        """Make a ranking from scored rows, dropping repeated rows and those without a label."""
        labels = parse_labels(scored["label"])
        if "score" not in scored.column_names:
            scored = scored.append_column("score", pa.nulls(len(scored), pa.float64()))
        rows = scored.select(["hyponym", "hypernym", "score"]).append_column("label", labels)
        if labels.null_count:
            rows = rows.filter(labels.is_valid())
        keys = np.zeros(len(rows), np.int64)
        for name in ("hyponym", "hypernym", "label"):
            column = code_column(rows[name])
            keys *= len(column.dictionary)
            keys += column.indices.to_numpy()
        firsts = np.unique(keys, return_index=True)[1]
        return cls(rows if len(firsts) == len(rows) else rows.take(np.sort(firsts)))

    @property
    def labels(self) -> NDArray[np.bool_]:
        return np.asarray(self.pairs["label"].to_numpy(), bool)

    @property
    def scores(self) -> NDArray[np.float64]:
        """The score of each pair. Unscored pairs tie for last place."""
        lowest = pc.min(self.pairs["score"]).as_py() or 0
        return np.asarray(self.pairs["score"].fill_null(lowest - 1.0).to_numpy(), np.float64)

    @property
    def has_both_labels(self) -> bool:
        return bool(self.labels.any() and not self.labels.all())

    def average_precision(self) -> float | None:
        """Return the AP from 0 to 100, or None unless both labels occur. Ties share a rank."""
        if not self.has_both_labels:
            return None
        return _average_precision(self.labels, self.scores)

    def interval(self, resamples: int, seed: int) -> tuple[float, float]:
        """Return a 95% bootstrap interval of the AP, resampling true and false pairs apart."""
        from scipy.stats import bootstrap  # It is slow to import, and most runs never need it.

        samples = [self.scores[self.labels], self.scores[~self.labels]]
        labels = np.arange(len(self.pairs)) < len(samples[0])

        def average_precision(*drawn: NDArray[np.float64]) -> float:
            scores = [each[: len(sample)] for each, sample in zip(drawn, samples, strict=True)]
            return _average_precision(labels, np.concatenate(scores))

        # SciPy takes no sample of one value, so such a one is doubled here and halved above.
        given = [sample.repeat(2) if len(sample) == 1 else sample for sample in samples]
        result = bootstrap(
            given,
            average_precision,
            n_resamples=max(2, resamples),
            batch=1,
            method="percentile",
            rng=default_rng(seed),
        )
        low, high = result.confidence_interval
        return float(low), float(high)

    def chance(self) -> float | None:
        """Return the average precision of giving every pair the same score."""
        return 100 * float(self.labels.mean()) if self.has_both_labels else None

    def precision_recall(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the precision and the recall at each true pair's score, from the lowest up."""
        return _precision_recall(self.labels, self.scores)

    def worst_errors(self, label: bool, count: int) -> pa.Table:
        """Return the lowest-ranked true pairs or the highest-ranked false ones, with ranks."""
        worst = best_rows(self.pairs.filter(self.labels == label), count, lowest=label)
        scores = self.scores
        ranks = [1 + int((scores > score).sum()) for score in worst["score"].to_pylist()]
        return worst.append_column("rank", pa.array(ranks, pa.int64()))


def best_rows(scored: pa.Table, count: int, lowest: bool = False) -> pa.Table:
    """Return the rows with the highest or else the lowest scores, the most extreme first."""
    scores = scored["score"].to_numpy()
    keys = scores if lowest else -scores  # Rows with no score are NaN, which sorts last.
    count = min(count, len(scored) - scored["score"].null_count)
    if not count:
        return scored[:0]
    cutoff = np.partition(keys, count - 1)[count - 1]
    rows = np.flatnonzero(keys <= cutoff)
    order = np.argsort(keys[rows], kind="stable")
    return scored.take(rows[order[:count]])


def _precision_recall(
    labels: NDArray[np.bool_], scores: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the precision and the recall of accepting all that score as high as each true pair.

    scikit-learn's curve has the same points, but takes about 100 bytes for each pair.
    """
    thresholds = np.sort(scores[labels])
    accepted = len(scores) - np.searchsorted(np.sort(scores), thresholds)
    right = len(thresholds) - np.searchsorted(thresholds, thresholds)
    return right / accepted, right / len(thresholds)


def _average_precision(labels: NDArray[np.bool_], scores: NDArray[np.float64]) -> float:
    precision, _ = _precision_recall(labels, scores)
    return 100 * float(precision.mean())
