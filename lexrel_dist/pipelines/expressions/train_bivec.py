"""From a parallel text to vectors of both languages' lemmas in one space."""

from dataclasses import asdict, dataclass

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import PositiveInt

from lexrel_dist.files.locations import Content
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.pipelines.corpus_job import RunStats
from lexrel_dist.pipelines.expressions.parallel_text import ParallelSettings, tagged_sides
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.store.stages import Draft, Stage, digest
from lexrel_dist.vectors.bivec import Bivec
from lexrel_dist.vectors.word_vectors import WordVectors

SIDES = ("source", "target")
VECTOR_FILES = tuple(f"{side}_vectors.txt" for side in SIDES)


@dataclass(frozen=True)
class BivecSettings(ParallelSettings):
    bivec: Bivec
    threads: PositiveInt


def train_bivec(settings: BivecSettings) -> RunStats:
    settings.check_out(VECTOR_FILES)
    with open_stages(settings) as stages:
        source, target = tagged_sides(settings, stages)
    space = trained_space(source, target, settings)
    sizes = {"source lemmas": len(space.source.words), "target lemmas": len(space.target.words)}
    tally = RunStats({"sentences": int(source.firsts[-1]) - 1} | sizes)
    return settings.write("train_bivec", vector_files(space), tally)


def trained_space(source: TaggedText, target: TaggedText, keys: BivecSettings) -> BilingualSpace:
    def train(draft: Draft) -> None:
        vectors = keys.bivec.train(lemmas_of(source), lemmas_of(target), keys.seed, keys.threads)
        for side, each in zip(SIDES, vectors, strict=True):
            draft.add(each.to_table(), side)

    parts = pa.table([[part.sha256 for part in each.parts] for each in (source, target)], SIDES)
    parameters = asdict(keys.bivec) | {"seed": keys.seed, "repeatable": keys.threads <= 2}
    stage, store = Stage("bivec", 1, parameters, {"text": digest(parts)}), keys.open_store()
    stored = store.build(stage, train)
    return BilingualSpace(*(WordVectors.from_table(stored.read(side)) for side in SIDES))


def vector_files(space: BilingualSpace) -> dict[str, Content]:
    return dict(zip(VECTOR_FILES, (space.source.text(), space.target.text()), strict=True))


def lemmas_of(text: TaggedText) -> pa.ChunkedArray:
    """In lower case, and with no spaces, which word2vec's format cannot hold."""
    chunks = []
    for sentences in text.in_parts():
        lemmas = pc.replace_substring_regex(pc.utf8_lower(sentences.column("lemma")), r"\s|^$", "_")
        chunks.append(pa.LargeListArray.from_arrays(sentences.starts, lemmas))
    return pa.chunked_array(chunks, pa.large_list(pa.string()))
