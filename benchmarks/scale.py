"""A generated Portuguese set of the size of OntoPT-test: time, peak memory, and BHearst's cost.

    python -m benchmarks.scale FOLDER [key=value ...]

The keys are those of ``jobs.score_pairs``. A rerun resumes from FOLDER.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.measuring import bare_prober, pairs_per_second, scoring_settings, time_job
from lexrel_dist.datasets.published import PAES_VOCABULARY
from lexrel_dist.datasets.words import read_words
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import tsv_bytes
from lexrel_dist.pipelines.scorers import scorer_from
from lexrel_dist.pipelines.settings import ScoringSettings

PAIRS, HYPONYMS, HYPERNYMS = 850_000, 70_000, 25_000
HYPONYMS_FOR_BHEARST = 12


def generated_pairs(settings: ScoringSettings) -> pa.Table:
    """Distinct pairs, uniform over words that are themselves a uniform sample of the paper's."""
    words = pa.array(read_words(settings.downloads().fetch(PAES_VOCABULARY)))
    random = np.random.default_rng(0)
    hyponyms, hypernyms = (random.permutation(len(words))[:n] for n in (HYPONYMS, HYPERNYMS))
    x, y = np.divmod(random.choice(HYPONYMS * HYPERNYMS, PAIRS, replace=False), HYPERNYMS)
    # Arbitrary labels make the job compute its control and its report too.
    columns = [words.take(hyponyms[x]), words.take(hypernyms[y]), random.integers(2, size=PAIRS)]
    return pa.table(columns, ["hyponym", "hypernym", "label"])


def slice_of(pairs: pa.Table, hyponyms: int) -> pa.Table:
    """All the pairs of some hyponyms, so that passes are shared as they are in the whole set."""
    return pairs.filter(pc.field("hyponym").isin(pairs["hyponym"].unique()[:hyponyms]))


def main(folder: str, *given: str) -> None:
    file = Location.parse(folder) / "pairs.tsv"
    keys = ["language=pt", "device=cpu", f"pairs={file}", "scorer=cloze", *given]
    settings = scoring_settings(keys)
    pairs = generated_pairs(settings)
    file.write_bytes(tsv_bytes(pairs))
    usage = time_job("score_pairs", keys, Path(folder))
    scores = pq.read_table(Path(folder) / "out/scores.parquet")["score"]
    print(
        f"Cloze: {len(scores):,} rows, {scores.null_count:,} unscored, in {usage.seconds:,.0f} s "
        f"({PAIRS / usage.seconds:.1f} pairs/s); peak memory {usage.peak_bytes / 1e9:.2f} GB."
    )
    # Without padding, which would multiply BHearst's cost.
    min_rank = scorer_from("bhearst", replace(settings, normalise="dataset"))
    sample = slice_of(pairs, HYPONYMS_FOR_BHEARST)
    rate = pairs_per_second(min_rank, sample, bare_prober(settings))
    print(
        f"Min Rank of four: {rate:.2f} pairs/s on {len(sample)} pairs, or {PAIRS / rate / 3600:.1f}"
        f" hours for all. Cloze is {PAIRS / rate / usage.seconds:.0f} times faster."
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
