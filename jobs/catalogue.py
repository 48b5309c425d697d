"""The jobs by name. Any other module of this package is a job, and needs no listing."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lexrel_dist.cli.job import Job


class _Catalogue(Mapping[str, Job[Any]]):
    """Imports a job's module when the job is asked for, so that running one loads no other."""

    def __init__(self, *left_out: str) -> None:
        modules = pkgutil.iter_modules([str(Path(__file__).parent)])
        no_jobs = {"__main__", "catalogue", *left_out}
        self._names = [module.name for module in modules if module.name not in no_jobs]

    def __getitem__(self, name: str) -> Job[Any]:
        if name not in self._names:
            raise KeyError(name)
        return importlib.import_module(f"jobs.{name}").JOB

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


JOBS = _Catalogue()
# Those that a target of the nightly build may name.
BUILDING_JOBS = _Catalogue("nightly", "prune", "rollback")
