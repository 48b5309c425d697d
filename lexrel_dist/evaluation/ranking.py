"""How well scores rank true pairs above false ones."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import default_rng
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, precision_recall_curve

from lexrel_dist.datasets.pairs import parse_labels


@dataclass(frozen=True)
class Ranking:
    """Labelled pairs with their scores: ``hyponym``, ``hypernym``, ``label`` and ``score``."""

    pairs: pa.Table

    @classmethod
    def of(cls, scored: pa.Table) -> "Ranking":
        """Rows with the same terms and label count once, and rows with no label do not count."""
        labels = parse_labels(scored["label"])
        if "score" not in scored.column_names:
            scored = scored.append_column("score", pa.nulls(len(scored), pa.float64()))
        rows = scored.select(["hyponym", "hypernym", "score"]).append_column("label", labels)
        keys = ["hyponym", "hypernym", "label"]
        distinct = rows.filter(labels.is_valid()).group_by(keys, use_threads=False)
        return cls(distinct.aggregate([("score", "max")]).rename_columns({"score_max": "score"}))

    @property
    def labels(self) -> NDArray[np.bool_]:
        return np.asarray(self.pairs["label"].to_numpy(), bool)

    @property
    def scores(self) -> NDArray[np.float64]:
        """Unscored pairs tie for last place."""
        lowest = pc.min(self.pairs["score"]).as_py() or 0
        return np.asarray(self.pairs["score"].fill_null(lowest - 1.0).to_numpy(), np.float64)

    @property
    def has_both_labels(self) -> bool:
        return bool(self.labels.any() and not self.labels.all())

    def average_precision(self) -> float | None:
        """From 0 to 100, with ties sharing a rank. It means nothing unless both labels occur."""
        if not self.has_both_labels:
            return None
        return 100 * float(average_precision_score(self.labels, self.scores))

    def interval(self, resamples: int, seed: int) -> tuple[float, float]:
        """The middle 95% of the AP when the true and the false pairs are each resampled."""
        order = np.argsort(-self.scores)  # Once, so that each later sort has nothing to do.
        labels, scores = self.labels[order], self.scores[order]
        groups, random = (np.flatnonzero(labels), np.flatnonzero(~labels)), default_rng(seed)
        figures = []
        for _ in range(resamples):
            drawn = np.concatenate([random.choice(group, len(group)) for group in groups])
            counts = np.bincount(drawn, minlength=len(labels))
            figures.append(100 * average_precision_score(labels, scores, sample_weight=counts))
        low, high = np.percentile(figures, [2.5, 97.5])
        return float(low), float(high)

    def chance(self) -> float | None:
        """The average precision of giving every pair the same score."""
        return 100 * float(self.labels.mean()) if self.has_both_labels else None

    def precision_recall(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        precision, recall, _ = precision_recall_curve(self.labels, self.scores)
        return precision[:-1], recall[:-1]  # The last point is a convention, not a threshold.

    def worst_errors(self, label: bool, count: int) -> pa.Table:
        """The lowest-ranked true pairs, or the highest-ranked false ones, each with its rank."""
        ranks = pc.rank(pa.array(self.scores), sort_keys="descending", tiebreaker="min")
        ranked = self.pairs.append_column("rank", ranks)
        wanted = ranked.filter((pc.field("label") == label) & pc.field("score").is_valid())
        return wanted.sort_by([("score", "ascending" if label else "descending")])[:count]


def count_reasons(scored: pa.Table) -> dict[str, int]:
    """How many rows have no score, by reason."""
    counts = scored["reason"].drop_null().value_counts().to_pylist()
    return {entry["values"]: entry["counts"] for entry in counts}
