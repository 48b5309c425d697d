"""Counting the pairs that Hearst patterns find in a corpus."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice

from pydantic import PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.hearst.count_files import FILE
from lexrel_dist.pipelines.corpus.documents import select_documents
from lexrel_dist.pipelines.corpus_job import DocumentSettings, RunStats
from lexrel_dist.pipelines.spark_stages import SparkStages, open_stages
from lexrel_dist.store.stages import Stage, Stored, joint_fingerprint
from lexrel_dist.tasks.matching import find_matches, keep_matches, sum_matches
from lexrel_dist.tasks.selecting import Block

EXAMPLES = "hearst_examples.tsv"
MATCHES_PER_OWNER = 2_000_000


@dataclass(frozen=True)
class HearstSettings(DocumentSettings):
    examples: PositiveInt


def count_hearst(settings: HearstSettings) -> RunStats:
    if not (grammar := settings.language.hearst):
        raise LexrelError(
            f"The language '{settings.language.code}' has no Hearst grammar. Add a hearst key to "
            "its file: see docs/hearst.md."
        )
    settings.check_out([FILE, EXAMPLES])
    tagger = settings.language.required_tagger()
    parameters = asdict(grammar) | {"tagger": tagger.versions()}
    with open_stages(settings) as stages:
        selection = select_documents(settings, stages)
        work = [
            (
                Stage("hearst_matches", 1, parameters, {"part": shard.raw.sha256}),
                partial(find_matches, shard.raw, grammar, tagger.model),
            )
            for block in selection.blocks
            for shard in block.shards
        ]
        kept = _kept(selection.blocks, stages.build("Tagging", work), stages)
        sums = _summed(kept, settings.examples, stages)
    files = {FILE: _as_one_table(sums, "counts"), EXAMPLES: _as_one_table(sums, "examples")}
    words = sum(shard.words for block in selection.blocks for shard in block.shards)
    tally = RunStats({"words": words}, selection.dropped).plus([*kept, *sums])
    return settings.write("count_hearst", files, tally)


def _kept(blocks: Sequence[Block], matches: Sequence[Stored], stages: SparkStages) -> list[Stored]:
    remaining, work = iter(matches), []
    for block in blocks:
        ours = list(islice(remaining, len(block.shards)))
        inputs = {"block": block.fingerprint, "matches": joint_fingerprint(ours)}
        work.append((Stage("hearst_kept", 1, {}, inputs), partial(keep_matches, block, ours)))
    return stages.build("Selecting", work)


def _summed(kept: Sequence[Stored], examples: int, stages: SparkStages) -> list[Stored]:
    owners = math.ceil(sum(each.parts[0].rows for each in kept) / MATCHES_PER_OWNER) or 1
    keys, inputs = {"owners": owners, "examples": examples}, {"kept": joint_fingerprint(kept)}
    work = [
        (
            Stage("hearst_counts", 1, keys | {"owner": owner}, inputs),
            partial(sum_matches, kept, owner, owners, examples),
        )
        for owner in range(owners)
    ]
    return stages.build("Adding up", work)


def _as_one_table(sums: Sequence[Stored], table: str) -> Iterator[bytes]:
    for index, stored in enumerate(sums):
        content = tsv_bytes(stored.read(table))
        yield content.partition(b"\n")[2] if index else content
