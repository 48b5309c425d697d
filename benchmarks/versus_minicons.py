"""Exact BHearst against minicons' pseudo-log-likelihood, which masks the same pieces.

    python -m benchmarks.versus_minicons PYTHON pairs=NAME [key=value ...]

PYTHON is an interpreter that has minicons, which needs transformers 4 and so its own venv.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.measuring import (
    bare_prober,
    find_masked_model,
    make_named_scorer,
    make_scoring_context,
    pairs_per_second,
)
from lexrel_dist.pipelines.hypernyms.pair_sets import load_pairs

# minicons shares nothing between pairs, so a sample gives its rate on the whole set.
SAMPLE = 160


def main(python: str, *keys: str) -> None:
    context = make_scoring_context(["scorer=bhearst", "normalise=dataset", "top_k=1", *keys])
    settings = context.settings
    scorer = make_named_scorer(context)
    pairs = load_pairs(settings.pairs, context)
    sample = pairs.take(np.random.default_rng(0).permutation(len(pairs))[:SAMPLE])
    sentences = [scorer.patterns[0].fill(r["hyponym"], r["hypernym"]) for r in sample.to_pylist()]
    script = Path(__file__).with_name("minicons_rate.py")
    command = [python, script, find_masked_model(settings)]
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
