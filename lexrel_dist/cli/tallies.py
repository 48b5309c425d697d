"""What the jobs that read a corpus print when they end."""

from lexrel_dist.pipelines.corpus_job import Tally


def tally_summary(tally: Tally) -> str:
    counts = [*tally.kept.values(), *tally.dropped.values()]
    width = len(f"{max(counts):,}")
    lines = ["Kept:", *(f"  {count:{width},} {what}" for what, count in tally.kept.items())]
    if tally.dropped:
        lines += [
            "Dropped:",
            *(f"  {n:{width},} {why}" for why, n in sorted(tally.dropped.items())),
        ]
    return "\n".join([*lines, *(f"Wrote {file}" for file in tally.results)])
