"""Extract candidate multiword expressions, with association measures, on Spark.

example:
  lexrel extract_mwe corpus=examples/parallel.pt language=pt

keys:
  corpus=PATH            raw text as for clean_corpus; or CoNLL-U, .cupt or TreeTagger, as it is
  patterns=light_verbs   or paper, compounds, particles, ngrams, 2grams to 5grams;
                         or "[lemma=dar] []{repeat=* ignore=true} [pos=NOUN]";
                         or a file in the XML or textual syntax of mwetoolkit
  match=shortest         or longest, from each start
  min_count=2            rarer candidates are left out
  rank_by=t              or count, mle, pmi, dice, ll
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.expressions.extract_mwe:ExtractionSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.expressions.extract_mwe import extract_mwe

    return summarise_run(extract_mwe(settings))


if __name__ == "__main__":
    run_job("extract_mwe")
