"""Scoring a list of pairs, from the input to the files under ``out``."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.columns import count_reasons
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.files.writing import stream_parquet, stream_tsv
from lexrel_dist.hypernymy.calibration import choose_calibration
from lexrel_dist.hypernymy.datasets.pairs import code_pairs
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS
from lexrel_dist.hypernymy.evaluation.ranking import Ranking
from lexrel_dist.hypernymy.reports.pair_pages import (
    render_labelled_report,
    render_unlabelled_report,
)
from lexrel_dist.hypernymy.scorers.registry import make_control, make_scorers
from lexrel_dist.hypernymy.scoring import Scorer, attach_scores, score_rows, with_scores
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.pair_sets import open_pairs
from lexrel_dist.pipelines.hypernyms.scorer_inputs import scorer_inputs
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.settings.hypernyms import ScoringSettings
from lexrel_dist.store.results import json_bytes

RESULTS = ("scores.tsv", "scores.parquet", "report.html")


@dataclass(frozen=True)
class ScoredPairs:
    """``rows`` has the terms and what was added to them. ``metrics`` needs a ``label`` column."""

    rows: pa.Table
    metrics: dict[str, Any] | None
    out: Location


def score_pairs(context: RunContext[ScoringSettings]) -> ScoredPairs:
    """Score the file or the published set that ``pairs=`` names."""
    name = context.settings.pairs
    if not name:
        raise LexrelError(f"Pass pairs=FILE, or one of these names: {', '.join(PAIR_SETS)}.")
    scorer = choose_scorer(context)
    context.check_out(RESULTS)
    return score_and_report(context, scorer, open_pairs(name, context), Location.parse(name).name)


def choose_scorer(context: RunContext[ScoringSettings], also_used: Sequence[str] = ()) -> Scorer:
    """Make the scorer of the run. ``also_used`` names the scorers' keys that the job reads too."""
    settings = context.settings
    inputs = scorer_inputs(context, settings)
    return make_scorers([settings.scorer], inputs, settings.calibration, also_used)[settings.scorer]


def score_and_report(
    context: RunContext[ScoringSettings], scorer: Scorer, tables: Iterable[pa.Table], title: str
) -> ScoredPairs:
    """Score the rows of ``tables``, which are gone through several times and never held whole."""
    settings = context.settings
    rows = code_pairs(tables)
    controls = []
    if "label" in rows.column_names:
        context.check_out(["metrics.json"])
        controls.append(make_control(settings.language, [scorer]))
    with open_prober(context, settings.model) as prober:
        signature = scorer.settings() | prober.settings([scorer])
        calibration = choose_calibration(settings.calibration, signature, scorer.calibration())
        scores, *control_scores = score_rows([(each, rows) for each in (scorer, *controls)], prober)
    pa.default_memory_pool().release_unused()  # The report needs as much memory again.
    if calibration:
        scores = calibration.add_probability(scores, settings.positive_share)
        signature["positive_share"] = settings.positive_share
    files: dict[str, Content] = {
        "scores.tsv": stream_tsv(attach_scores(tables, scores)),
        "scores.parquet": stream_parquet(attach_scores(tables, scores)),
    }
    scored, metrics = with_scores(rows, scores), None
    if controls:
        ranking, control = Ranking.of(scored), Ranking.of(with_scores(rows, control_scores[0]))
        metrics = _metrics(scored, ranking, control) | {"settings": signature}
        files["metrics.json"] = json_bytes(metrics)
        files["report.html"] = render_labelled_report(title, scored, ranking, control, metrics)
    else:
        files["report.html"] = render_unlabelled_report(title, scored, signature)
    context.write_results(files, signature)
    return ScoredPairs(scored, metrics, context.out)


def _metrics(scored: pa.Table, ranking: Ranking, control: Ranking) -> dict[str, Any]:
    return {
        "average_precision": ranking.average_precision(),
        "controls": {"chance": ranking.chance(), "hypernym_only": control.average_precision()},
        "rows": len(scored),
        "labelled_pairs": len(ranking.pairs),
        "positives": int(ranking.labels.sum()),
        "unscored": scored["score"].null_count,
        "unscored_by_reason": count_reasons(scored),
    }
