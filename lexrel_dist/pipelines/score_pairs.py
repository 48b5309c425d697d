"""Scoring a list of pairs, from the input to the files under ``out``."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.datasets.pairs import read_pairs
from lexrel_dist.datasets.published import PAIR_SETS, find_pair_set
from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.evaluation.ranking import Ranking, count_reasons
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import tsv_bytes
from lexrel_dist.hypernymy.scorers import control_for
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.pipelines.probing import open_prober
from lexrel_dist.pipelines.scorers import scorer_from
from lexrel_dist.pipelines.settings import JobSettings, ScoringSettings
from lexrel_dist.reports.pairs import pairs_report
from lexrel_dist.store.results import check_out, json_bytes, write_results
from lexrel_dist.store.stages import parquet_bytes


@dataclass(frozen=True)
class ScoredPairs:
    """``metrics`` is ``None`` when the input has no ``label`` column."""

    rows: pa.Table
    metrics: dict[str, Any] | None
    out: Location


def score_pairs(settings: ScoringSettings) -> ScoredPairs:
    if not settings.pairs:
        raise LexrelError(f"Pass pairs=FILE, or one of these names: {', '.join(PAIR_SETS)}.")
    source, out = Location.parse(settings.pairs), Location.parse(settings.out)
    if source in (out / "scores.tsv", out / "scores.parquet"):
        raise LexrelError(f"The results would overwrite the input {source}. Pass another out=.")
    return score_and_report(load_pairs(settings.pairs, settings), source.name, settings)


def load_pairs(name: str, settings: JobSettings) -> pa.Table:
    """A file's pairs or, if there is no such file, the published set of that name."""
    source = Location.parse(name)
    if source.is_file():
        return read_pairs(source, settings.encoding)
    if published := find_pair_set(name):
        if published.language != settings.language.code:
            raise LexrelError(
                f"The set {name} is not in {settings.language.code}. "
                f"Add language={published.language}."
            )
        return published.load(settings.downloads())
    if "." in name or "/" in name:
        source.require_file()
    raise LexrelError(
        f"'{name}' is neither a file nor a published set.{did_you_mean(name, PAIR_SETS)} "
        f"The sets are {', '.join(PAIR_SETS)}."
    )


def score_and_report(rows: pa.Table, title: str, settings: ScoringSettings) -> ScoredPairs:
    scorer = scorer_from(settings)
    out = Location.parse(settings.out)
    check_out(out)
    controls = [control_for(settings.language)] if "label" in rows.column_names else []
    with open_prober(settings) as prober:
        scored, *prior = score_tables([(each, rows) for each in (scorer, *controls)], prober)
    signature = scorer.settings() | prober.settings()
    files = {"scores.tsv": tsv_bytes(scored), "scores.parquet": parquet_bytes(scored)}
    metrics = None
    if prior:
        ranking, control = Ranking.of(scored), Ranking.of(prior[0])
        metrics = _metrics(scored, ranking, control) | {"settings": signature}
        files["metrics.json"] = json_bytes(metrics)
        files["report.html"] = pairs_report(title, scored, ranking, control, metrics)
    write_results(out, files, signature)
    return ScoredPairs(scored, metrics, out)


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
