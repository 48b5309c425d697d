"""Fit the curve that turns one model's scores into probabilities.

example:
  lexrel calibrate pairs=development.tsv model=FacebookAI/roberta-base out=roberta
  lexrel score_pairs pairs=mine.tsv model=FacebookAI/roberta-base calibration=roberta
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import CalibrationSettings


def main(context: RunContext[CalibrationSettings]) -> str:
    from lexrel_dist.cli.hypernym_summaries import summarise_calibration
    from lexrel_dist.pipelines.hypernyms.calibrate import calibrate

    return summarise_calibration(calibrate(context), context.out)


JOB = Job("calibrate", __doc__, CalibrationSettings, main)

if __name__ == "__main__":
    run_job(JOB)
