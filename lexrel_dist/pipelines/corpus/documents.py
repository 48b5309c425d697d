"""From the files of a corpus to the documents that are kept, in blocks of one task's work."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count, groupby, islice
from typing import cast

import numpy as np
from numpy.typing import NDArray

from lexrel_dist.errors import LexrelError, describe_losses
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.corpus import DocumentSettings
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.stages import Task
from lexrel_dist.text.corpus.blocks import CorpusBlock, KeptPart, cut_into_blocks
from lexrel_dist.text.corpus.duplicates import FindDuplicates, SortDuplicatesByPart
from lexrel_dist.text.corpus.file_groups import (
    ReadFileGroup,
    list_groups,
    offer_earlier_groups,
    plan_groups,
)
from lexrel_dist.text.corpus.places import Places, list_stretches, name_files
from lexrel_dist.text.corpus.reading import (
    TEXT_TABLES,
    CutIntoParts,
    SplitIntoWords,
    plan_reading,
)
from lexrel_dist.text.splits import Reading

log = logging.getLogger(__name__)

# Under a cap, the corpus is cleaned a little at a time.
_FIRST_PARTS, _ESTIMATED_WAVES = 16, 3
_TASKS_AT_ONCE = 64


@dataclass(frozen=True)
class Selection:
    """The documents that a corpus keeps, the counts of the others, and the stages that read all."""

    blocks: list[CorpusBlock]
    dropped: Counter[str]
    read: Sequence[tuple[Task, Stored]]

    def find_places(self, files: Sequence[Location]) -> list[list[Places]]:
        """Return, for each part of each block, the places of its documents, counted from 0."""
        names, stretches = name_files(files), []
        for file, run in groupby(self.read, lambda each: _find_own_file(each[0])):
            if file:
                stretches += list_stretches(names[file], [stored for _, stored in run], TEXT_TABLES)
            else:
                groups = cast(Iterable[tuple[ReadFileGroup, Stored]], run)
                stretches += (x for group, y in groups for x in group.list_stretches(y, names))
        places = Places(stretches, first=0)
        parts = [
            part for _, stored in self.read for part in stored.parts if part.table in TEXT_TABLES
        ]
        starts = accumulate((part.rows for part in parts), initial=0)
        unplaced = zip(parts, starts, strict=False)

        def place(raw: Part) -> Places:
            start = next(start for part, start in unplaced if part is raw)
            own = places.around(start, raw.rows)
            return replace(own, first=own.first - start)

        return [[place(part.raw) for part in block.parts] for block in self.blocks]


def _find_own_file(stage: Task) -> Location | None:
    return stage.source.file if isinstance(stage, CutIntoParts) else None


def select_documents(
    settings: DocumentSettings, files: Sequence[Location], runner: StageRunner
) -> Selection:
    """Read and clean the files, and keep the first of equal documents, up to ``max_words``."""
    dropped: Counter[str] = Counter()
    read: list[tuple[Task, Stored]] = []
    unread = _read_parts(settings, files, runner, read)
    cap = settings.max_words
    parts: list[Part] = []
    tokenised: list[Stored] = []
    unique: list[KeptPart] = []
    repeated: Counter[str] = Counter()
    words = np.zeros(0, np.int64)
    for number in count():
        wave = list(islice(unread, _size_next_wave(number, words, cap)))
        if not wave:
            break
        parts += wave
        cleaning = [SplitIntoWords(part, settings.language.code) for part in wave]
        tokenised += runner.build("Cleaning", cleaning)
        unique, repeated = remove_duplicates(parts, tokenised, runner)
        words = np.array([part.words for part in unique], np.int64)
    for stored in (*(stored for _, stored in read), *tokenised):
        dropped.update(stored.dropped)
    dropped.update(repeated)
    if not words.sum():
        raise LexrelError(
            f"{settings.corpus} has no words: {describe_losses(dropped)}. Check corpus= and "
            "corpus_format=."
        )
    blocks = cut_into_blocks(unique, cap)
    dropped["words: read, but past max_words"] = int(words.sum()) - sum(b.words for b in blocks)
    return Selection(blocks, +dropped, read)


def _read_parts(
    settings: DocumentSettings,
    files: Sequence[Location],
    runner: StageRunner,
    read: list[tuple[Task, Stored]],
) -> Iterator[Part]:
    """Yield the parts of raw documents, and add the stages that hold them to ``read``."""
    log.info("Reading %d file(s) of %s.", len(files), settings.corpus)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    by_file = plan_reading(files, reading, runner.store)
    folder = str(Location.parse(settings.corpus))
    for stage, stored in _read_in_groups(by_file, folder, runner, bool(settings.max_words)):
        read.append((stage, stored))
        yield from (part for part in stored.parts if part.table in TEXT_TABLES)


def _size_next_wave(number: int, words: NDArray[np.int64], cap: int | None) -> int | None:
    """Return how many more parts to clean, given the words that each part has kept so far.

    That is all of them or, under a cap, a tenth more than should reach it. Each wave searches all
    parts so far for duplicates, so if that estimate keeps failing, the waves grow geometrically.
    """
    if cap is None:
        return None
    so_far = int(words.sum())
    if so_far >= cap:
        return 0
    needed = math.ceil(1.1 * len(words) * (cap - so_far) / so_far) if so_far else len(words)
    fewest = len(words) // 2 if number >= _ESTIMATED_WAVES else 0
    return max(needed, fewest, _FIRST_PARTS)


def _read_in_groups(
    by_file: Sequence[Sequence[CutIntoParts]], folder: str, runner: StageRunner, is_capped: bool
) -> Iterator[tuple[Task, Stored]]:
    """Yield the stages that hold a corpus's documents, in order, with small files in groups.

    ``folder`` is where the corpus lies. One that ``is_capped`` is read a little at a time, and only
    as far as is asked for.
    """
    store = runner.store
    stages = plan_groups(by_file, folder)
    has_groups = any(isinstance(stage, ReadFileGroup) for stage in stages)
    subject = f"groups in {folder}"
    noted = store.notes.read(subject) if has_groups else {}
    start = 0
    while start < len(stages):
        stop = start + max(_TASKS_AT_ONCE, start // 2) if is_capped else len(stages)
        finished = runner.build("Reading", offer_earlier_groups(stages[start:stop], noted, store))
        # Only now, so that a run that fails leaves the note of the last good one.
        groups = list_groups(stages[:stop])
        if not groups.keys() <= noted.keys():
            store.notes.write(subject, groups)
        yield from zip(stages[start:stop], finished, strict=True)
        start = stop


def remove_duplicates(
    parts: Sequence[Part], tokenised: Sequence[Stored], runner: StageRunner
) -> tuple[list[KeptPart], Counter[str]]:
    """Return each part without the documents that an earlier one has, and the counts of those."""
    dropped: Counter[str] = Counter()
    rows_of_part: dict[int, Part] = {}
    words_lost: Mapping[str, int] = {}
    if len(parts) > 1:
        hashes = [(n, stored.parts_of("documents")[0]) for n, stored in enumerate(tokenised)]
        found = runner.group("Finding duplicates", FindDuplicates(hashes))
        dropped.update(found.dropped)
        if found.parts:
            sorting = SortDuplicatesByPart(found.parts, found.fingerprint)
            by_part = runner.group("Sorting duplicates", sorting)
            rows_of_part = {number: rows for number, (rows,) in by_part.group_parts().items()}
            words_lost = by_part.totals
    kept = []
    for number, (part, stored) in enumerate(zip(parts, tokenised, strict=True)):
        words = stored.totals["words"] - words_lost.get(str(number), 0)
        kept.append(KeptPart(part, stored, rows_of_part.get(number), words))
    return kept, dropped
