"""Building the targets that have changed, and publishing them as a release."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.conditional import require_conditional_writes
from lexrel_dist.files.locations import Location
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.releases.contents import changed_entries, survey
from lexrel_dist.releases.records import Pointer, Recipe, Release, TargetRecord
from lexrel_dist.releases.series import RELEASE, REPORT, Current, ReleaseRepository, now
from lexrel_dist.releases.targets import Target
from lexrel_dist.review.page import render
from lexrel_dist.store import leases
from lexrel_dist.store.pruning import record_references, references_of
from lexrel_dist.store.results import RUN_RECORD
from lexrel_dist.store.runs import check_version, open_store, running

log = logging.getLogger(__name__)

# Each takes a job's name and its configuration.
CheckJob = Callable[[str, dict[str, Any]], object]
RunJob = Callable[[str, dict[str, Any]], str]

_CAUSES_SHOWN = 20
_UNLISTED = "it is no longer listed, and would be left out"


@dataclass(frozen=True)
class NightlySettings:
    targets: tuple[Target, ...]
    out: str
    store: str
    dry_run: bool
    force: bool


def nightly(settings: NightlySettings, check_job: CheckJob, run_job: RunJob) -> str:
    series, store = ReleaseRepository(Location.parse(settings.out)), Location.parse(settings.store)
    night = _Night(settings.targets, series, store, check_job, run_job, settings.force)
    return night.describe() if settings.dry_run else night.run()


@dataclass(frozen=True)
class _Night:
    targets: Sequence[Target]
    series: ReleaseRepository
    store: Location
    check_job: CheckJob
    run_job: RunJob
    force: bool

    def describe(self) -> str:
        """What a run would do, and why. Nothing is written."""
        check_version(self.store)
        current = self.series.current()
        if stays := self._why_it_stays(current.pointer):
            return stays
        causes = self._causes(self.series.last_readable(current.name), current.name)
        lines = []
        for name, why in causes.items():
            lines.append(f"{name}: {'would run' if why else 'up to date'}")
            lines += [f"  {cause}" for cause in why[:_CAUSES_SHOWN]]
            lines += [f"  and {len(why) - _CAUSES_SHOWN:,} more"] * (len(why) > _CAUSES_SHOWN)
        return "\n".join(lines)

    def run(self) -> str:
        require_conditional_writes(self.series.folder)
        with running() as run:
            open_store(self.store)
            run.hold(self.series.folder)
            current, name = self.series.current(), now()
            if current.pointer and name <= current.pointer.as_of:
                raise LexrelError(
                    f"latest.json is dated {current.pointer.as_of}. Check this machine's clock."
                )
            previous = self.series.last_readable(current.name)
            stays = self._why_it_stays(current.pointer)
            if not stays and any(self._causes(previous, current.name).values()):
                records = self._build(name, previous, run.stages)
                release = Release(name, previous.name if previous else None, records)
                return self._publish(release, previous, current)
            if self._fence_older_runs(current, name):
                folder = self.series.folder / str(current.name)
                return stays or f"Nothing has changed. Current release: {folder}"
        return self.run()

    def _fence_older_runs(self, current: Current, name: str) -> bool:
        """They may be building from inputs that are gone. False if one has just published."""
        if not current.pointer or len(leases.holders(self.series.folder, "job")) < 2:
            return self.series.current() == current
        return self.series.move(current, replace(current.pointer, as_of=name))

    def _recipe(self, target: Target, earlier: Mapping[str, TargetRecord]) -> Recipe:
        with _naming(target):
            return target.recipe(earlier, self.store, self.series.folder)

    def _causes(self, previous: Release | None, current: str | None) -> dict[str, list[str]]:
        """For each target, why it would run. One that would has its settings checked."""
        causes = self._differences(previous, self.series.damaged(previous) if previous else {})
        for target in (each for each in self.targets if causes[each.name]):
            with _naming(target):
                self.check_job(target.job, target.config)
        is_lost = previous and previous.name != current
        return causes | {RELEASE: ["it is damaged in the current release"]} if is_lost else causes

    def _differences(
        self, release: Release | None, damaged: Mapping[str, str]
    ) -> dict[str, list[str]]:
        old, causes = release.targets if release else {}, dict[str, list[str]]()
        for target in self.targets:
            recipe = self._recipe(target, old)
            causes[target.name] = _changes(recipe, old.get(target.name), damaged.get(target.name))
            causes[target.name] += [
                f"it reads {n}, which would run" for n in target.needs if causes[n]
            ]
        return causes | {name: [_UNLISTED] for name in old if name not in causes}

    def _build(
        self, name: str, previous: Release | None, stages: set[str]
    ) -> dict[str, TargetRecord]:
        folder, records = self.series.folder / name, dict[str, TargetRecord]()
        damaged = self.series.damaged(previous, thorough=True) if previous else {}
        for target in self.targets:
            old = previous.targets.get(target.name) if previous else None
            recipe = self._recipe(target, records)
            causes = _changes(recipe, old, damaged.get(target.name))
            if previous and old and not causes:
                log.info("%s is up to date.", target.name)
                source = self.series.folder / previous.name / target.name
                # The record goes first, so that prune knows the files of a copy that was cut short.
                for file in dict.fromkeys([RUN_RECORD, *old.files]):
                    (source / file).copy_to(folder / target.name / file)
                records[target.name] = replace(old, causes=[])
                continue
            log.info("Building %s: %s.", target.name, "; ".join(causes[:3]))
            stages.clear()
            with _naming(target):
                log.info("%s", self.run_job(target.job, target.config_in(folder)))
            recipe = recipe.mark_inputs_changed_during_run(self._recipe(target, records))
            records[target.name] = survey(folder / target.name, recipe, stages, causes)
        return records

    def _publish(self, release: Release, previous: Release | None, current: Current) -> str:
        name, records = release.name, release.targets
        folder = self.series.folder / name
        failures = self._failures(release, previous)
        (folder / REPORT).write_bytes(self._report(release, previous, failures))
        self._refuse(failures, folder)
        stages = (stage for record in records.values() for stage in record.stages)
        record_references(references_of(self.store, self.series.folder) / name, stages)
        self.series.seal(release)
        while not self.series.move(current, Pointer(name, as_of=name)):
            current = self.series.current()
            if current.pointer and current.pointer.as_of >= name:
                return f"{current.name} stays current, by a run that started after this one."
            overtaken = self.series.last_readable(current.name)
            self._refuse(self._failures(release, overtaken), folder)
        built = [target for target, record in records.items() if record.causes]
        lines = f"Built: {', '.join(built) or 'nothing'}.", f"Published {folder}"
        return "\n".join([*lines, f"Report: {folder / REPORT}"])

    def _failures(self, release: Release, previous: Release | None) -> list[str]:
        old = previous.targets if previous else {}
        return [
            f"{target.name}: {failure}"
            for target in self.targets
            for failure in sorted(
                target.gates.failures(release.targets[target.name], old.get(target.name))
            )
        ] + [f"{name}: {_UNLISTED}" for name in old if name not in release.targets]

    def _refuse(self, failures: list[str], folder: Location) -> None:
        if failures and not self.force:
            raise LexrelError(
                f"Quality gates failed, so latest.json has not moved. {'. '.join(failures)}. See "
                f"{folder / REPORT}. If the change is intended, run again with force=true."
            )

    def _report(self, release: Release, previous: Release | None, failures: list[str]) -> bytes:
        old, root = previous.targets if previous else {}, self.series.folder
        entries = {
            name: changed_entries(root / previous.name / name, root / release.name / name, record)
            for name, record in release.targets.items()
            if previous and record.causes and name in old
        }
        keys = {"release": release, "old": old, "entries": entries, "failures": failures}
        return render(
            "releases/release.html", title=f"Release {release.name}", force=self.force, **keys
        )

    def _why_it_stays(self, pointer: Pointer | None) -> str | None:
        """If the night would only build again what was rolled back."""
        if self.force or not pointer or not (withdrawn := self.series.withdrawn(pointer)):
            return None
        if any(self._differences(withdrawn, damaged={}).values()):
            return None
        if not (current := self.series.release(pointer.release)) or self.series.damaged(current):
            raise LexrelError(
                f"The current release, {pointer.release}, is damaged, and the inputs are those of "
                f"{withdrawn.name}, which was rolled back. Roll back to another, mend the inputs, "
                "or pass force=true."
            )
        return (
            f"Nothing has changed since {withdrawn.name} was rolled back, so {pointer.release} "
            "stays current. force=true builds it again."
        )


@contextmanager
def _naming(target: Target) -> Iterator[None]:
    try:
        yield
    except LexrelError as error:
        raise LexrelError(f"{target.name}: {error} Nothing was published.") from error


def _changes(recipe: Recipe, old: TargetRecord | None, damaged: str | None) -> list[str]:
    if old is None:
        return ["it is not in the current release"]
    causes = recipe.differences(old.recipe)
    if damaged:
        causes.append(f"{damaged} is damaged in the current release")
    if old.model and not causes and Checkpoint.revision_of(old.model[0]) != old.model[1]:
        causes.append(f"changed model {old.model[0]}")
    return causes
