"""The keys of the jobs that publish, roll back and prune releases."""

from dataclasses import dataclass

from pydantic import NonNegativeFloat, PositiveInt

from lexrel_dist.keys import Role, key
from lexrel_dist.releases.gates import Gates
from lexrel_dist.releases.targets import Target
from lexrel_dist.settings.common import JobSettings


@dataclass(frozen=True, kw_only=True)
class NightlySettings(JobSettings):
    """The keys of every job apply here to each target that does not set its own."""

    config: str = key(help='YAML with "targets:"; the other keys may stand at its top')
    out: str = key("releases", "Gets a folder for each release, and latest.json", Role.NO_EFFECT)
    dry_run: bool = key(False, "List what would run, and why")
    force: bool = key(False, "Publish though a gate fails, or the release was rolled back")
    gates: Gates = Gates()
    targets: tuple[Target, ...]


@dataclass(frozen=True, kw_only=True)
class ReleaseFolderSettings:
    """The keys that find the releases of ``jobs.nightly``."""

    config: str | None = key(None, "The file of jobs.nightly, which names the folders")
    out: str = key("releases", "The folder of the releases")


@dataclass(frozen=True, kw_only=True)
class RollbackSettings(ReleaseFolderSettings):
    to: str | None = key(None, "A release; by default the one before the current one")


@dataclass(frozen=True, kw_only=True)
class PruneSettings(ReleaseFolderSettings):
    store: str = key("lexrel-store", "The store of the releases")
    keep: PositiveInt = key(7, "The newest releases that stay; the current one always does")
    keep_days: NonNegativeFloat = key(1, "Newer stages and failed nights stay, so work can resume")
    dry_run: bool = key(False, "Say what would go")
