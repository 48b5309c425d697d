"""The whole job, start-up included, against the bare scorer with its model already loaded.

    python -m benchmarks.ray_overhead FOLDER pairs=NAME [key=value ...]

The keys are those of ``jobs.score_pairs``. The job's results are left in FOLDER/out.
"""

import sys
from pathlib import Path

from benchmarks.measuring import (
    bare_prober,
    make_named_scorer,
    make_scoring_context,
    pairs_per_second,
    time_job,
)
from lexrel_dist.pipelines.hypernyms.pair_sets import load_pairs


def main(folder: str, *keys: str) -> None:
    keys = ("scorer=cloze", *keys)
    context = make_scoring_context(keys)
    settings = context.settings
    usage = time_job("score_pairs", [*keys, "device=cpu"], Path(folder))
    pairs = load_pairs(settings.pairs, context)
    job = len(pairs) / usage.seconds
    bare = pairs_per_second(make_named_scorer(context), pairs, bare_prober(settings))
    print(f"Job: {usage.seconds:.0f} s, {job:.1f} pairs/s. Bare: {bare:.1f} pairs/s.")
    print(f"The job runs at {job / bare:.0%} of the bare scorer's rate.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
