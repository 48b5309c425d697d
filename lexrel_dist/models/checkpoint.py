"""Finding a model's files, and identifying them by content."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils.tqdm import tqdm

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location, chunks_of, write_whole

_SETTINGS = ("*.json", "*.txt", "*.model", "*.codes")
_WEIGHT_FORMATS = ("model*.safetensors", "pytorch_model*.bin")
HOW_TO_PASS_A_MODEL = (
    "Pass a masked language model with model=NAME (on the Hugging Face Hub) or model=FOLDER, "
    "for example model=google-bert/bert-base-multilingual-cased."
)


@dataclass(frozen=True)
class Checkpoint:
    """A model as the user named it, pinned to a Hub commit or to a checksum of its files."""

    name: str
    revision: str
    on_hub: bool

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Checkpoint":
        """Find a folder, or fetch a Hub model at ``revision`` or else at its latest."""
        location = Location.parse(name)
        if location.is_folder():
            checksums = "".join(file.name + file.sha256() for file in _model_files(location))
            return cls(str(location), hashlib.sha256(checksums.encode()).hexdigest(), on_hub=False)
        return cls(name, _download(name, revision).name, on_hub=True)

    @classmethod
    def revision_of(cls, name: str) -> str:
        """Without fetching a Hub model's weights."""
        if Location.parse(name).is_folder():
            return cls.find(name).revision
        return _download(name, revision=None, formats=["config.json"]).name

    def read_config(self) -> dict[str, Any]:
        """Return the content of the model's ``config.json``."""
        try:
            return dict(json.loads((self.folder() / "config.json").read_bytes()))
        except (TypeError, ValueError) as error:
            raise LexrelError(f"The config.json of {self.name} is damaged: {error}.") from error

    def shared_through(self, models: Location) -> "Checkpoint":
        """The same model, copied under ``models`` if it is in a folder of this machine."""
        if self.on_hub or not (local := Location.parse(self.name)).is_local:
            return self
        _copy(_model_files(local), models / self.revision)
        return replace(self, name=str(models / self.revision))

    def folder(self) -> Path:
        """The files on this machine. A worker on another node fetches its own copy."""
        if self.on_hub:
            return _download(self.name, self.revision)
        location = Location.parse(self.name)
        files = _model_files(location)
        if location.is_local:
            return Path(location.path)
        copy = huggingface_hub.cached_assets_path("lexrel-dist", subfolder=self.revision)
        _copy(files, Location.parse(str(copy)))
        return copy


def _copy(files: list[Location], folder: Location) -> None:
    for file in files:
        if not (folder / file.name).is_file():
            with file.open() as stream:
                write_whole({folder / file.name: chunks_of(stream)})


def _model_files(folder: Location) -> list[Location]:
    names = sorted(Path(path).name for path in folder.fs.find(folder.path, maxdepth=1))
    for weights in _WEIGHT_FORMATS:
        if "config.json" in names and any(fnmatch(name, weights) for name in names):
            wanted = (*_SETTINGS, weights)
            return [folder / name for name in names if any(fnmatch(name, w) for w in wanted)]
    raise LexrelError(
        f"{folder} holds no model: it needs config.json, and model.safetensors or "
        f"pytorch_model.bin. {HOW_TO_PASS_A_MODEL}"
    )


class _BarForSlowDownloads(tqdm):
    """A model that is already in the cache shows no progress bar."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords, delay=2)  # type: ignore[no-untyped-call]


def _download(name: str, revision: str | None, formats: Sequence[str] = _WEIGHT_FORMATS) -> Path:
    for weights in formats:
        try:
            folder = huggingface_hub.snapshot_download(
                name,
                revision=revision,
                allow_patterns=[*_SETTINGS, weights],
                ignore_patterns="*/*",
                tqdm_class=_BarForSlowDownloads,
            )
        except HFValidationError as error:
            raise LexrelError(f"The folder {name} does not exist. {HOW_TO_PASS_A_MODEL}") from error
        except OSError as error:
            raise LexrelError(
                f"The model '{name}' is not available: it is not a folder, and it could not be "
                f"downloaded ({str(error).splitlines()[0]}). {HOW_TO_PASS_A_MODEL}"
            ) from error
        if any(Path(folder).glob(weights)):
            return Path(folder)
    raise LexrelError(f"The model '{name}' has no PyTorch weights. {HOW_TO_PASS_A_MODEL}")
