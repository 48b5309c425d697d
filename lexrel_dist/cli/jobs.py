"""The jobs by name."""

import importlib
import logging
import pkgutil
from types import ModuleType
from typing import Any

from lexrel_dist.cli.config import Command, settings_from
from lexrel_dist.errors import DamagedPartError

log = logging.getLogger(__name__)

JOBS = [each.name for each in pkgutil.iter_modules(importlib.import_module("jobs").__path__)]
BUILDING_JOBS = [name for name in JOBS if name not in ("nightly", "prune", "rollback")]


def module_of(job: str) -> ModuleType:
    """Its docstring is its ``--help``. Its ``main`` turns its ``SETTINGS`` into a summary."""
    return importlib.import_module(f"jobs.{job}")


def configure(request: Command) -> dict[str, Any]:
    """A job that also takes settings from a file has a ``configure`` of its own."""
    return getattr(module_of(request.job), "configure", Command.compose)(request)


def checked(job: str, config: dict[str, Any]) -> Any:
    """The job's settings. Their class is only named, so that ``--help`` need not import it."""
    return settings_from(config, pkgutil.resolve_name(module_of(job).SETTINGS))


def execute(job: str, config: dict[str, Any]) -> str:
    """A stored file that proves damaged has lost its manifest, so the next try rebuilds it."""
    rebuilt: set[str] = set()
    while True:
        try:
            return str(module_of(job).main(checked(job, config)))
        except DamagedPartError as error:
            if (stage := error.file.rpartition("/")[0]) in rebuilt:
                raise
            rebuilt.add(stage)
            log.warning("Rebuilding %s, which is damaged.", error.file)
