"""From scores to probabilities, by a rising curve fitted on a development set."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, logit

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location

FILE = "calibration.json"

_FEWEST_OF_EACH_LABEL = 10
_PAIRS_PER_POINT, _MOST_POINTS = 100, 20
_WIDEST_LOG_ODDS = 14
_PULL_TO_START = 2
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
        weights = _balancing_weights(labels)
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
    def fit_logistic(cls, pairs: pa.Table, start: "Calibration | None") -> "Calibration":
        """Fit a straight line in log-odds, for scores that are log-odds already.

        The line is drawn towards that of ``start``, so that a few pairs move it only a little.
        """
        scores, labels = pairs["score"].to_numpy(), pairs["label"].to_numpy()
        weights, signs = _balancing_weights(labels), np.where(labels, 1, -1)
        usual = np.polyfit(start.scores, logit(start.probabilities), 1) if start else (1, 0)

        def cost(line: NDArray[np.float64]) -> float:
            misfit = weights @ np.logaddexp(0, -signs * np.polyval(line, scores))
            return misfit + _PULL_TO_START * np.square(line - usual).sum()

        slope, offset = minimize(cost, usual, bounds=[(0.01, None), (None, None)]).x.round(4)
        ends = np.array([-_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS])
        return cls(tuple(((ends - offset) / slope).tolist()), tuple(expit(ends).tolist()), {})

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
        probabilities = self.probabilities_of(scored["score"].to_numpy(), positive_share)
        column = pa.array(probabilities, from_pandas=True)
        return scored.add_column(scored.num_columns - 1, "probability", column)

    def probabilities_of(
        self, scores: NDArray[np.float64], positive_share: float = 0.5
    ) -> NDArray[np.float64]:
        """Return each score's probability in a list of which that share is true."""
        log_odds = np.interp(scores, self.scores, logit(self.probabilities))
        return expit(log_odds + logit(positive_share)).round(6)


def _balancing_weights(labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weigh each pair so that the true and the false ones count equally."""
    return len(labels) / 2 / np.bincount(labels)[labels.astype(int)]


def read_calibration(given: str) -> Calibration:
    """Read the ``out`` of ``jobs.calibrate``, or its file."""
    source = Location.parse(given).or_inside(FILE)
    try:
        return TypeAdapter(Calibration).validate_json(source.read_bytes())
    except ValidationError as error:
        raise LexrelError(f"{source} is not a file that jobs.calibrate wrote.") from error


def calibration_for(
    given: str | None, signature: Mapping[str, Any], own: Calibration | None
) -> Calibration | None:
    """Return the user's calibration, or else the scorer's own, or else any shipped one."""
    if given is None:
        return own or Calibration.shipped_for(signature)
    calibration = read_calibration(given)
    if differences := calibration.differences(signature):
        raise LexrelError(
            f"{given} was made with other settings ({', '.join(differences)}). Run jobs.calibrate "
            f"again, or use the file's settings, with scorer={calibration.settings.get('scorer')}."
        )
    return calibration
