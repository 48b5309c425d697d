"""The reports on a scored list of pairs: one for a list with labels, and one for any other."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.files.columns import code_column, count_reasons
from lexrel_dist.hypernymy.evaluation.ranking import Ranking, best_rows
from lexrel_dist.review.charts import BLUE, GREEN, GREY, ORANGE, chart_url, new_chart
from lexrel_dist.review.page import load_script, render

_ROWS_SHOWN = 20
_CURVE_POINTS = 2000
# About 20 MB of page, which a browser still searches as fast as one types.
_MOST_ROWS_SEARCHED = 1_000_000


def render_labelled_report(
    title: str, scored: pa.Table, ranking: Ranking, prior: Ranking, metrics: Mapping[str, Any]
) -> bytes:
    """Show how well the scores agree with the labels, and the worst errors."""
    rankings = {"Scorer": ranking, "Hypernym only": prior}
    return render(
        "hypernymy/reports/labelled_pairs.html",
        title=title,
        metrics=metrics,
        curve=draw_precision_recall(rankings) if ranking.has_both_labels else None,
        histogram=_draw_histogram_by_label(ranking),
        false_pairs=ranking.worst_errors(False, _ROWS_SHOWN).to_pylist(),
        true_pairs=ranking.worst_errors(True, _ROWS_SHOWN).to_pylist(),
        unscored=_first_unscored(scored),
    )


def render_unlabelled_report(title: str, scored: pa.Table, settings: Mapping[str, Any]) -> bytes:
    """Show the spread of the scores, the best and the worst pairs, and a search box."""
    scores = scored["score"].drop_null().to_numpy()
    has_probability = "probability" in scored.column_names
    likely = pc.sum(pc.greater(scored["probability"], 0.5)).as_py() if has_probability else None
    best = best_rows(scored, _MOST_ROWS_SEARCHED)
    worst_count = min(_ROWS_SHOWN, len(scores) // 2)
    return render(
        "hypernymy/reports/unlabelled_pairs.html",
        title=title,
        rows=len(scored),
        scored=len(scores),
        likely=likely,
        histogram=_draw_histogram(scores) if len(scores) else None,
        best=best[: min(_ROWS_SHOWN, len(scores) - worst_count)].to_pylist(),
        worst=best_rows(scored, worst_count, lowest=True).to_pylist(),
        unscored=_first_unscored(scored),
        reasons=count_reasons(scored),
        searched=len(best),
        data=_pack_search_data(best),
        settings=settings,
        **load_script("hypernymy/reports/pair_search.js"),
    )


def _first_unscored(scored: pa.Table) -> list[dict[str, Any]]:
    rows = np.flatnonzero(scored["reason"].is_valid().to_numpy())[:_ROWS_SHOWN]
    return scored.take(rows).to_pylist()


def _pack_search_data(ranked: pa.Table) -> dict[str, Any]:
    """Pack the rows for the search box.

    Each column becomes one text of whole numbers, which costs far less than a million objects.
    """

    def joined(numbers: pa.Array) -> str:
        texts = pa.ListArray.from_arrays([0, len(numbers)], numbers.cast(pa.string()))
        return pc.binary_join(texts, ",")[0].as_py()

    data: dict[str, Any] = {}
    for side in ("hyponym", "hypernym"):
        terms = code_column(ranked[side])
        data[side] = {"terms": terms.dictionary.to_pylist(), "rows": joined(terms.indices)}
    for name in ("score", "probability"):
        if name in ranked.column_names:
            hundredths = np.rint(100 * ranked[name].to_numpy()).astype(np.int64)
            data[name] = joined(pa.array(hundredths))
    return data


def draw_precision_recall(rankings: Mapping[str, Ranking]) -> str:
    """Draw a curve for each of two or three rankings of the same pairs. The last is the control."""
    axes = new_chart("Recall", "Precision")
    colours = [*(BLUE, GREEN)[: len(rankings) - 1], ORANGE]
    for (name, ranking), colour in zip(rankings.items(), colours, strict=True):
        precision, recall = ranking.precision_recall()
        points = np.linspace(0, len(recall) - 1, min(len(recall), _CURVE_POINTS)).astype(int)
        recall_steps = np.append(recall[points], 0)
        precision_steps = np.append(precision[points], precision[-1])
        axes.step(recall_steps, precision_steps, where="post", color=colour, label=name)
    axes.axhline(ranking.labels.mean(), color=GREY, linestyle="--", label="Chance")
    axes.set(xlim=(0, 1), ylim=(0, 1.03))
    axes.legend(frameon=False)
    return chart_url(axes)


def _draw_histogram_by_label(ranking: Ranking) -> str:
    axes = new_chart("Score", "Share of the label's pairs")
    has_score = ranking.pairs["score"].is_valid().to_numpy()
    scores, labels = ranking.scores[has_score], ranking.labels[has_score]
    edges = _bin_edges(scores)
    for name, label, colour in (("True pairs", True, BLUE), ("False pairs", False, ORANGE)):
        counts, _ = np.histogram(scores[labels == label], edges)
        if counts.any():
            axes.stairs(counts / counts.sum(), edges, fill=True, alpha=0.55, fc=colour, label=name)
            axes.legend(frameon=False)
    return chart_url(axes)


def _draw_histogram(scores: NDArray[np.float64]) -> str:
    axes = new_chart("Score", "Pairs")
    axes.stairs(*np.histogram(scores, _bin_edges(scores)), fill=True, alpha=0.7, fc=BLUE)
    axes.locator_params(axis="y", integer=True)
    return chart_url(axes)


def _bin_edges(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    bin_count = int(np.clip(np.sqrt(len(scores)) * 1.5, 5, 50))
    return np.histogram_bin_edges(scores, bins=bin_count)
