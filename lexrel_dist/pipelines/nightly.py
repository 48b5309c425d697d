"""Building the targets that have changed, and publishing them as a release."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.conditional import require_conditional_writes
from lexrel_dist.files.locations import Location
from lexrel_dist.mlm.checkpoint import Checkpoint
from lexrel_dist.releases.contents import changed_entries, survey
from lexrel_dist.releases.records import Pointer, Recipe, Release, TargetRecord
from lexrel_dist.releases.series import REPORT, Current, Series, now
from lexrel_dist.releases.targets import Target
from lexrel_dist.reports.page import render
from lexrel_dist.store.pruning import record_references, references_of
from lexrel_dist.store.runs import check_version, open_store, running

log = logging.getLogger(__name__)

RunJob = Callable[[str, dict[str, Any]], str]

_CAUSES_SHOWN = 20


@dataclass(frozen=True)
class NightlySettings:
    targets: tuple[Target, ...]
    out: str
    store: str
    dry_run: bool
    force: bool


def nightly(settings: NightlySettings, run_job: RunJob) -> str:
    series, store = Series(Location.parse(settings.out)), Location.parse(settings.store)
    night = _Night(settings.targets, series, store, run_job, settings.force)
    return night.describe() if settings.dry_run else night.run()


@dataclass(frozen=True)
class _Night:
    targets: Sequence[Target]
    series: Series
    store: Location
    run_job: RunJob
    force: bool

    def describe(self) -> str:
        """What a run would do, and why. Nothing is written."""
        check_version(self.store)
        current = self.series.current()
        causes = self._causes(self.series.release(current.name))
        if (pointer := current.pointer) and self._is_withdrawn(pointer):
            return self._still_withdrawn(pointer)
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
            if pointer := current.pointer:
                if name <= pointer.as_of:
                    raise LexrelError(
                        f"latest.json is dated {pointer.as_of}. Check this machine's clock."
                    )
                if self._is_withdrawn(pointer):
                    return self._still_withdrawn(pointer)
            previous = self.series.release(current.name)
            if previous and not any(self._causes(previous).values()):
                return f"Nothing has changed. Current release: {self.series.folder / previous.name}"
            records = self._build(name, previous, run.stages)
            return self._publish(name, records, current)

    def _recipe(self, target: Target, earlier: Mapping[str, TargetRecord]) -> Recipe:
        return target.recipe(earlier, ours=[self.store, self.series.folder])

    def _causes(self, previous: Release | None) -> dict[str, list[str]]:
        """For each target, why it differs from ``previous``."""
        old, causes = previous.targets if previous else {}, dict[str, list[str]]()
        damaged = self.series.damaged(previous) if previous else {}
        for target in self.targets:
            own = _changes(
                self._recipe(target, old), old.get(target.name), damaged.get(target.name)
            )
            causes[target.name] = own + [
                f"it reads {n}, which would run" for n in target.needs if causes[n]
            ]
        return causes | {
            name: ["it is no longer listed, and would be left out"]
            for name in old
            if name not in causes
        }

    def _build(
        self, name: str, previous: Release | None, stages: set[str]
    ) -> dict[str, TargetRecord]:
        folder, records = self.series.folder / name, dict[str, TargetRecord]()
        damaged = self.series.damaged(previous) if previous else {}
        for target in self.targets:
            old = previous.targets.get(target.name) if previous else None
            recipe = self._recipe(target, records)
            causes = _changes(recipe, old, damaged.get(target.name))
            if previous and old and not causes:
                log.info("%s is up to date.", target.name)
                for file in old.files:
                    (self.series.folder / previous.name / target.name / file).copy_to(
                        folder / target.name / file
                    )
                records[target.name] = replace(old, causes=[])
                continue
            log.info("Building %s: %s.", target.name, "; ".join(causes[:3]))
            stages.clear()
            try:
                log.info("%s", self.run_job(target.job, target.config_in(folder)))
            except LexrelError as error:
                raise LexrelError(f"{target.name}: {error} Nothing was published.") from error
            records[target.name] = survey(folder / target.name, recipe, stages, causes)
        return records

    def _publish(self, name: str, records: dict[str, TargetRecord], current: Current) -> str:
        previous = self.series.release(current.name)
        release, folder = (
            Release(name, previous.name if previous else None, records),
            self.series.folder / name,
        )
        failures = self._failures(release, previous)
        (folder / REPORT).write_bytes(self._report(release, previous, failures))
        self._refuse(failures, folder)
        stages = (stage for record in records.values() for stage in record.stages)
        record_references(references_of(self.store, self.series.folder) / name, stages)
        self.series.seal(release)
        while not self.series.move(current, Pointer(name, as_of=name)):
            current = self.series.current()
            if current.pointer and current.pointer.as_of >= name:
                return f"{current.pointer.release} became current after this run started."
            overtaken = self.series.release(current.name)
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
        ]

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
        return render("release.html", title=f"Release {release.name}", force=self.force, **keys)

    def _is_withdrawn(self, pointer: Pointer) -> bool:
        withdrawn = None if self.force else self.series.release(pointer.withdrawn)
        return bool(withdrawn and not any(self._causes(withdrawn).values()))

    def _still_withdrawn(self, pointer: Pointer) -> str:
        return (
            f"Nothing has changed since {pointer.withdrawn} was rolled back, so {pointer.release} "
            "stays current. force=true builds it again."
        )


def _changes(recipe: Recipe, old: TargetRecord | None, damaged: str | None) -> list[str]:
    if old is None:
        return ["it is not in the current release"]
    causes = recipe.differences(old.recipe)
    if damaged:
        causes.append(f"{damaged} is damaged in the current release")
    if old.model and not causes and Checkpoint.find(old.model[0]).revision != old.model[1]:
        causes.append(f"changed model {old.model[0]}")
    return causes
