"""Exact BHearst against minicons' pseudo-log-likelihood, which masks the same pieces.

    python -m benchmarks.versus_minicons PYTHON pairs=NAME [key=value ...]

PYTHON is an interpreter that has minicons, which needs transformers 4 and so its own venv.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.measuring import bare_prober, pairs_per_second, scoring_settings
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.pipelines.hypernyms.pair_sets import load_pairs

# minicons shares nothing between pairs, so a sample gives its rate on the whole set.
SAMPLE = 160


def main(python: str, *keys: str) -> None:
    settings = scoring_settings(["scorer=bhearst", "normalise=dataset", "top_k=1", *keys])
    scorer, pairs = settings.make_scorer(settings.scorer), load_pairs(settings.pairs, settings)
    sample = pairs.take(np.random.default_rng(0).permutation(len(pairs))[:SAMPLE])
    sentences = [scorer.patterns[0].fill(r["hyponym"], r["hypernym"]) for r in sample.to_pylist()]
    script = Path(__file__).with_name("minicons_rate.py")
    command = [python, script, Checkpoint.find(settings.masked_model).folder()]
    rates = json.loads(subprocess.check_output(command, input=json.dumps(sentences).encode()))
    print("minicons, by batch size:", *(f"{size}: {rate:.1f}" for size, rate in rates.items()))
    prober = bare_prober(settings)
    for table in (sample, pairs):
        rate = pairs_per_second(scorer, table, prober)
        ratio = rate / max(rates.values())
        print(f"BHearst on {len(table):,} pairs: {rate:.1f} pairs/s, {ratio:.2f} times its best.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
