"""Registers the learned scorer, which ``hypernymy.learned`` implements."""

from lexrel_dist.hypernymy.scorers.registry import SCORERS, ScorerInputs, register_scorer
from lexrel_dist.hypernymy.scoring import Scorer


@register_scorer("learned", keys=["weights", "model"])
def make_learned(inputs: ScorerInputs) -> Scorer:
    # Imported here, since scoring with vectors or counts should not wait for PyTorch.
    from lexrel_dist.hypernymy.learned.scorer import Learned
    from lexrel_dist.hypernymy.learned.weights import load_weights

    # Beside a scorer that runs a masked model, model= is meant for that one.
    shares_model = any("model" in SCORERS[name].keys for name in inputs.names if name != "learned")
    return Learned(load_weights(inputs.keys.weights), None if shares_model else inputs.keys.model)
