"""Counting the words that occur near each other, and keeping the pairs of high PMI."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from lexrel_dist.files.locations import Content
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.pipelines.corpus.clean_corpus import VOCABULARY, Corpus, CorpusSettings, cleaned
from lexrel_dist.pipelines.corpus.documents import in_groups
from lexrel_dist.pipelines.corpus_job import RunStats
from lexrel_dist.pipelines.spark_stages import SparkStages, open_stages
from lexrel_dist.store.stages import Draft, Part, Stage, Stored, joint_fingerprint
from lexrel_dist.tasks.counting import Owner, count_section, filter_and_name

FOLDER = "cooccurrences"
# A worker holds one section, at 4 bytes a word, and the cells of one partition.
WORDS_PER_SECTION = 160_000_000
_PAIRS_PER_PARTITION = 40_000_000
_FEWEST_PARTITIONS, _MOST_PARTITIONS = 2, 512


@dataclass(frozen=True)
class CountingSettings(CorpusSettings):
    window: Annotated[int, Field(ge=1, le=1000)]
    pmi_threshold: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    partitions: Annotated[int, Field(ge=1, le=10_000)] | None


@dataclass(frozen=True)
class Counts:
    """For each owner of words, its counts in each section of the corpus."""

    owners: list[Owner]
    sections: list[list[Stored]]

    def filtered(
        self,
        task: Callable[[Owner, Sequence[Stored], float, Draft], None],
        name: str,
        threshold: float,
        stages: SparkStages,
    ) -> list[Stored]:
        """A stage of its own, so that another threshold counts nothing again."""
        work = [
            (
                Stage(name, 1, {"threshold": threshold}, {"counts": joint_fingerprint(counts)}),
                partial(task, owner, counts, threshold),
            )
            for owner, counts in zip(self.owners, self.sections, strict=True)
        ]
        return stages.build("Filtering", work)


def count_cooccurrences(settings: CountingSettings) -> RunStats:
    settings.check_out([VOCABULARY])
    with open_stages(settings) as stages:
        corpus = cleaned(settings, stages)
        counts = counted(corpus, settings, stages)
        named = counts.filtered(filter_and_name, "named_cells", settings.pmi_threshold, stages)
    files: dict[str, Content] = {VOCABULARY: tsv_bytes(corpus.vocabulary.read())}
    for number, stored in enumerate(named):
        files[f"{FOLDER}/part-{number:05}.parquet"] = _when_asked(stored.parts[0])
    return settings.write("count_cooccurrences", files, corpus.tally().plus(named))


def counted(corpus: Corpus, settings: CountingSettings, stages: SparkStages) -> Counts:
    vocabulary, window = corpus.vocabulary, settings.window
    usual = math.ceil(2 * window * vocabulary.totals["words"] / _PAIRS_PER_PARTITION)
    wanted = settings.partitions or min(max(usual, _FEWEST_PARTITIONS), _MOST_PARTITIONS)
    partitions = min(wanted, vocabulary.totals["entries"])
    owners = [Owner(number, partitions, vocabulary) for number in range(partitions)]
    sizes = [block.totals["words"] for block in corpus.blocks]
    work = [
        (
            Stage(
                "cooccurrences",
                1,
                {"window": window, "partition": owner.number, "partitions": partitions},
                {"section": joint_fingerprint(section)},
            ),
            partial(count_section, owner, section, window),
        )
        for section in in_groups(corpus.blocks, sizes, WORDS_PER_SECTION)
        for owner in owners
    ]
    stored = stages.build("Counting pairs", work)
    return Counts(owners, [stored[number::partitions] for number in range(partitions)])


def _when_asked(part: Part) -> Iterator[bytes]:
    """So that the driver holds one file at a time."""
    yield part.content()
