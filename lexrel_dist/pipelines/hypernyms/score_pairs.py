"""Scoring a list of pairs, from the input to the files under ``out``."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.columns import count_reasons
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.files.writing import stream_parquet, stream_tsv
from lexrel_dist.hypernymy.calibration import calibration_for
from lexrel_dist.hypernymy.datasets.pairs import code_pairs
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS
from lexrel_dist.hypernymy.evaluation.ranking import Ranking
from lexrel_dist.hypernymy.reports.pair_pages import labelled_report, unlabelled_report
from lexrel_dist.hypernymy.scorers.choice import control_for
from lexrel_dist.hypernymy.scoring import Scorer, beside_scores, score_rows, with_scores
from lexrel_dist.pipelines.hypernyms.pair_sets import open_pairs
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.pipelines.settings import ScoringSettings
from lexrel_dist.store.results import check_out, json_bytes, write_results

log = logging.getLogger(__name__)

_FILES = ("scores.tsv", "scores.parquet", "metrics.json", "report.html")


@dataclass(frozen=True)
class ScoredPairs:
    """``rows`` has the terms and what was added to them. ``metrics`` needs a ``label`` column."""

    rows: pa.Table
    metrics: dict[str, Any] | None
    out: Location


def score_pairs(settings: ScoringSettings) -> ScoredPairs:
    if not settings.pairs:
        raise LexrelError(f"Pass pairs=FILE, or one of these names: {', '.join(PAIR_SETS)}.")
    title = Location.parse(settings.pairs).name
    return score_and_report(open_pairs(settings.pairs, settings), title, settings)


def score_and_report(
    tables: Iterable[pa.Table], title: str, settings: ScoringSettings
) -> ScoredPairs:
    """Score the rows of ``tables``, which are gone through several times and never held whole."""
    scorer = settings.make_scorer(settings.scorer, settings.calibration)
    _warn_of_idle_keys(scorer, settings)
    out = Location.parse(settings.out)
    source = settings.pairs or ""
    check_out(out, _FILES, inputs=[source, source.rpartition("@")[0], settings.vocabulary])
    rows = code_pairs(tables)
    controls = [control_for(settings.language, [scorer])] if "label" in rows.column_names else []
    with open_prober(settings) as prober:
        signature = scorer.settings() | prober.settings([scorer])
        calibration = calibration_for(settings.calibration, signature, scorer.calibration())
        scores, *prior = score_rows([(each, rows) for each in (scorer, *controls)], prober)
    if calibration:
        scores = calibration.add_probability(scores, settings.positive_share)
        signature["positive_share"] = settings.positive_share
    files: dict[str, Content] = {
        "scores.tsv": stream_tsv(beside_scores(tables, scores)),
        "scores.parquet": stream_parquet(beside_scores(tables, scores)),
    }
    scored, metrics = with_scores(rows, scores), None
    if prior:
        ranking, control = Ranking.of(scored), Ranking.of(with_scores(rows, prior[0]))
        metrics = _metrics(scored, ranking, control) | {"settings": signature}
        files["metrics.json"] = json_bytes(metrics)
        files["report.html"] = labelled_report(title, scored, ranking, control, metrics)
    else:
        files["report.html"] = unlabelled_report(title, scored, signature)
    write_results(out, "score_pairs", files, signature)
    return ScoredPairs(scored, metrics, out)


def _warn_of_idle_keys(scorer: Scorer, settings: ScoringSettings) -> None:
    usual = "balanced", settings.language.bhearst.combine, None
    given = settings.normalise, settings.combine, settings.vocabulary
    if settings.scorer != "bhearst" and given != usual:
        log.warning("normalise, combine and vocabulary have no effect without scorer=bhearst.")
    has_no_patterns = settings.scorer == "contrast" or scorer.runs != "masked model"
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
