"""The ``probability`` column of occurrences and of candidates."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.matching import Extent, find_all_matches
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.light_verbs.model import DECIMALS, LightVerbModel
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.text.tagged.sentences import Sentences

SCORED = pa.schema(
    {"sentence": pa.int64(), "words": pa.list_(pa.int32()), "probability": pa.float64()}
)


def score_matches(
    sentences: Sentences, patterns: Sequence[Group], extent: Extent, model: LightVerbModel
) -> pa.Table:
    """Return the probability of each match, with the sentences numbered from 1.

    Only the sentences that hold a match are parsed.
    """
    matches = find_all_matches(sentences, patterns, extent)
    matches = matches.append_column("sentence", pc.add(matches["row"], 1))
    rows = pc.unique(matches["row"]).to_pylist()
    sources = dict(zip((row + 1 for row in rows), sentences.take(rows), strict=True))
    probabilities = model.predict(Occurrence.all_of(matches, sources))
    return pa.table([matches["sentence"], matches["words"], probabilities], SCORED)


def attach_probabilities(
    candidates: pa.Table, occurrences: pa.Table, scored: pa.Table
) -> tuple[pa.Table, pa.Table]:
    """Add ``probability`` to both tables, whose rows keep their order.

    An occurrence that is not among the ``scored`` matches gets null. A candidate gets the mean over
    those of its occurrences that have a probability.
    """
    places = pc.index_in(_name_places(occurrences), _name_places(scored))
    occurrences = occurrences.append_column("probability", scored["probability"].take(places))
    groups = occurrences.group_by("expression", use_threads=False)
    means = groups.aggregate([("probability", "mean")])
    rows = pc.index_in(candidates["expression"], means["expression"])
    of_candidates = pc.round(means["probability_mean"].take(rows), DECIMALS)
    return candidates.append_column("probability", of_candidates), occurrences


def _name_places(matches: pa.Table) -> pa.ChunkedArray:
    """Return a string for each match's sentence and words, since Arrow cannot look up lists."""
    words = pc.binary_join(matches["words"].cast(pa.list_(pa.string())), " ")
    return pc.binary_join_element_wise(matches["sentence"].cast(pa.string()), words, ":")
