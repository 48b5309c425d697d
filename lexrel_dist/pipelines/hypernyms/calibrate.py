"""Fitting a calibration on a development set."""

from dataclasses import asdict, dataclass

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.calibration import FILE, Calibration
from lexrel_dist.hypernymy.evaluation.ranking import Ranking
from lexrel_dist.hypernymy.scorers.choice import ScorerName
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.pipelines.hypernyms.pair_sets import load_labelled
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.pipelines.settings import ScorerSettings
from lexrel_dist.store.results import check_out, json_bytes, write_results


@dataclass(frozen=True)
class CalibrationSettings(ScorerSettings):
    pairs: str
    scorer: ScorerName


def calibrate(settings: CalibrationSettings) -> Calibration:
    if settings.scorer == "bhearst":
        raise LexrelError(
            "A BHearst score depends on the other pairs in the file, so no curve would hold for "
            "another list. Calibrate another scorer."
        )
    out, scorer = Location.parse(settings.out), settings.make_scorer(settings.scorer)
    check_out(out, [FILE], inputs=[settings.pairs])
    rows = load_labelled(settings.pairs, settings)
    with open_prober(settings) as prober:
        (scored,) = score_tables([(scorer, rows)], prober)
    calibration = Calibration.fit(
        Ranking.of(scored).pairs, scorer.settings() | prober.settings([scorer])
    )
    write_results(out, "calibrate", {FILE: json_bytes(asdict(calibration))}, calibration.settings)
    return calibration
