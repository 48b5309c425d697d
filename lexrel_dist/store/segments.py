"""Results that are kept row by row, so that a longer input costs only its new rows.

Each shard that a run computes becomes a *segment*: an ordinary stage, with one input that is a
checksum of the shard's rows. A later run reads the segments that agree with it in everything
else, takes the rows that it needs, and adds segments for the rest.
"""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from lexrel_dist.errors import DamagedPartError
from lexrel_dist.store.parts import Stored
from lexrel_dist.store.stages import StageKey
from lexrel_dist.store.store import Store

log = logging.getLogger(__name__)

_SMALL_TABLES_AHEAD = 16


def read_segments(
    store: Store, like: StageKey, rows_input: str
) -> Iterator[tuple[StageKey, Stored, pa.Table]]:
    """Yield each whole stage that differs from ``like`` only in that input, with its main table.

    The caller tells the store which of them it has used.
    """

    def without_rows(key: StageKey) -> StageKey:
        return replace(key, inputs={**key.inputs, rows_input: ""})

    wanted = without_rows(like)
    segments = [each for each in store.list_stages(like.name) if without_rows(each[0]) == wanted]
    fetched = fetch_ahead((stored for _, stored in segments), "", _SMALL_TABLES_AHEAD)
    for (key, stored), in_memory in zip(segments, fetched, strict=True):
        table = read_if_whole(in_memory)
        if table is not None:
            yield key, stored, table


def fetch_ahead(stages: Iterable[Stored], table: str, ahead: int) -> Iterator[Stored]:
    """Yield each stage with the bytes of one table in memory, while the next few are fetched."""
    fetching: deque[Future[Stored]] = deque()
    # Threads only fetch the bytes: each one that decoded them would keep its own memory.
    with ThreadPoolExecutor(ahead) as threads:
        for stored in stages:
            fetching.append(threads.submit(_fetch_table, stored, table))
            while fetching and (fetching[0].done() or len(fetching) >= ahead):
                yield fetching.popleft().result()
        while fetching:
            yield fetching.popleft().result()


def read_if_whole(stored: Stored, table: str = "") -> pa.Table | None:
    """Return one of a stage's tables, or ``None`` if its rows must be computed again."""
    try:
        return stored.read(table)
    except DamagedPartError as damage:
        log.warning("%s is damaged and will be rebuilt.", damage.file)
        return None


def _fetch_table(stored: Stored, table: str) -> Stored:
    """Return the stage with the bytes of that table in memory, unless they are damaged."""
    with suppress(DamagedPartError):
        parts = [part.fetch() if part.table == table else part for part in stored.parts]
        return replace(stored, parts=tuple(parts))
    return stored
