"""What a job gives the scorers to be made from."""

from lexrel_dist.hypernymy.scorers.keys import ScorerKeys
from lexrel_dist.hypernymy.scorers.registry import ScorerInputs
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.common import JobSettings


def scorer_inputs(context: RunContext[JobSettings], keys: ScorerKeys) -> ScorerInputs:
    """Return the keys with the run's language, seed and way of reading a user's file."""
    return ScorerInputs(keys, context.settings.language, context.settings.seed, context.user_table)
