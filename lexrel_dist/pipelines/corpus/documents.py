"""From the files of a corpus to the documents that are kept, in blocks of one task's work."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.corpus.duplicates import Block, FindDuplicates, KeptPart
from lexrel_dist.pipelines.corpus.reading import SplitIntoWords, plan_reading
from lexrel_dist.pipelines.empty_results import describe_losses
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.corpus import DocumentSettings
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.text.splits import Reading

log = logging.getLogger(__name__)

Item = TypeVar("Item")

WORDS_PER_BLOCK = 4_000_000
DOCUMENTS_PER_PARTITION = 10_000_000
# Under a cap, the corpus is read a little at a time.
_SPLITS_AT_ONCE, _FIRST_PARTS = 64, 16


@dataclass(frozen=True)
class Selection:
    blocks: list[Block]
    dropped: Counter[str]


def select_documents(
    settings: DocumentSettings, files: Sequence[Location], runner: StageRunner
) -> Selection:
    """Read and clean the files, and keep the first of equal documents, up to ``max_words``."""
    dropped: Counter[str] = Counter()
    unread = _read_parts(settings, files, runner, dropped)
    cap = settings.max_words
    parts: list[Part] = []
    tokenised: list[Stored] = []
    duplicates: list[Stored] = []
    words = np.zeros(0, np.int64)
    while not (cap and words.sum() >= cap) and (wave := _next_wave(unread, words, cap)):
        parts += wave
        cleaning = [SplitIntoWords(part, settings.language.code) for part in wave]
        tokenised += runner.build("Cleaning", cleaning)
        duplicates = _find_duplicates(tokenised, runner)
        words = _words_left(tokenised, duplicates)
    for stored in (*tokenised, *duplicates):
        dropped.update(stored.dropped)
    if not words.sum():
        raise LexrelError(
            f"{settings.corpus} has no words: {describe_losses(dropped)}. Check corpus= and "
            "corpus_format=."
        )
    kept = np.diff(np.cumsum(words).clip(max=cap or words.sum()), prepend=0)
    dropped["words: read, but past max_words"] = int(words.sum() - kept.sum())
    kept_parts = map(KeptPart, range(len(parts)), parts, tokenised, kept.tolist())
    groups = in_groups([each for each in kept_parts if each.words], kept[kept > 0], WORDS_PER_BLOCK)
    return Selection([Block(tuple(group), tuple(duplicates)) for group in groups], +dropped)


def in_groups(items: Sequence[Item], sizes: ArrayLike, size: int) -> list[list[Item]]:
    """Runs of items whose sizes add up to about ``size``."""
    numbered = zip((np.cumsum(sizes) - np.asarray(sizes)) // size, items, strict=True)
    return [[item for _, item in run] for _, run in groupby(numbered, itemgetter(0))]


def _read_parts(
    settings: DocumentSettings,
    files: Sequence[Location],
    runner: StageRunner,
    dropped: Counter[str],
) -> Iterator[Part]:
    """Yield the parts of raw documents, and under a cap read only as far as is asked for."""
    log.info("Reading %d file(s) of %s.", len(files), settings.corpus)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    stages = [stage for of_file in plan_reading(files, reading) for stage in of_file]
    at_once = _SPLITS_AT_ONCE if settings.max_words else len(stages)
    for start in range(0, len(stages), at_once):
        for stored in runner.build("Reading", stages[start : start + at_once]):
            dropped.update(stored.dropped)
            yield from stored.parts


def _next_wave(unread: Iterator[Part], words: NDArray[np.int64], cap: int | None) -> list[Part]:
    """All the parts or, under a cap, a tenth more than should reach it."""
    if cap is None:
        return list(unread)
    so_far = int(words.sum())
    needed = math.ceil(1.1 * len(words) * (cap - so_far) / so_far) if so_far else len(words)
    return list(islice(unread, max(needed, _FIRST_PARTS)))


def _find_duplicates(tokenised: Sequence[Stored], runner: StageRunner) -> list[Stored]:
    documents = sum(p.rows for each in tokenised for p in each.parts if p.table == "documents")
    count = math.ceil(documents / DOCUMENTS_PER_PARTITION)
    stages = [FindDuplicates(tuple(tokenised), number, count) for number in range(count)]
    return runner.build("Finding duplicates", stages)


def _words_left(tokenised: Sequence[Stored], duplicates: Sequence[Stored]) -> NDArray[np.int64]:
    words = np.array([each.totals["words"] for each in tokenised], np.int64)
    for lost in (each.read("words") for each in duplicates):
        words[lost["shard"].to_numpy()] -= lost["length_sum"].to_numpy()
    return words
