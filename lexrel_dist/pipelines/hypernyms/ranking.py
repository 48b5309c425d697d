"""Opening the ranker that discovery and taxonomies share, with its vectors in the store."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from lexrel_dist.hypernymy.discovery.ranker import Ranker
from lexrel_dist.hypernymy.discovery.term_vectors import TermVectors
from lexrel_dist.hypernymy.learned.weights import load_weights
from lexrel_dist.hypernymy.probing.probes import Prober
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.settings.common import ModelSettings


@contextmanager
def open_ranker(
    context: RunContext[ModelSettings], weights: str | None, counts: pa.Table | None
) -> Iterator[Ranker]:
    """Ray is started inside the block if there is much to encode, and stopped at its end."""
    with open_prober(context, model=None) as prober:
        yield make_ranker(context, prober, weights, counts)


def make_ranker(
    context: RunContext[ModelSettings], prober: Prober, weights: str | None, counts: pa.Table | None
) -> Ranker:
    """Return a ranker with the shipped weights, or with those at the path ``weights``."""
    loaded = load_weights(weights)
    return Ranker(context.settings.language, loaded, TermVectors(loaded.encoder, prober), counts)
