"""The ``probability`` column of occurrences and of candidates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.mwe.light_verbs.model import DECIMALS, LightVerbModel
from lexrel_dist.text.tagged.sentences import Sentences


def score_matches(phrases: Phrases, sentences: Sentences, model: LightVerbModel) -> list[float]:
    """Return the probability of each match. Only the sentences that hold one are parsed."""
    rows = sentences.rows[phrases.first]
    matches = {
        "sentence": rows,
        "expression": phrases.join(sentences.encode("lemma")),
        "words": phrases.list_positions(sentences),
    }
    distinct = np.unique(rows)
    sources = dict(zip(distinct.tolist(), sentences.take(distinct), strict=True))
    return model.predict(Occurrence.all_of(pa.table(matches), sources))


def average_probabilities(occurrences: pa.Table) -> pa.Table:
    """Return the mean ``probability`` of each ``expression``."""
    groups = occurrences.group_by("expression", use_threads=False)
    means = groups.aggregate([("probability", "mean")])
    rounded = pc.round(means["probability_mean"], DECIMALS)
    return pa.table({"expression": means["expression"], "probability": rounded})
