"""Running the encoder over the sentence pairs that hold a candidate."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa

from lexrel_dist.files.columns import count_reasons
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.similarities import (
    Similarities,
    load_worker,
    tabulate_pairs,
    unpack_cosines,
)
from lexrel_dist.mwe.translation.voters import choose_sentence_pairs
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.model_runner import open_model_runner
from lexrel_dist.settings.common import ModelSettings
from lexrel_dist.store.parts import digest
from lexrel_dist.store.stages import ModelTask, StageWriter

# So many sentence pairs are aligned in this process, unless a cluster was chosen.
FEW_PAIRS = 600
_PAIRS_PER_SHARD = {"cpu": 400, "cuda": 4000}

Compare = Callable[[pa.Table], pa.Table]


@dataclass(frozen=True)
class CompareWords(ModelTask[Compare]):
    """Gives the cosines of each sentence's words with the words of its translation."""

    name, version = "alignment", 2
    tables = {"": ["cosines", "reason"]}
    unit = "sentence pairs"

    sentence_pairs: pa.Table
    revision: str
    layer: int
    precision: str

    def parameters(self) -> Mapping[str, Any]:
        return {"layer": self.layer, "precision": self.precision}

    def inputs(self) -> Mapping[str, str]:
        return {"model": self.revision, "text": digest(self.sentence_pairs)}

    def size(self) -> int:
        return len(self.sentence_pairs)

    def run(self, model: Compare, writer: StageWriter) -> None:
        cosines = model(self.sentence_pairs)
        writer.add(cosines)
        writer.dropped.update(count_reasons(cosines))


def compare_words(
    context: RunContext[ModelSettings],
    occurrences: Sequence[Occurrence],
    text: TaggedText,
    checkpoint: Checkpoint,
    layer: int,
) -> tuple[list[Similarities | None], dict[str, str]]:
    """Return each occurrence's cosines, and the settings of the model that gave them.

    An occurrence gets ``None`` if its expression has enough others.
    """
    rows_of_pair = choose_sentence_pairs(occurrences)
    with open_model_runner(context) as runner:
        # Only the order of the cosines matters, which int16 keeps in a fraction of the time.
        runtime = runner.choose_runtime(allows_int16=context.settings.cluster.address is None)
        size = _PAIRS_PER_SHARD[runtime.device]
        # Shards stay within a part, so that another file in the corpus leaves most as they are.
        by_part = groupby(
            rows_of_pair, lambda pair: text.part_of(occurrences[rows_of_pair[pair][0]].number)
        )
        parts = [list(of_one_part) for _, of_one_part in by_part]
        shards = [part[at : at + size] for part in parts for at in range(0, len(part), size)]
        stages = [
            CompareWords(tabulate_pairs(shard), checkpoint.revision, layer, runtime.precision)
            for shard in shards
        ]
        load = partial(load_worker, runner.share(checkpoint), layer, runtime)
        stored = runner.stages(FEW_PAIRS).build("Aligning", stages, load)
    cosines: list[Similarities | None] = [None] * len(occurrences)
    for stage, shard in zip(stored, shards, strict=True):
        rows = [rows_of_pair[pair] for pair in shard]
        for row, similarities in unpack_cosines(stage.read(), rows, occurrences):
            cosines[row] = similarities
    model = {"model": checkpoint.name, "revision": checkpoint.revision}
    return cosines, model | {"precision": runtime.precision}
