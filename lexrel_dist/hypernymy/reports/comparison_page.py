"""The report that compares scorers."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexrel_dist.review.charts import BLUE, ORANGE, chart_url, new_chart
from lexrel_dist.review.page import render


def render_comparison_report(metrics: Mapping[str, Any]) -> bytes:
    """Render the HTML page that compares scorers, from the job's metrics."""
    lengths = metrics.get("bhearst", {}).get("lengths")
    return render(
        "hypernymy/reports/comparison.html",
        title="Comparison of scorers",
        metrics=metrics,
        pairs_by_length=lengths and _draw_bars(lengths, "pairs", "Pairs", BLUE),
        true_by_length=lengths and _draw_bars(lengths, "percent_true", "True pairs (%)", ORANGE),
    )


def _draw_bars(lengths: Sequence[Mapping[str, float]], key: str, label: str, colour: str) -> str:
    axes = new_chart("Pieces in the pair", label)
    axes.bar([row["pieces"] for row in lengths], [row[key] for row in lengths], color=colour)
    axes.locator_params("x", integer=True)
    return chart_url(axes)
