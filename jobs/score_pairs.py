"""Score (hyponym, hypernym) pairs, with a trained head or a masked language model.

example:
  lexrel score_pairs pairs=examples/pairs_en.tsv out=out/demo

keys:
  pairs=FILE|NAME    hyponym, hypernym and, for AP, label; or a published set, such as leds
  scorer=auto        learned; or contrast (the default with model=), cloze, bhearst (Paes 2021)
                     with vectors=FILE: dive, delta_s, word2vec, word2vec_delta_s
                     with counts=FILE: count, ppmi, spmi, and fused, which is then the default
  weights=FOLDER     a head from jobs.train_scorer; the default is the shipped one
  model=NAME|FOLDER  any Hugging Face masked language model; the default depends on the language
  patterns=          "x is a kind of y", a list ["x is a y","y such as x"], or a file; for cloze
  top_k=N            use the first N patterns
  precision=auto     bf16 on a GPU; on a CPU, int16 for learned and fp32 for the others
  calibration=FILE   from jobs.calibrate; the probability column assumes positive_share=0.5
  for bhearst:       normalise=balanced|dataset|none  combine=average_rank|min_rank  vocabulary=FILE
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.settings:ScoringSettings"


def main(settings: Any) -> str:
    # Imported here so that --help and a misspelt key do not wait for PyTorch.
    from lexrel_dist.cli.hypernym_summaries import scoring_summary
    from lexrel_dist.pipelines.hypernyms.score_pairs import score_pairs

    return scoring_summary(score_pairs(settings))


if __name__ == "__main__":
    run_job("score_pairs")
