"""Fit the curve that turns one model's scores into probabilities.

example:
  lexrel calibrate pairs=development.tsv model=FacebookAI/roberta-base out=roberta
  lexrel score_pairs pairs=mine.tsv model=FacebookAI/roberta-base calibration=roberta

keys:
  pairs=FILE|NAME    labelled development pairs, such as those of jobs.build_dataset
  scorer, model, patterns, top_k    as for score_pairs; the curve holds for these alone
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.calibrate:CalibrationSettings"


def main(settings: Any) -> str:
    from lexrel_dist.hypernymy.calibration import FILE
    from lexrel_dist.pipelines.hypernyms.calibrate import calibrate

    curve = calibrate(settings)
    points = zip(curve.scores, curve.probabilities, strict=True)
    lines = ["    score  probability, where half the pairs are true"]
    lines += [f"{score:9.2f}  {probability:.2f}" for score, probability in points]
    return "\n".join([*lines, f"Pass calibration={settings.out}/{FILE} to score_pairs."])


if __name__ == "__main__":
    run_job("calibrate")
