"""Making an earlier release the current one."""

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.conditional import require_conditional_writes
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.releases.records import Pointer, Release
from lexrel_dist.releases.repository import Current, ReleaseRepository, now
from lexrel_dist.settings.releases import RollbackSettings


def rollback(context: RunContext[RollbackSettings]) -> str:
    """Move ``latest.json`` back, and note the release that it leaves as withdrawn."""
    repository = ReleaseRepository(Location.parse(context.settings.out))
    require_conditional_writes(repository.folder)
    repository.require_a_release()
    context.hold(repository.folder)
    current = repository.current()
    wanted = _find_release(repository, current, context.settings.to)
    for target, file in repository.damaged(wanted, thorough=True).items():
        raise LexrelError(f"{wanted.name} has lost part of {target}/{file}. Pass another to=.")

    newest = (current.pointer.withdrawn or current.pointer.release) if current.pointer else ""
    pointer = Pointer(wanted.name, now(), withdrawn=newest if newest > wanted.name else None)
    if withdrawn := repository.release(pointer.withdrawn):
        repository.withdraw(withdrawn)
    if not repository.move(current, pointer):
        raise LexrelError("latest.json has just changed. Look at it, and run the command again.")
    return f"Current release: {repository.folder / wanted.name}"


def _find_release(repository: ReleaseRepository, current: Current, name: str | None) -> Release:
    """Return the named release, or else the one before the current one."""
    if name:
        wanted = repository.release(name)
    elif leaving := repository.release(current.name):
        wanted = repository.release(leaving.previous)
    else:
        wanted = repository.last_readable(current.name)
    if wanted is None:
        names = [each for each in repository.folders() if repository.release(each)]
        problem = f"There is no release {name}" if name else "No earlier release is left"
        raise LexrelError(f"{problem}. Pass one of these as to=: {', '.join(names)}.")
    return wanted
