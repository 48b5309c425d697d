"""The report on a newly trained head."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from lexrel_dist.hypernymy.evaluation.held_out import headline_pairs, ranking_by
from lexrel_dist.hypernymy.reports.pair_pages import precision_recall_chart
from lexrel_dist.review.page import render

_ROWS_SHOWN = 15


def training_report(title: str, metrics: Mapping[str, Any], held_out: pa.Table) -> bytes:
    """Compare the new head with the one that it started from, and list its worst errors."""
    pairs = headline_pairs(held_out)
    is_shipped = metrics["settings"]["started_from"] == "shipped"
    titles = {
        "new": "New head",
        "start": "Shipped head" if is_shipped else "Starting head",
        "hypernym_only": "Hypernym only",
    }
    titles = {column: text for column, text in titles.items() if column in pairs.column_names}
    rankings = {text: ranking_by(pairs, column) for column, text in titles.items()}
    kept = rankings[titles[metrics["kept"]]]
    return render(
        "hypernymy/reports/training.html",
        title=f"A scorer trained on {title}",
        metrics=metrics,
        heads=titles,
        curve=precision_recall_chart(rankings),
        false_pairs=kept.worst_errors(False, _ROWS_SHOWN).to_pylist(),
        true_pairs=kept.worst_errors(True, _ROWS_SHOWN).to_pylist(),
    )
