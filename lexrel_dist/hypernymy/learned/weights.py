"""A trained head as one safetensors file, with its encoder and its calibration."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources

import safetensors.torch
import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError
from torch import Tensor

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.learned.head import Head
from lexrel_dist.models.terms import EncoderId
from lexrel_dist.store.versions import FORMAT_VERSION, refuse_newer

FILE = "head.safetensors"

_LARGEST_FILE = 2**26
# Two tensors of bytes stand beside the head's own.
_DESCRIPTION = "description"
_CHECKSUM = "sha256"


@dataclass(frozen=True)
class _Description:
    format_version: int
    encoder: EncoderId
    calibration: Calibration


@dataclass(frozen=True, eq=False)
class Weights:
    """A head, the encoder whose vectors it reads, and the curve from its scores to probability."""

    head: Head
    encoder: EncoderId
    calibration: Calibration

    @cached_property
    def checksum(self) -> str:
        """Identify the head by its numbers alone."""
        return _compute_checksum(self._head_tensors()).hex()[:32]

    def to_bytes(self) -> bytes:
        """Return the content of the safetensors file, which ``load_weights`` reads."""
        description = _Description(FORMAT_VERSION, self.encoder, self.calibration)
        tensors = self._head_tensors()
        tensors[_DESCRIPTION] = _bytes_to_tensor(TypeAdapter(_Description).dump_json(description))
        # Safetensors would not notice a changed byte.
        tensors[_CHECKSUM] = _bytes_to_tensor(_compute_checksum(tensors))
        return safetensors.torch.save(tensors)

    def _head_tensors(self) -> dict[str, Tensor]:
        return {name: each.half().contiguous() for name, each in self.head.state_dict().items()}


def load_weights(given: str | None) -> Weights:
    """Read the ``out`` of ``jobs.train_scorer`` or its file, or by default the shipped weights."""
    return _read(Location.parse(given).or_inside(FILE)) if given else _shipped_weights()


@cache
def _shipped_weights() -> Weights:
    return _read(Location.parse(str(resources.files("lexrel_dist.conf") / FILE)))


def _read(source: Location) -> Weights:
    try:
        with source.open() as stream:
            tensors = safetensors.torch.load(stream.read(_LARGEST_FILE))
        recorded = tensors.pop(_CHECKSUM).numpy().tobytes()
        if recorded != _compute_checksum(tensors):
            raise ValueError("The checksum differs.")
        text = tensors.pop(_DESCRIPTION).numpy().tobytes()
        refuse_newer(json.loads(text)["format_version"], source)
        description = TypeAdapter(_Description).validate_json(text)
        with torch.device("meta"):  # Random initial values would be drawn only to be replaced.
            head = Head(len(tensors["centre"]))
        head.load_state_dict({name: each.float() for name, each in tensors.items()}, assign=True)
    except (KeyError, RuntimeError, SafetensorError, TypeError, ValueError) as error:
        raise LexrelError(
            f"{source} is damaged, or was not written by jobs.train_scorer. Copy it again, or "
            "train the head again."
        ) from error
    return Weights(head, description.encoder, description.calibration)


def _compute_checksum(tensors: Mapping[str, Tensor]) -> bytes:
    checksum = hashlib.sha256()
    for name in sorted(tensors):
        checksum.update(f"{name} {tensors[name].dtype}".encode())
        checksum.update(tensors[name].numpy().tobytes())
    return checksum.digest()


def _bytes_to_tensor(content: bytes) -> Tensor:
    return torch.tensor(list(content), dtype=torch.uint8)
