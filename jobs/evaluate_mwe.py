"""Score extracted or translated expressions against gold data or judges' sheets.

example:
  lexrel evaluate_mwe result=out/translate_mwe sheets=first.xlsx,second.xlsx

keys:
  result=FOLDER      the out folder of extract_mwe or translate_mwe
  sheets=FILE,FILE   filled-in copies of its judging.xlsx, one for each judge; or a folder or glob
  gold=FILE          or else: a PARSEME .cupt file, a lexicon, or word links as in XL-WA
  categories=LVC     of a .cupt file: for example LVC.full,VID, or all
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.expressions.evaluate_mwe:EvaluationSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import measures_summary
    from lexrel_dist.pipelines.expressions.evaluate_mwe import evaluate_mwe

    return measures_summary(*evaluate_mwe(settings))


if __name__ == "__main__":
    run_job("evaluate_mwe")
