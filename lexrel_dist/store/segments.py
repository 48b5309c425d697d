"""Results that are kept row by row, so that a longer input costs only its new rows.

Each shard that a run computes becomes a *segment*: an ordinary stage, with one input that is a
checksum of the shard's rows. A later run reads the segments that agree with it in everything
else, takes the rows that it needs, and adds segments for the rest.
"""

import logging
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pyarrow as pa

from lexrel_dist.errors import DamagedPartError
from lexrel_dist.store.stages import Stage, Store, Stored, digest

log = logging.getLogger(__name__)

_READ_AHEAD = 16


@dataclass(frozen=True)
class Segments:
    """All the segments of ``stage``, whose input ``rows_input`` is left to each of them."""

    store: Store
    stage: Stage
    rows_input: str

    def read(self) -> Iterator[tuple[Stored, pa.Table]]:
        """Yield each whole segment with its main table. Call ``keep`` for those that are used."""
        segments = [
            stored
            for stage, stored in self.store.list_stages(self.stage.name)
            if stage == self._stage_of(stage.inputs.get(self.rows_input, ""))
        ]
        with ThreadPoolExecutor(_READ_AHEAD) as threads:
            for start in range(0, len(segments), _READ_AHEAD):
                some = segments[start : start + _READ_AHEAD]
                for stored, table in zip(some, threads.map(read_if_whole, some), strict=True):
                    if table is not None:
                        yield stored, table

    def keep(self, segment: Stored) -> None:
        """Record that this run rests on the segment, so that ``prune`` leaves it."""
        self.store.note_use(self.stage.name, segment.fingerprint)

    def add(
        self, rows: pa.Table, tables: Mapping[str, pa.Table], dropped: Mapping[str, int]
    ) -> None:
        """Store the results for ``rows``. The main table has the empty name."""
        draft = self.store.draft(self._stage_of(digest(rows)))
        for name, table in tables.items():
            draft.add(table, name)
        draft.dropped.update(dropped)
        self.keep(draft.publish())

    def _stage_of(self, rows_checksum: str) -> Stage:
        return replace(self.stage, inputs={**self.stage.inputs, self.rows_input: rows_checksum})


def read_if_whole(segment: Stored, table: str = "") -> pa.Table | None:
    """Return one of a segment's tables, or ``None`` if its rows must be computed again."""
    try:
        return segment.read(table)
    except DamagedPartError as damage:
        log.warning("%s is damaged and will be rebuilt.", damage.file)
        return None
