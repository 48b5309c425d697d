"""A generated Portuguese set of the size of OntoPT-test: the job's time and memory, and a peer's.

    python -m benchmarks.scale FOLDER [key=value ...]

It runs ``jobs.score_ontopt`` with those keys from an empty store, and then on 1% more pairs. For
the learned scorer, it then times sentence-transformers, which must be installed, on the same terms
and encoder. A rerun resumes from FOLDER.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measuring import Usage, make_named_scorer, make_scoring_context, time_job
from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.datasets.published import PAES_VOCABULARY
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.hypernyms import ScoringSettings
from lexrel_dist.text.word_lists import read_words

PAIRS, HYPONYMS, HYPERNYMS = 850_000, 70_000, 25_000
PEER_BATCH_SIZES = (32, 128, 512)


def generated_pairs(
    context: RunContext[ScoringSettings],
    count: int = PAIRS,
    sizes: tuple[int, int] = (HYPONYMS, HYPERNYMS),
    seed: int = 0,
) -> pa.Table:
    """Distinct pairs, uniform over words that are themselves a uniform sample of the paper's."""
    words = pa.array(read_words(context.downloads.fetch(PAES_VOCABULARY)))
    random = np.random.default_rng(seed)
    hyponyms, hypernyms = (random.permutation(len(words))[:size] for size in sizes)
    x, y = np.divmod(random.choice(sizes[0] * sizes[1], count, replace=False), sizes[1])
    # Arbitrary labels make the job compute its control and its measures too.
    columns = [words.take(hyponyms[x]), words.take(hypernyms[y]), random.integers(2, size=count)]
    return pa.table(columns, ["hyponym", "hypernym", "label"])


def run(name: str, pairs: pa.Table, keys: list[str], folder: Path) -> Usage:
    file = Location.parse(str(folder / f"{name}.tsv"))
    file.write_bytes(tsv_bytes(pairs))
    usage = time_job("score_ontopt", [*keys, f"pairs={file}"], folder / name, folder / "store")
    scores = pq.read_table(folder / name / "out/scores.parquet")["score"]
    print(
        f"{name}: {len(scores):,} rows, {scores.null_count:,} unscored, in {usage.seconds:,.0f} s; "
        f"peak memory {usage.peak_bytes / 1e9:.2f} GB in all, and "
        f"{usage.largest_process_bytes / 1e9:.2f} GB in the largest process."
    )
    return usage


def terms_of(pairs: pa.Table) -> set[str]:
    return {term for side in ("hyponym", "hypernym") for term in pairs[side].to_pylist()}


def peer_seconds(encoder: str, terms: list[str]) -> float:
    """Encoding alone, with the model already loaded, at the best of a few batch sizes."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(encoder, device="cpu")

    def seconds(some: list[str], batch_size: int) -> float:
        start = time.perf_counter()
        model.encode(some, batch_size=batch_size)
        return time.perf_counter() - start

    seconds(terms[:64], PEER_BATCH_SIZES[0])
    sample = terms[:: len(terms) // 2000]
    best = min(PEER_BATCH_SIZES, key=lambda batch_size: seconds(sample, batch_size))
    print(f"sentence-transformers is fastest with batches of {best}.")
    return seconds(terms, best)


def main(folder: str, *keys: str) -> None:
    context = make_scoring_context(["language=pt", *keys])
    pairs = generated_pairs(context)
    usage = run("first", pairs, list(keys), Path(folder))
    more = generated_pairs(context, PAIRS // 100, (HYPONYMS // 100, HYPERNYMS // 100), seed=1)
    terms = terms_of(pairs)
    print(f"{len(terms):,} terms. 1% more pairs bring {len(terms_of(more) - terms):,} new ones.")
    run("longer", pa.concat_tables([pairs, more]), list(keys), Path(folder))
    scorer = make_named_scorer(context)
    if scorer.runs == "encoder":
        peer = peer_seconds(scorer.weights.encoder.name, sorted(terms))
        print(f"It encodes the terms in {peer:.0f} s. The job takes {usage.seconds / peer:.0%}.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
