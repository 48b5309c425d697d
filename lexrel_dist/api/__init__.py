"""The library's front door, for notebooks: work in this process, with no engine to start."""

from importlib import resources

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
