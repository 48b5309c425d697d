"""From a parallel text to vectors of both languages' lemmas in one space."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.files.locations import Content
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.parallel_text import files_of, pair_files, tag_sides
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.expressions import BivecSettings
from lexrel_dist.store.parts import digest
from lexrel_dist.store.stages import StageWriter, Task
from lexrel_dist.vectors.bivec_keys import BivecKeys
from lexrel_dist.vectors.word_vectors import WordVectors

SIDES = ("source", "target")
VECTOR_FILES = tuple(f"{side}_vectors.txt" for side in SIDES)


@dataclass(frozen=True)
class TrainBivec(Task):
    """Trains the vectors of both sides, on the driver."""

    name, version = "bivec", 1
    tables = dict.fromkeys(SIDES, ("word", "vector"))

    source: TaggedText
    target: TaggedText
    keys: BivecKeys
    seed: int
    threads: int

    def parameters(self) -> Mapping[str, Any]:
        return asdict(self.keys) | {"seed": self.seed, "repeatable": self.threads <= 2}

    def inputs(self) -> Mapping[str, str]:
        checksums = [[part.sha256 for part in side.parts] for side in (self.source, self.target)]
        return {"text": digest(pa.table(checksums, SIDES))}

    def run(self, writer: StageWriter) -> None:
        from lexrel_dist.vectors.bivec import Bivec  # numba is slow to import.

        source, target = read_lemmas(self.source), read_lemmas(self.target)
        vectors = Bivec(**asdict(self.keys)).train(source, target, self.seed, self.threads)
        for side, each in zip(SIDES, vectors, strict=True):
            writer.add(each.to_table(), side)


def train_bivec(context: RunContext[BivecSettings]) -> RunStats:
    """Tag both sides, train the vectors, and write them."""
    file_pairs = pair_files(context)
    context.check_out(VECTOR_FILES, files_of(file_pairs))
    with open_text_runner(context, files_of(file_pairs)) as runner:
        source, target = tag_sides(context, file_pairs, runner)
    space = train_space(context, source, target)
    kept = {
        "sentences": int(source.firsts[-1]) - 1,
        "source lemmas": len(space.source.words),
        "target lemmas": len(space.target.words),
    }
    return write_with_stats(context, vector_files(space), RunStats(kept))


def train_space(
    context: RunContext[BivecSettings], source: TaggedText, target: TaggedText
) -> BilingualSpace:
    """Return the vectors of a tagged parallel text, from the store if they are there."""
    settings = context.settings
    stage = TrainBivec(source, target, settings.bivec, settings.seed, settings.threads)
    stored = context.store.build(stage)
    return BilingualSpace(*(WordVectors.from_table(stored.read(side)) for side in SIDES))


def vector_files(space: BilingualSpace) -> dict[str, Content]:
    """Return the content of both sides' files, by name."""
    return dict(zip(VECTOR_FILES, (space.source.text(), space.target.text()), strict=True))


def read_lemmas(text: TaggedText) -> pa.ChunkedArray:
    """Return each sentence's lemmas in lower case, without the spaces that word2vec cannot hold."""
    chunks = []
    for sentences in text.in_parts():
        lemmas = pc.replace_substring_regex(pc.utf8_lower(sentences.column("lemma")), r"\s|^$", "_")
        chunks.append(pa.LargeListArray.from_arrays(sentences.starts, lemmas))
    return pa.chunked_array(chunks, pa.large_list(pa.string()))
