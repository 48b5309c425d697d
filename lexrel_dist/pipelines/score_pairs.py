"""Scoring a list of pairs, from the input to the files under ``out``."""

import logging
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.datasets.published import PAIR_SETS
from lexrel_dist.errors import LexrelError
from lexrel_dist.evaluation.ranking import Ranking, count_reasons
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import tsv_bytes
from lexrel_dist.hypernymy.calibration import calibration_for
from lexrel_dist.hypernymy.counted import Counted
from lexrel_dist.hypernymy.distributional import Distributional
from lexrel_dist.hypernymy.scorers import control_for
from lexrel_dist.hypernymy.scoring import Scorer, score_tables
from lexrel_dist.pipelines.pair_sets import load_pairs
from lexrel_dist.pipelines.probing import open_prober
from lexrel_dist.pipelines.scorers import scorer_from
from lexrel_dist.pipelines.settings import ScoringSettings
from lexrel_dist.reports.pairs import pairs_report
from lexrel_dist.store.results import check_out, json_bytes, write_results
from lexrel_dist.store.stages import parquet_bytes

log = logging.getLogger(__name__)

_FILES = ("scores.tsv", "scores.parquet", "metrics.json", "report.html")


@dataclass(frozen=True)
class ScoredPairs:
    """``metrics`` is ``None`` when the input has no ``label`` column."""

    rows: pa.Table
    metrics: dict[str, Any] | None
    out: Location


def score_pairs(settings: ScoringSettings) -> ScoredPairs:
    if not settings.pairs:
        raise LexrelError(f"Pass pairs=FILE, or one of these names: {', '.join(PAIR_SETS)}.")
    title = Location.parse(settings.pairs).name
    return score_and_report(load_pairs(settings.pairs, settings), title, settings)


def score_and_report(rows: pa.Table, title: str, settings: ScoringSettings) -> ScoredPairs:
    scorer = scorer_from(settings.scorer, settings)
    _warn_of_idle_keys(scorer, settings)
    out = Location.parse(settings.out)
    source = settings.pairs or ""
    check_out(out, _FILES, inputs=[source, source.rpartition("@")[0], settings.vocabulary])
    controls = [control_for(settings.language, [scorer])] if "label" in rows.column_names else []
    with open_prober(settings) as prober:
        signature = scorer.settings() | prober.settings([scorer])
        calibration = calibration_for(settings.calibration, signature)
        scored, *prior = score_tables([(each, rows) for each in (scorer, *controls)], prober)
    if calibration:
        scored = calibration.add_probability(scored, settings.positive_share)
        signature["positive_share"] = settings.positive_share
    files = {"scores.tsv": tsv_bytes(scored), "scores.parquet": parquet_bytes(scored)}
    metrics = None
    if prior:
        ranking, control = Ranking.of(scored), Ranking.of(prior[0])
        metrics = _metrics(scored, ranking, control) | {"settings": signature}
        files["metrics.json"] = json_bytes(metrics)
        files["report.html"] = pairs_report(title, scored, ranking, control, metrics)
    write_results(out, "score_pairs", files, signature)
    return ScoredPairs(scored, metrics, out)


def _warn_of_idle_keys(scorer: Scorer, settings: ScoringSettings) -> None:
    usual = "balanced", settings.language.bhearst.combine, None
    given = settings.normalise, settings.combine, settings.vocabulary
    if settings.scorer != "bhearst" and given != usual:
        log.warning("normalise, combine and vocabulary have no effect without scorer=bhearst.")
    has_no_patterns = settings.scorer == "contrast" or isinstance(scorer, Counted | Distributional)
    if has_no_patterns and (settings.patterns or settings.top_k):
        log.warning("patterns and top_k have no effect on scorer=%s.", settings.scorer)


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
