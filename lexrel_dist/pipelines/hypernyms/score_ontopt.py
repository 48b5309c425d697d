"""Building the OntoPT set, and scoring its test part."""

import logging

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.hypernymy.datasets.building import DatasetRecipe
from lexrel_dist.hypernymy.datasets.ontopt import read_ontopt
from lexrel_dist.hypernymy.datasets.published import ONTOPT
from lexrel_dist.pipelines.hypernyms.build_dataset import corpus_words
from lexrel_dist.pipelines.hypernyms.score_pairs import ScoredPairs, score_and_report, score_pairs
from lexrel_dist.pipelines.settings import OntoptSettings
from lexrel_dist.store.stages import Stage, digest

log = logging.getLogger(__name__)


def score_ontopt(settings: OntoptSettings) -> ScoredPairs:
    if settings.pairs:
        return score_pairs(settings)
    test = _ontopt_set(settings).filter(pc.field("split") == "test").drop_columns("split")
    return score_and_report([test], "OntoPT-test", settings)


def _ontopt_set(settings: OntoptSettings) -> pa.Table:
    lexicon = settings.given_or_published(settings.ontopt, ONTOPT)
    words = corpus_words(settings.vocabulary, settings)
    inputs = {"ontopt": lexicon.sha256(), "vocabulary": digest(pa.table({"word": sorted(words)}))}
    stage = Stage("ontopt_set", version=1, parameters={"seed": settings.seed}, inputs=inputs)
    store = settings.open_store()
    if (stored := store.load(stage)) is not None:
        return stored
    log.info("Building the OntoPT set from %s.", lexicon)
    built = DatasetRecipe(balance_over=words, seed=settings.seed).build(read_ontopt(lexicon))
    for reason, count in built.dropped.items():
        log.info("Left out %d pair(s): %s.", count, reason)
    store.publish(stage, built.rows, built.dropped)
    return built.rows
