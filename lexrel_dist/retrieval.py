"""How well ranked lists of answers match the gold ones."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

_DEPTHS = (1, 5, 10, 20, 50, 100, 500, 1000)


def measure_ranked_lists(
    found: Mapping[str, Sequence[str]], gold: Mapping[str, Collection[str]], depth: int
) -> dict[str, float]:
    """Return MRR and MAP over the first ``depth`` answers, from 0 to 100.

    A query that has no answer scores 0.
    """
    reciprocal_ranks, precisions = [], []
    for query, correct in gold.items():
        answers = found.get(query, ())[:depth]
        hits = [rank for rank, answer in enumerate(answers, 1) if answer in correct]
        reciprocal_ranks.append(1 / hits[0] if hits else 0)
        total = sum(count / rank for count, rank in enumerate(hits, 1))
        precisions.append(total / min(len(correct), depth))
    return {"mrr": 100 * fmean(reciprocal_ranks), "map": 100 * fmean(precisions)}


def measure_judged_list(hits: Sequence[bool]) -> dict[str, float]:
    """Return the precision, P@k for each k that the list reaches, and AP, from 0 to 100."""
    ranks = [rank for rank, is_hit in enumerate(hits, 1) if is_hit]
    at_k = {f"p_at_{k}": 100 * fmean(hits[:k]) for k in _DEPTHS if k <= len(hits)}
    precisions = [count / rank for count, rank in enumerate(ranks, 1)]
    return {
        "judged": len(hits),
        "precision": 100 * fmean(hits),
        **at_k,
        "average_precision": 100 * fmean(precisions or [0]),
    }
