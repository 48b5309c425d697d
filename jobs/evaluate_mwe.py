"""Score extracted or translated expressions against gold data or judges' sheets.

example:
  lexrel evaluate_mwe result=out/translate_mwe sheets=first.xlsx,second.xlsx
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.expressions import EvaluationSettings


def main(context: RunContext[EvaluationSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_measures
    from lexrel_dist.pipelines.expressions.evaluate_mwe import evaluate_mwe

    return summarise_measures(*evaluate_mwe(context))


JOB = Job("evaluate_mwe", __doc__, EvaluationSettings, main)

if __name__ == "__main__":
    run_job(JOB)
