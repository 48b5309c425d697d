"""Registers the learned scorer, which ``hypernymy.learned`` implements."""

from lexrel_dist.hypernymy.learned.scorer import Learned
from lexrel_dist.hypernymy.learned.weights import load_weights
from lexrel_dist.hypernymy.scorers.counted import read_counts
from lexrel_dist.hypernymy.scorers.fused import LearnedWithCounts
from lexrel_dist.hypernymy.scorers.registry import SCORERS, ScorerInputs, register_scorer
from lexrel_dist.hypernymy.scoring import Scorer
from lexrel_dist.keys import report_idle_keys


@register_scorer("learned", keys=["weights", "model", "counts", "svd_rank"])
def make_learned(inputs: ScorerInputs) -> Scorer:
    """Score by a trained head, and by any Hearst counts too."""
    # Beside a scorer that runs a masked model, model= is meant for that one.
    shares_model = any("model" in SCORERS[name].keys for name in inputs.names if name != "learned")
    head = Learned(load_weights(inputs.keys.weights), None if shares_model else inputs.keys.model)
    if not inputs.keys.counts:
        report_idle_keys(inputs.keys, ["svd_rank"], "a run without counts=")
        return head
    return LearnedWithCounts.of(head, read_counts(inputs))
