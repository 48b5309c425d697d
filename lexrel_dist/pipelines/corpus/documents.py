"""From the files of a corpus to the documents that are kept, in blocks of one task's work."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import checked_encoding
from lexrel_dist.pipelines.corpus_job import DocumentSettings
from lexrel_dist.pipelines.spark_stages import SparkStages, Work
from lexrel_dist.store.sources import SourceFile
from lexrel_dist.store.stages import Part, Stage, Stored, joint_fingerprint
from lexrel_dist.tasks.reading import cut_into_parts, tokenise
from lexrel_dist.tasks.selecting import Block, Shard, find_duplicates
from lexrel_dist.text.splits import Reading, splits_of

log = logging.getLogger(__name__)

Item = TypeVar("Item")

WORDS_PER_BLOCK = 4_000_000
DOCUMENTS_PER_OWNER = 10_000_000
# Under a cap, the corpus is read a little at a time.
_SPLITS_AT_ONCE, _FIRST_PARTS = 64, 16
_FILE_READERS = 8


@dataclass(frozen=True)
class Selection:
    blocks: list[Block]
    dropped: Counter[str]


def select_documents(settings: DocumentSettings, stages: SparkStages) -> Selection:
    dropped: Counter[str] = Counter()
    unread, cap = _raw_parts(settings, stages, dropped), settings.max_words
    parts: list[Part] = []
    tokenised: list[Stored] = []
    duplicates: list[Stored] = []
    words = np.zeros(0, np.int64)
    while not (cap and words.sum() >= cap) and (wave := _next_wave(unread, words, cap)):
        parts += wave
        work = [(Stage("words", 1, {}, {"part": p.sha256}), partial(tokenise, p)) for p in wave]
        tokenised += stages.build("Cleaning", work)
        duplicates = _duplicates(tokenised, stages)
        words = _words_left(tokenised, duplicates)
    if not words.sum():
        raise LexrelError(f"{settings.corpus} has no words. Check corpus= and corpus_format=.")
    for stored in (*tokenised, *duplicates):
        dropped.update(stored.dropped)
    kept = np.diff(np.cumsum(words).clip(max=cap or words.sum()), prepend=0)
    dropped["words: read, but past max_words"] = int(words.sum() - kept.sum())
    shards = map(Shard, range(len(parts)), parts, tokenised, kept.tolist())
    groups = in_groups([each for each in shards if each.words], kept[kept > 0], WORDS_PER_BLOCK)
    return Selection([Block(tuple(group), tuple(duplicates)) for group in groups], +dropped)


def in_groups(items: Sequence[Item], sizes: ArrayLike, size: int) -> list[list[Item]]:
    """Runs of items whose sizes add up to about ``size``."""
    numbered = zip((np.cumsum(sizes) - np.asarray(sizes)) // size, items, strict=True)
    return [[item for _, item in run] for _, run in groupby(numbered, itemgetter(0))]


def _raw_parts(
    settings: DocumentSettings, stages: SparkStages, dropped: Counter[str]
) -> Iterator[Part]:
    files = settings.files
    log.info("Reading %d file(s) of %s.", len(files), settings.corpus)
    encoding = checked_encoding(settings.encoding)
    reading = Reading(settings.corpus_format, encoding, settings.text_field)
    with ThreadPoolExecutor(_FILE_READERS) as threads:
        work = [each for file in threads.map(partial(_cutting, reading), files) for each in file]
    at_once = _SPLITS_AT_ONCE if settings.max_words else len(work)
    for start in range(0, len(work), at_once):
        for stored in stages.build("Reading", work[start : start + at_once]):
            dropped.update(stored.dropped)
            yield from stored.parts


def _cutting(reading: Reading, file: Location) -> list[Work]:
    source = SourceFile.of(file)
    return [
        source.work(
            "documents",
            asdict(reading) | {"start": split.start, "stop": split.stop},
            partial(cut_into_parts, split),
        )
        for split in splits_of(file, reading)
    ]


def _next_wave(unread: Iterator[Part], words: NDArray[np.int64], cap: int | None) -> list[Part]:
    """All the parts or, under a cap, a tenth more than should reach it."""
    if cap is None:
        return list(unread)
    so_far = int(words.sum())
    needed = math.ceil(1.1 * len(words) * (cap - so_far) / so_far) if so_far else len(words)
    return list(islice(unread, max(needed, _FIRST_PARTS)))


def _duplicates(tokenised: Sequence[Stored], stages: SparkStages) -> list[Stored]:
    documents = sum(p.rows for each in tokenised for p in each.parts if p.table == "documents")
    owners = math.ceil(documents / DOCUMENTS_PER_OWNER)
    inputs = {"words": joint_fingerprint(tokenised)}
    work = [
        (
            Stage("duplicates", 1, {"owner": owner, "owners": owners}, inputs),
            partial(find_duplicates, tokenised, owner, owners),
        )
        for owner in range(owners)
    ]
    return stages.build("Finding duplicates", work)


def _words_left(tokenised: Sequence[Stored], duplicates: Sequence[Stored]) -> NDArray[np.int64]:
    words = np.array([each.totals["words"] for each in tokenised], np.int64)
    for lost in (each.read("words") for each in duplicates):
        words[lost["shard"].to_numpy()] -= lost["length_sum"].to_numpy()
    return words
