"""The names of elements, namespaces and templates, as the files in ``conf/markup`` list them."""

from functools import cache
from importlib import resources
from typing import Any

import yaml


@cache
def read_markup_file(name: str) -> Any:
    """Return the content of ``conf/markup/NAME.yaml``."""
    file = resources.files("lexrel_dist.conf") / "markup" / f"{name}.yaml"
    return yaml.safe_load(file.read_text(encoding="utf-8"))


@cache
def read_names(file: str, key: str) -> frozenset[str]:
    """Return one of a file's lists of names."""
    return frozenset(split_names(read_markup_file(file)[key]))


def split_names(names: str) -> list[str]:
    """Split a list of names at its commas."""
    return [normalise_name(name) for name in names.split(",")]


def normalise_name(name: str) -> str:
    """Return a name in lower case, with single spaces for its spaces and underscores."""
    return " ".join(name.lower().replace("_", " ").split())
