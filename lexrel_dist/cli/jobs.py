"""The jobs by name."""

import importlib
import logging
import pkgutil
from types import ModuleType
from typing import Any

from lexrel_dist.cli.config import Request
from lexrel_dist.errors import DamagedPartError

log = logging.getLogger(__name__)

JOBS = [each.name for each in pkgutil.iter_modules(importlib.import_module("jobs").__path__)]
BUILDING_JOBS = [name for name in JOBS if name not in ("nightly", "prune", "rollback")]
_MOST_REPAIRS = 5


def module_of(job: str) -> ModuleType:
    """Its docstring is its ``--help``, and its ``main`` returns its summary."""
    return importlib.import_module(f"jobs.{job}")


def configure(request: Request) -> dict[str, Any]:
    """A job that also takes settings from a file has a ``configure`` of its own."""
    return getattr(module_of(request.job), "configure", Request.compose)(request)


def execute(job: str, config: dict[str, Any]) -> str:
    """A stored file that proves damaged has lost its manifest, so the next try rebuilds it."""
    for _ in range(_MOST_REPAIRS):
        try:
            return str(module_of(job).main(config))
        except DamagedPartError as error:
            log.warning("Rebuilding %s, which is damaged.", error.file)
    return str(module_of(job).main(config))
