"""Comparing scorers."""

import json

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import average_precision_score

from lexrel_dist import LexrelError
from lexrel_dist.hypernymy.evaluation.comparison import standings
from lexrel_dist.hypernymy.evaluation.ranking import Ranking
from tests.support.jobs import call_job, write_tsv
from tests.support.models import random_pairs, score


def test_standings_match_table_5_7_of_the_paper():
    table = standings(
        {
            "bhearst": [58.11, 77.81, 27.60],
            "dive": [57.16, 58.66, 12.83],
            "w2v": [61.03, 68.63, 9.16],
        }
    )
    # The table prints a mean rank of 2.33 for DIVE, but its ranks are 3, 3 and 2.
    published = [[54.50, 1.33, 1.59], [42.88, 2.67, 28.15], [46.27, 2.00, 26.20]]
    assert np.array([list(row.values()) for row in table.values()]) == pytest.approx(
        np.array(published), abs=0.01
    )


def test_the_interval_matches_scipys_bootstrap():
    random = np.random.default_rng(0)
    true, false = random.normal(1, size=100), random.normal(size=200)
    labels = np.arange(300) < 100

    def average_precision(true, false):
        return 100 * average_precision_score(labels, np.append(true, false))

    expected = bootstrap(
        (true, false), average_precision, n_resamples=400, method="percentile", rng=1
    )
    ranking = Ranking(pa.table({"label": labels, "score": np.append(true, false)}))
    assert ranking.interval(400, seed=0) == pytest.approx(expected.confidence_interval, abs=1.5)


def test_the_job(shards_run, tiny_model, tiny_prober, tmp_path):
    pairs = [*dict.fromkeys(random_pairs(60)), ("虎", "cat")]
    relations = np.resize(["hyper", "<b>part", "sister"], len(pairs))
    labels = relations == "hyper"
    write_tsv(
        tmp_path / "a.tsv", [(*p, r == "hyper", r) for p, r in zip(pairs, relations, strict=True)]
    )
    keys = {"model": tiny_model, "normalise": "dataset", "development": "a.tsv", "resamples": 5}
    summary = call_job("compare_scorers", "datasets=a.tsv,a.tsv@reversed", "out=out", **keys)
    metrics = json.loads((tmp_path / "out/metrics.json").read_text())

    def expected(rows=slice(None), **choices):
        scores = np.array([-1e9 if s is None else s for s in score(tiny_prober, pairs, **choices)])
        return pytest.approx(100 * average_precision_score(labels[rows], scores[rows]))

    results, analysis = metrics["datasets"]["a.tsv"]["scorers"], metrics["bhearst"]
    assert list(results) == ["contrast", "cloze", "bhearst", "hypernym_only", "chance"]
    assert results["contrast"]["average_precision"] == expected(scorer="contrast")
    assert results["hypernym_only"]["average_precision"] == expected(scorer="prior")
    assert results["chance"]["average_precision"] == pytest.approx(100 * labels.mean())
    assert results["cloze"]["by_negative"]["sister"] == expected(
        relations != "<b>part", scorer="cloze"
    )
    assert results["cloze"]["unscored_percent"] == pytest.approx(100 / len(pairs))
    assert list(analysis["patterns"].values()) == sorted(
        analysis["patterns"].values(), reverse=True
    )
    assert (len(analysis["patterns"]), len(analysis["combinations"])) == (15, 8)
    best = {"scorer": "bhearst", "normalise": "dataset", "patterns": list(analysis["patterns"])[:3]}
    assert analysis["combinations"]["Average Rank (3)"]["a.tsv"] == expected(
        **best, combine="average_rank"
    )
    assert analysis["normalisers"]["none"]["a.tsv"] == expected(scorer="bhearst", normalise="none")
    assert sum(row["pairs"] for row in analysis["lengths"]) == len(pairs) - 1
    report = (tmp_path / "out/report.html").read_text()
    assert "&lt;b&gt;part" in report
    assert f"{metrics['summary']['cloze']['mean']:.2f}" in summary
    with pytest.raises(LexrelError, match=r"both true and false pairs.*Raise sample"):
        call_job("compare_scorers", "datasets=a.tsv", "sample=1", **keys)
