"""One run of a job: the stores that it has leased, and the stages that it has asked for."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from lexrel_dist.files.locations import Location
from lexrel_dist.store.leases import job_lease
from lexrel_dist.store.stages import Store
from lexrel_dist.store.versions import FORMAT_VERSION, refuse_newer

MARKER = "_store.json"


class Run(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.stages: set[str] = set()
        self._leased: set[str] = set()

    def hold(self, root: Location) -> None:
        """Keep ``jobs.prune`` out of the folder until the run ends."""
        if str(root) not in self._leased:
            self._leased.add(str(root))
            with suppress(PermissionError):  # Finished work may be read from a read-only store.
                self.enter_context(job_lease(root))


_current: ContextVar[Run | None] = ContextVar("run", default=None)


@contextmanager
def running() -> Iterator[Run]:
    with Run() as run:
        run.callback(_current.reset, _current.set(run))
        yield run


def open_store(root: Location) -> Store:
    """Inside ``running``, the store is leased, and tells the run of each stage."""
    if not check_version(root):
        with suppress(PermissionError):
            (root / MARKER).write_bytes(json.dumps({"format_version": FORMAT_VERSION}).encode())
    if (run := _current.get()) is None:
        return Store(root)
    run.hold(root)
    return Store(root, run.stages)


def check_version(root: Location) -> bool:
    """Whether the store states its format. A later format may lay out its stages elsewhere."""
    try:
        refuse_newer(json.loads((root / MARKER).read_bytes())["format_version"], root)
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return False
    return True
