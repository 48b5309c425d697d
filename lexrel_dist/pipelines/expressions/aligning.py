"""Running the encoder on Ray, over the sentence pairs that hold a candidate."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.similarities import Similarities, answers, load_worker, questions
from lexrel_dist.pipelines.cached import open_runner
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.stages import Stage, digest

_OCCURRENCES_PER_SHARD = {"cpu": 400, "cuda": 4000}


def similarities_of(
    instances: Sequence[Occurrence], text: TaggedText, layer: int, settings: ModelSettings
) -> tuple[list[Similarities | None], dict[str, str]]:
    """Each occurrence's cosines, and the settings of the model that gave them."""
    with open_runner(settings) as runner:
        checkpoint = Checkpoint.find(settings.masked_model)
        # Only the order of the cosines matters, which int16 keeps in a fraction of the time.
        runtime = runner.choose_runtime(allows_int16=settings.cluster.address is None)
        size = _OCCURRENCES_PER_SHARD[runtime.device]
        # Shards stay within a part, so that another file in the corpus leaves most as they are.
        by_part = groupby(instances, lambda each: text.part_of(each.number))
        parts = [list(of_one_part) for _, of_one_part in by_part]
        shards = [part[at : at + size] for part in parts for at in range(0, len(part), size)]
        keys = {"layer": layer, "precision": runtime.precision}
        work = [
            (Stage("alignment", 1, keys, {"model": checkpoint.revision, "text": digest(t)}), t)
            for t in map(questions, shards)
        ]
        make_worker = partial(load_worker, runner.share(checkpoint), layer, runtime)
        tables = runner.run_stages(make_worker, work, len, "occurrences")
    cosines = [each for some in map(answers, tables, shards) for each in some]
    model = {"model": checkpoint.name, "revision": checkpoint.revision}
    return cosines, model | {"precision": runtime.precision}
