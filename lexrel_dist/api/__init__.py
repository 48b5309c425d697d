"""The library's front door, for notebooks: work in this process, with no engine to start."""

from importlib import resources
from os import PathLike, fspath
from typing import Any

import yaml
from pydantic import TypeAdapter

from lexrel_dist.errors import LexrelError
from lexrel_dist.language import Language


def packaged_language(code: str) -> Language:
    """Return one of the languages that the package ships."""
    folder = resources.files("lexrel_dist.conf") / "language"
    file = folder / f"{code}.yaml"
    if not file.is_file():
        codes = sorted(entry.name.removesuffix(".yaml") for entry in folder.iterdir())
        raise LexrelError(f"There is no language '{code}'. Choose one of {', '.join(codes)}.")
    return TypeAdapter(Language).validate_python(yaml.safe_load(file.read_bytes()))


def as_plain(value: Any) -> Any:
    """Return a key's value with each path as a string."""
    if isinstance(value, list | tuple):
        return [as_plain(each) for each in value]
    return fspath(value) if isinstance(value, PathLike) else value
