"""From scores to probabilities, by a rising curve fitted on a development set."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
from pydantic import Field, TypeAdapter, ValidationError
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

FILE = "calibration.json"
Share = Annotated[float, Field(gt=0, lt=1)]

_FEWEST_OF_EACH_LABEL = 10
_PAIRS_PER_POINT, _MOST_POINTS = 100, 20
# A model is identified by its revision, and precision hardly moves a score.
_NOT_COMPARED = ("model", "precision")


@dataclass(frozen=True)
class Calibration:
    """Points on the curve for a list that is half true, and the ``settings`` that it holds for.

    The curve has no fixed shape: the long tail of many-piece words would flatten a logistic one.
    """

    scores: tuple[float, ...]
    probabilities: tuple[float, ...]
    settings: dict[str, Any]

    @classmethod
    def fit(cls, pairs: pa.Table, settings: Mapping[str, Any]) -> "Calibration":
        """``pairs`` has a ``score`` and a boolean ``label``."""
        scored = pairs.select(["score", "label"]).drop_null().sort_by("score")
        labels = scored["label"].to_numpy()
        if min(labels.sum(), len(labels) - labels.sum()) < _FEWEST_OF_EACH_LABEL:
            raise LexrelError(
                f"Calibrating needs at least {_FEWEST_OF_EACH_LABEL} true and as many false pairs "
                "with a score, and a thousand are better. jobs.build_dataset makes such a set."
            )
        weights = len(labels) / 2 / np.bincount(labels)[labels.astype(int)]
        points = int(np.clip(len(labels) // _PAIRS_PER_POINT, 2, _MOST_POINTS))
        bins = np.arange(len(labels)) * points // len(labels)
        mass, true = np.bincount(bins, weights), np.bincount(bins, weights * labels)
        centres = np.bincount(bins, weights * scored["score"].to_numpy()) / mass
        # Half a pair of each label keeps the curve off 0 and 1.
        shares = isotonic_regression((true + 0.5) / (mass + 1), weights=mass).x
        return cls(
            tuple(centres.round(4).tolist()), tuple(shares.round(6).tolist()), dict(settings)
        )

    @classmethod
    def shipped_for(cls, settings: Mapping[str, Any]) -> "Calibration | None":
        files = (resources.files("lexrel_dist.conf") / "calibrations").iterdir()
        shipped = (TypeAdapter(cls).validate_json(file.read_bytes()) for file in files)
        return next((each for each in shipped if not each.differences(settings)), None)

    def differences(self, settings: Mapping[str, Any]) -> list[str]:
        """The settings that are not those of the calibration."""
        keys = sorted({*self.settings, *settings} - {*_NOT_COMPARED})
        return [key for key in keys if self.settings.get(key) != settings.get(key)]

    def add_probability(self, scored: pa.Table, positive_share: float) -> pa.Table:
        """The table with ``probability`` before its last column, which is ``reason``."""
        odds = np.interp(scored["score"].to_numpy(), self.scores, logit(self.probabilities))
        column = pa.array(expit(odds + logit(positive_share)).round(6), from_pandas=True)
        return scored.add_column(scored.num_columns - 1, "probability", column)


def calibration_for(given: str | None, signature: Mapping[str, Any]) -> Calibration | None:
    if given is None:
        return Calibration.shipped_for(signature)
    source = Location.parse(given).or_inside(FILE)
    try:
        calibration = TypeAdapter(Calibration).validate_json(source.read_bytes())
    except ValidationError as error:
        raise LexrelError(f"{source} is not a file that jobs.calibrate wrote.") from error
    if differences := calibration.differences(signature):
        raise LexrelError(
            f"{source} was made with other settings ({', '.join(differences)}). Run jobs.calibrate "
            f"again, or use the file's settings, with scorer={calibration.settings.get('scorer')}."
        )
    return calibration
