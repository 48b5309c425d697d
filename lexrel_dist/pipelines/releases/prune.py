"""Rolling back to an earlier release, and deleting what is no longer needed."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import NonNegativeFloat, PositiveInt

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.conditional import require_conditional_writes
from lexrel_dist.files.locations import FileInfo, Location
from lexrel_dist.releases.records import Pointer
from lexrel_dist.releases.series import RELEASE, REPORT, ReleaseRepository, now
from lexrel_dist.store import leases, pruning
from lexrel_dist.store.results import RUN_RECORD, recorded_files
from lexrel_dist.store.runs import check_version, running
from lexrel_dist.store.stages import MANIFEST

_DAY = 86_400
_DELETERS = 16


@dataclass(frozen=True)
class RollbackSettings:
    out: str
    to: str | None


@dataclass(frozen=True)
class PruneSettings:
    out: str
    store: str
    keep: PositiveInt
    keep_days: NonNegativeFloat
    dry_run: bool


def rollback(settings: RollbackSettings) -> str:
    series = ReleaseRepository(Location.parse(settings.out))
    require_conditional_writes(series.folder)
    _require_a_release(series)
    with running() as run:
        run.hold(series.folder)
        current = series.current()
        leaving = series.release(current.name)
        before = series.release(leaving.previous) if leaving else series.last_readable(current.name)
        wanted = series.release(settings.to) if settings.to else before
        if wanted is None:
            names = [name for name in series.folders() if series.release(name)]
            problem = (
                f"There is no release {settings.to}"
                if settings.to
                else "No earlier release is left"
            )
            raise LexrelError(f"{problem}. Pass one of these as to=: {', '.join(names)}.")
        for target, file in series.damaged(wanted, thorough=True).items():
            raise LexrelError(f"{wanted.name} has lost part of {target}/{file}. Pass another to=.")
        newest = (current.pointer.withdrawn or current.pointer.release) if current.pointer else ""
        pointer = Pointer(wanted.name, now(), withdrawn=newest if newest > wanted.name else None)
        if withdrawn := series.release(pointer.withdrawn):
            series.withdraw(withdrawn)
        if not series.move(current, pointer):
            raise LexrelError(
                "latest.json has just changed. Look at it, and run the command again."
            )
    return f"Current release: {series.folder / wanted.name}"


def prune(settings: PruneSettings) -> str:
    series, store = ReleaseRepository(Location.parse(settings.out)), Location.parse(settings.store)
    # With the wrong out=, every stage would seem unreferenced.
    _require_a_release(series)
    check_version(store)
    with ExitStack() as held:
        for root in () if settings.dry_run else (store, series.folder):
            held.enter_context(leases.lease(root, "prune"))
            if jobs := leases.holders(root, "job"):
                raise LexrelError(
                    f"{root} is in use by {jobs[0]}. Nothing was deleted: prune later."
                )
        before = time.time() - settings.keep_days * _DAY
        kept, old = _old_releases(series, settings.keep, before)
        references = pruning.references_of(store, series.folder)
        stale = [file for file in references.listing() if file.name not in kept]
        needed = pruning.referenced_stages(store, ignoring=stale)
        needed.update(_stages_of(series, kept))
        stages = pruning.needless_files(store, needed, before)
        files = {file: facts for each in old.values() for file, facts in each.items()} | stages
        if not settings.dry_run:
            _delete([*files, *stale])
    return "\n".join(
        [
            *(f"  {name}" for name in old),
            f"{'Would delete' if settings.dry_run else 'Deleted'} {len(old)} release(s) and "
            f"{len(stages):,} file(s) of the store: {sum(f.size for f in files.values()):,} bytes. "
            f"Kept {len(kept)} release(s), their stages, and work newer than "
            f"keep_days={settings.keep_days:g}.",
        ]
    )


def _require_a_release(series: ReleaseRepository) -> None:
    if not series.current().pointer:
        raise LexrelError(
            f"{series.folder} has no latest.json. Pass the config= or out= of jobs.nightly."
        )


def _old_releases(
    series: ReleaseRepository, keep: int, before: float
) -> tuple[set[str], dict[str, dict[Location, FileInfo]]]:
    """The releases that stay, and our files in the others and in nights that failed."""
    folders, pointer = series.folders(), series.current().pointer
    finished = [name for name in folders if series.folder / name / RELEASE in folders[name]]
    kept = {*finished[-keep:], pointer and pointer.withdrawn}
    # So many steps can be rolled back, however many bad releases were made in between.
    step = pointer.release if pointer else None
    for _ in range(min(keep, len(folders))):
        kept.add(step)
        step = release.previous if (release := series.release(step)) else None
    old = {
        name: _our_files(series, name, files)
        for name, files in folders.items()
        if name not in kept
        and (name in finished or max(facts.modified for facts in files.values()) < before)
    }
    return {name for name in folders if name in kept}, {name: f for name, f in old.items() if f}


def _our_files(
    series: ReleaseRepository, name: str, files: dict[Location, FileInfo]
) -> dict[Location, FileInfo]:
    """What people have put beside them stays."""
    folder, release = series.folder / name, series.release(name)
    ours = {folder / RELEASE, folder / REPORT}
    for target, record in release.targets.items() if release else ():
        ours.update(folder / target / file for file in record.files)
    for run in (file for file in files if file.name == RUN_RECORD):
        written = recorded_files(run.parent).values()
        ours.update([run, *(run.parent / file for names in written for file in names)])
    return {f: facts for f, facts in files.items() if f in ours or f.name.endswith(".partial")}


def _stages_of(series: ReleaseRepository, names: set[str]) -> set[str]:
    releases = filter(None, map(series.release, names))
    return {
        stage for each in releases for target in each.targets.values() for stage in target.stages
    }


def _delete(files: list[Location]) -> None:
    """Manifests go first, so that an interruption leaves no release or stage in part.

    Run records go last, so that the next pruning knows what is left.
    """
    turns = {RELEASE: 0, MANIFEST: 0, RUN_RECORD: 2}
    with ThreadPoolExecutor(_DELETERS) as threads:
        for turn in range(3):
            list(threads.map(Location.remove, [f for f in files if turns.get(f.name, 1) == turn]))
    folders = {p for file in files if file.is_local for p in Path(file.path).parents[:3]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # It is not empty.
            folder.rmdir()
