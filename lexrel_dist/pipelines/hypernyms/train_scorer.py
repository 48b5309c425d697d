"""Training the learned scorer's head on a user's pairs or on a lexicon."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.datasets.pair_layout import TERMS
from lexrel_dist.hypernymy.datasets.pairs import PairFile
from lexrel_dist.hypernymy.datasets.unread_labels import Use
from lexrel_dist.hypernymy.evaluation.held_out import (
    calibrate_better_head,
    measure_held_out,
)
from lexrel_dist.hypernymy.learned.examples import Examples, Exclusions, TrainingSource
from lexrel_dist.hypernymy.learned.near.adapting import adapt_near_head
from lexrel_dist.hypernymy.learned.near.head import NearHead
from lexrel_dist.hypernymy.learned.term_vectors import TermVectors
from lexrel_dist.hypernymy.learned.validation import check_size, train_and_validate
from lexrel_dist.hypernymy.learned.weights import (
    FILE,
    Weights,
    choose_start,
    select_shipped,
)
from lexrel_dist.hypernymy.reports.training_page import render_training_report
from lexrel_dist.keys import report_idle_keys
from lexrel_dist.models.devices import choose_device
from lexrel_dist.models.terms import EMPTY, TOO_LONG, term_key
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.build_dataset import read_lexicon
from lexrel_dist.pipelines.hypernyms.pair_sets import load_pairs, open_pairs, set_names
from lexrel_dist.pipelines.hypernyms.stored_prober import open_prober
from lexrel_dist.settings.hypernyms import TrainingSettings
from lexrel_dist.store.results import json_bytes

_FILES = (FILE, "metrics.json", "report.html", "held_out.tsv")


@dataclass(frozen=True)
class Trained:
    """``metrics`` is the content of ``metrics.json``, and ``held_out`` the pairs behind it."""

    metrics: dict[str, Any]
    held_out: pa.Table
    out: Location


def train_scorer(context: RunContext[TrainingSettings]) -> Trained:
    """Read the pairs or the lexicon, train a head on them, and write it with its report."""
    settings = context.settings
    if bool(settings.pairs) == bool(settings.source):
        raise LexrelError(
            "Pass either pairs=FILE, or a lexicon as source=wordnet, conceptnet or ontopt with "
            "input=FILE."
        )
    check_training_out(context)
    excluded = [load_pairs(name, context) for name in set_names(settings.exclude or (), context)]
    exclusions = Exclusions.of_test_sets(excluded)
    if not settings.pairs:
        source = TrainingSource.of_lexicon(read_lexicon(context), settings.language.code)
        title = Location.parse(settings.input or str(settings.source)).name
        return train_and_report(Examples([source], exclusions), title, context)

    report_idle_keys(settings, ["input", "princeton", "parts_of_speech"], "pairs=")
    pairs = open_pairs(settings.pairs, context, Use.EXAMPLE)
    if isinstance(pairs, PairFile):
        rows, lines = pairs.read_whole()
    else:
        rows, lines = pairs, 1 + np.arange(len(pairs))
    places: dict[str, tuple[str, str]] = {}
    for line, row in zip(lines, rows.select(TERMS).to_pylist(), strict=True):
        for side, term in row.items():
            places.setdefault(term_key(term), (f"{settings.pairs}, line {line}", side))
    _refuse_faults({"": EMPTY}, places)
    examples = Examples([TrainingSource.of_pairs(rows, settings.pairs)], exclusions)
    return train_and_report(examples, Location.parse(settings.pairs).name, context, places)


def check_training_out(context: RunContext[TrainingSettings]) -> None:
    """Refuse an ``out`` in which anything would be lost."""
    context.check_out(_FILES)


def train_and_report(
    examples: Examples,
    title: str,
    context: RunContext[TrainingSettings],
    places: Mapping[str, tuple[str, str]] | None = None,
    near_head: NearHead | None = None,
) -> Trained:
    """Train both heads, and write ``out``.

    ``places`` has the line and the side of each term in a file. A ``near_head`` that is given is
    kept as it is.
    """
    settings = context.settings
    check_size(examples, title)
    start, encoder = choose_start(settings.weights, settings.model, settings.layer)
    near_start = start.near_head if start else None
    rivals = near_start.hypernyms.get(settings.language.code, []) if near_start else []
    with open_prober(context, model=None) as prober:
        vectors = TermVectors(encoder, prober)
        vectors.fetch_general(select_shipped(rivals, settings.language.code))
        vectors.fetch([*examples.terms, *rivals])
    faults = {term: vectors.faults[term] for term in examples.terms if term in vectors.faults}
    _refuse_faults(faults, places or {})
    examples = examples.hiding(examples.mask_of(faults))
    check_size(examples, title)

    device = choose_device(settings.device)
    head = start.head if start else None
    validated = train_and_validate(examples, vectors, head, device, settings.seed, settings.steps)
    metrics = measure_held_out(validated.pairs)
    if near_head is None:
        near_head, metrics["discovery"] = adapt_near_head(
            examples, settings.language, vectors, near_start, device, settings.seed, settings.steps
        )
    head, curve = calibrate_better_head(validated, metrics, start)
    weights = Weights.of(head, near_head, start.encoder if start else encoder, curve)
    metrics["training"] = {
        "true_pairs": validated.true_pairs,
        "false_pairs": len(examples.labelled_false()[0]),
        "terms": len(examples.terms),
        "terms_left_out": len(faults),
        "held_out_terms": validated.held_out_terms,
        "folds": validated.folds,
    }
    metrics["settings"] = {
        "weights": weights.checksum,
        "started_from": settings.weights or "shipped",
        "encoder": f"{encoder.name}, layer {encoder.layer}",
        **asdict(validated.schedule),
        "device": device,
        "seed": settings.seed,
    }
    held_out = validated.pairs.drop_columns("source")
    files = {
        "held_out.tsv": tsv_bytes(held_out),
        FILE: weights.to_bytes(),
        "metrics.json": json_bytes(metrics),
        "report.html": render_training_report(
            title, metrics, validated.pairs, settings.language.morphology.plural_endings
        ),
    }
    context.write_results(files, metrics["settings"])
    return Trained(metrics, validated.pairs, context.out)


def _refuse_faults(faults: Mapping[str, str], places: Mapping[str, tuple[str, str]]) -> None:
    """An empty or overlong term is a slip in the file. One that the model cannot read is not."""
    for term, (place, side) in places.items():
        if faults.get(term) in (EMPTY, TOO_LONG):
            raise LexrelError(f"{place}: {faults[term].format(side)}. Mend or remove the row.")
