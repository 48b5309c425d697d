"""How well ranked lists of answers match the gold ones."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean


def ranked_list_measures(
    found: Mapping[str, Sequence[str]], gold: Mapping[str, Collection[str]], depth: int
) -> dict[str, float]:
    """MRR and MAP over the first ``depth`` answers, from 0 to 100. No answer scores 0."""
    reciprocal_ranks, precisions = [], []
    for query, correct in gold.items():
        answers = found.get(query, ())[:depth]
        hits = [rank for rank, answer in enumerate(answers, 1) if answer in correct]
        reciprocal_ranks.append(1 / hits[0] if hits else 0)
        total = sum(count / rank for count, rank in enumerate(hits, 1))
        precisions.append(total / min(len(correct), depth))
    return {"mrr": 100 * fmean(reciprocal_ranks), "map": 100 * fmean(precisions)}
