"""The report on a scored, labelled list of pairs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.evaluation.ranking import Ranking
from lexrel_dist.reports.page import BLUE, GREY, ORANGE, chart_url, new_chart, render

_ROWS_SHOWN = 20
_CURVE_POINTS = 2000


def pairs_report(
    title: str, scored: pa.Table, ranking: Ranking, prior: Ranking, metrics: Mapping[str, Any]
) -> bytes:
    return render(
        "pairs.html",
        title=title,
        metrics=metrics,
        curve=_precision_recall(ranking, prior) if ranking.has_both_labels else None,
        histogram=_scores_by_label(ranking),
        false_pairs=ranking.worst_errors(False, _ROWS_SHOWN).to_pylist(),
        true_pairs=ranking.worst_errors(True, _ROWS_SHOWN).to_pylist(),
        unscored=scored.filter(scored["reason"].is_valid())[:_ROWS_SHOWN].to_pylist(),
    )


def _precision_recall(ranking: Ranking, prior: Ranking) -> str:
    axes = new_chart("Recall", "Precision")
    for name, each, colour in (("Scorer", ranking, BLUE), ("Hypernym only", prior, ORANGE)):
        precision, recall = each.precision_recall()
        points = np.linspace(0, len(recall) - 1, min(len(recall), _CURVE_POINTS)).astype(int)
        steps = np.append(recall[points], 0), np.append(precision[points], precision[-1])
        axes.step(*steps, where="post", color=colour, label=name)
    axes.axhline(ranking.labels.mean(), color=GREY, linestyle="--", label="Chance")
    axes.set(xlim=(0, 1), ylim=(0, 1.03))
    axes.legend(frameon=False)
    return chart_url(axes)


def _scores_by_label(ranking: Ranking) -> str:
    axes = new_chart("Score", "Share of the label's pairs")
    has_score = ranking.pairs["score"].is_valid().to_numpy()
    scores, labels = ranking.scores[has_score], ranking.labels[has_score]
    edges = np.histogram_bin_edges(scores, bins=int(np.clip(np.sqrt(len(scores)) * 1.5, 5, 50)))
    for name, label, colour in (("True pairs", True, BLUE), ("False pairs", False, ORANGE)):
        if (counts := np.histogram(scores[labels == label], edges)[0]).any():
            axes.stairs(counts / counts.sum(), edges, fill=True, alpha=0.55, fc=colour, label=name)
            axes.legend(frameon=False)
    return chart_url(axes)
