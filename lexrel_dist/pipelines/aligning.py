"""Running the encoder on Ray, over the sentence pairs that hold a candidate."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from lexrel_dist.models.runtime import runs_int16
from lexrel_dist.mwe.instances import Instance
from lexrel_dist.mwe.similarities import Similarities, answers, load_worker, questions
from lexrel_dist.pipelines.probing import open_prober
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.pipelines.tagged_text import TaggedText
from lexrel_dist.store.stages import Stage, digest

OCCURRENCES_PER_SHARD = 400


def similarities_of(
    instances: Sequence[Instance], text: TaggedText, layer: int, settings: ModelSettings
) -> tuple[list[Similarities | None], dict[str, str]]:
    """Each occurrence's cosines, and the settings of the model that gave them."""
    # Shards stay within a part, so that another file in the corpus leaves most as they are.
    in_parts = groupby(instances, lambda each: text.part_of(each.number))
    shards = [
        part[start : start + OCCURRENCES_PER_SHARD]
        for part in (list(ours) for _, ours in in_parts)
        for start in range(0, len(part), OCCURRENCES_PER_SHARD)
    ]
    with open_prober(settings) as model:
        checkpoint, runtime = model.checkpoint, model.runtime
        # Only the order of the cosines matters, which int16 keeps in half the time.
        is_here = runtime.device == "cpu" and settings.cluster.address is None
        if settings.precision == "auto" and is_here and runs_int16():
            runtime = replace(runtime, precision="int16")
        keys = {"layer": layer, "precision": runtime.precision}
        work = [
            (Stage("alignment", 1, keys, {"model": checkpoint.revision, "text": digest(t)}), t)
            for t in map(questions, shards)
        ]
        make_worker = partial(load_worker, model.for_workers, layer, runtime)
        tables = model.engine.map(make_worker, work, size=len)
    cosines = [each for some in map(answers, tables, shards) for each in some]
    return cosines, model.settings() | {"precision": runtime.precision}
