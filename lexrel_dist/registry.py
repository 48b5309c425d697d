"""The points of extension: things that are chosen by name, and are added by adding a file."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from typing import TypeVar

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry]):
    """The entries that the modules of one package register, by name.

    The modules are imported when the registry is first read, so no list of them is kept.
    """

    def __init__(self, package: str) -> None:
        self._package = package
        self._entries: dict[str, Entry] = {}
        self._is_loaded = False

    def add(self, name: str, entry: Entry) -> None:
        """Register an entry under a name that no other has."""
        if name in self._entries:
            raise ValueError(f"'{name}' is registered twice in {self._package}.")
        self._entries[name] = entry

    def __getitem__(self, name: str) -> Entry:
        return self._loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())

    def _loaded(self) -> dict[str, Entry]:
        if not self._is_loaded:
            for module in pkgutil.iter_modules(importlib.import_module(self._package).__path__):
                importlib.import_module(f"{self._package}.{module.name}")
            self._is_loaded = True
        return self._entries
