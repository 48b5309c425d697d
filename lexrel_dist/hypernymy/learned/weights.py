"""The two trained heads as one safetensors file, with their encoder and the calibration."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import resources
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter
from safetensors import SafetensorError

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.cache import Arrays
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.models.terms import EncoderId
from lexrel_dist.store.versions import FORMAT_VERSION, refuse_newer

if TYPE_CHECKING:
    from lexrel_dist.hypernymy.learned.head import Head
    from lexrel_dist.hypernymy.learned.near.head import NearHead
    from lexrel_dist.models.inference import Network

FILE = "head.safetensors"

_LARGEST_FILE = 2**26
_NEAR = "near."
# Two tensors of bytes stand beside the heads' own.
_DESCRIPTION = "description"
_CHECKSUM = "sha256"
_FROM_SCRATCH = "none"
_USUAL_ENCODER, _USUAL_LAYER = "sentence-transformers/LaBSE", 6


@dataclass(frozen=True)
class _Description:
    format_version: int
    encoder: EncoderId
    calibration: Calibration
    hypernyms: dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Weights:
    """All that ``jobs.train_scorer`` learns.

    The heads are built when they are first used, so a run that needs neither imports no PyTorch.

    Attributes:
        arrays: The numbers of both heads, as the file has them.
        hypernyms: As in ``NearHead``.
        encoder: The model whose vectors both read.
        calibration: The curve from the scores of ``head`` to probability.
        source: The file that they were read from, for messages.
    """

    arrays: Arrays
    hypernyms: dict[str, list[str]]
    encoder: EncoderId
    calibration: Calibration
    source: str = FILE

    @classmethod
    def of(
        cls, head: "Head", near_head: "NearHead", encoder: EncoderId, calibration: Calibration
    ) -> "Weights":
        """Return the weights of two trained heads."""
        tensors = head.state_dict() | near_head.state_dict(prefix=_NEAR)
        arrays = {name: each.half().contiguous().numpy() for name, each in tensors.items()}
        return cls(arrays, near_head.hypernyms, encoder, calibration)

    @cached_property
    def head(self) -> "Head":
        """The network that scores a pair."""
        from lexrel_dist.hypernymy.learned.head import Head

        return _fill(Head, self._select(is_near=False), self.source)

    @cached_property
    def near_head(self) -> "NearHead":
        """The network that chooses among candidates, for discovery and taxonomies."""
        from lexrel_dist.hypernymy.learned.near.head import NearHead

        make = partial(NearHead, hypernyms=self.hypernyms)
        return _fill(make, self._select(is_near=True), self.source)

    @cached_property
    def checksum(self) -> str:
        """Identify the head by its numbers alone."""
        return _compute_checksum(self._select(is_near=False)).hex()[:32]

    @cached_property
    def near_checksum(self) -> str:
        """Identify the near head likewise."""
        return _compute_checksum(self._select(is_near=True)).hex()[:32]

    def to_bytes(self) -> bytes:
        """Return the content of the safetensors file, which ``load_weights`` reads."""
        description = _Description(FORMAT_VERSION, self.encoder, self.calibration, self.hypernyms)
        text = TypeAdapter(_Description).dump_json(description)
        arrays = {**self.arrays, _DESCRIPTION: np.frombuffer(text, np.uint8)}
        # Safetensors would not notice a changed byte.
        arrays[_CHECKSUM] = np.frombuffer(_compute_checksum(arrays), np.uint8)
        return safetensors.numpy.save(arrays)

    def _select(self, is_near: bool) -> Arrays:
        names = [name for name in self.arrays if name.startswith(_NEAR) == is_near]
        return {name.removeprefix(_NEAR): self.arrays[name] for name in names}


def load_weights(given: str | None) -> Weights:
    """Read the ``out`` of ``jobs.train_scorer`` or its file, or by default the shipped weights."""
    return _read(Location.parse(given).or_inside(FILE)) if given else _shipped_weights()


def select_shipped(hypernyms: Iterable[str], code: str) -> set[str]:
    """Return the shipped head's hypernyms in a language, if a head has them all, or else none."""
    shipped = set(_shipped_weights().hypernyms.get(code, ()))
    return shipped if shipped.issubset(hypernyms) else set()


def choose_start(
    weights: str | None, model: str | None, layer: int | None
) -> tuple[Weights | None, EncoderId]:
    """Return the weights that training starts from, if any, and the encoder that it runs."""
    if weights == _FROM_SCRATCH:
        return None, EncoderId.of(model or _USUAL_ENCODER, layer or _USUAL_LAYER)
    start = load_weights(weights)
    if layer not in (None, start.encoder.layer):
        raise LexrelError(
            f"The weights were made for layer {start.encoder.layer}. Leave layer= out, or start "
            "afresh with weights=none."
        )
    return start, start.encoder.at(model)


@cache
def _shipped_weights() -> Weights:
    return _read(Location.parse(str(resources.files("lexrel_dist.conf") / FILE)))


def _read(source: Location) -> Weights:
    try:
        with source.open() as stream:
            arrays = safetensors.numpy.load(stream.read(_LARGEST_FILE))
        recorded = arrays.pop(_CHECKSUM).tobytes()
        if recorded != _compute_checksum(arrays):
            raise ValueError("The checksum differs.")
        text = arrays.pop(_DESCRIPTION).tobytes()
        refuse_newer(json.loads(text)["format_version"], source)
        described = TypeAdapter(_Description).validate_json(text)
    except (AttributeError, KeyError, SafetensorError, TypeError, ValueError) as error:
        raise _explain_damage(source) from error
    encoder = described.encoder.upgrade()
    return Weights(arrays, described.hypernyms, encoder, described.calibration, str(source))


def _fill(make: Callable[[int], "Network"], arrays: Arrays, source: str) -> "Network":
    """Make a network for the width of the arrays, and give it their numbers."""
    import torch

    from lexrel_dist.models.inference import limit_torch_threads

    limit_torch_threads()
    try:
        with torch.random.fork_rng([]):  # Drawing initial values must not move the caller's seed.
            network = make(len(arrays["centre"]))
        own = {name: torch.tensor(arrays[name]).float() for name in network.state_dict()}
        network.load_state_dict(own, assign=True)
    except (KeyError, RuntimeError) as error:
        raise _explain_damage(source) from error
    return network


def _explain_damage(source: object) -> LexrelError:
    return LexrelError(
        f"{source} is damaged, or was not written by jobs.train_scorer. Copy it again, or train "
        "the head again."
    )


def _compute_checksum(arrays: Arrays) -> bytes:
    checksum = hashlib.sha256()
    for name in sorted(arrays):
        checksum.update(f"{name} torch.{arrays[name].dtype}".encode())
        checksum.update(arrays[name].tobytes())
    return checksum.digest()
