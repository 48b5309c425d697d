"""Reading an encoder's weights one tensor at a time, so that unused ones stay on disk."""

import hashlib
import json
import pickle
import re
import zlib
from functools import partial
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.checkpoint import HOW_TO_PASS_A_MODEL
from lexrel_dist.threads import map_ahead

_ROWS_AT_ONCE = 1024
_ROWS_CHECKED_AT_ONCE = 16_384
_CHECKING_THREADS = 4
# The settings that change a layer's output, and that no tensor's shape gives away.
_SETTINGS = ("num_attention_heads", "hidden_act", "layer_norm_eps")


class TensorFiles:
    """The tensors in a model's folder, under the names that a bare encoder gives them.

    Safetensors files are mapped into memory only while they are read, so all the processes on a
    machine share the one copy in the system's cache. The older pickle format is loaded whole.
    With a ``revision``, what is made from the tensors may be cached.
    """

    def __init__(self, folder: Path, revision: str | None = None) -> None:
        self.folder, self._revision = folder, revision
        self._mapped: dict[str, tuple[Path, str]] = {}
        self._loaded: dict[str, Tensor] = {}
        try:
            for file in _list_weight_files(folder, "model", "safetensors"):
                with safe_open(file, "pt") as tensors:
                    self._mapped |= {
                        _normalise_name(name): (file, name) for name in tensors.offset_keys()
                    }
            if not self._mapped:
                for file in _list_weight_files(folder, "pytorch_model", "bin"):
                    loaded = torch.load(file, "cpu", weights_only=True)
                    self._loaded |= {
                        _normalise_name(name): tensor for name, tensor in loaded.items()
                    }
        except (OSError, RuntimeError, SafetensorError, pickle.UnpicklingError) as error:
            cause = str(error).splitlines()[0]
            raise LexrelError(
                f"Cannot load the model in {folder}: {cause} {HOW_TO_PASS_A_MODEL}"
            ) from error

    def __contains__(self, name: str) -> bool:
        return name in self._loaded or name in self._mapped

    def choose(self, *names: str) -> str:
        """Return the first of some names that the model has, or else the first of all."""
        return next(filter(self.__contains__, names), names[0])

    def identify(self, *names: object) -> tuple[object, ...] | None:
        """Return what tells a part of this model from all others, if the revision is known."""
        return (self._revision, *names) if self._revision else None

    def read(self, name: str, device: str = "cpu") -> Tensor:
        """Return a whole tensor in fp32."""
        return self._view(name).to(device, torch.float32, copy=True)

    def read_rows(self, name: str, rows: Tensor) -> Tensor:
        """Return some rows of a large table in fp32."""
        # Each block has a mapping of its own, so the pages that it touched are given back.
        blocks = [self._view(name)[block] for block in rows.split(_ROWS_AT_ONCE)]
        return torch.cat(blocks).float()

    def checksum(self, layer: int) -> str:
        """Identify the embeddings and the layers up to ``layer``, wherever the files came from."""
        used = ("embeddings.", *(f"encoder.layer.{index}." for index in range(layer)))
        config = json.loads((self.folder / "config.json").read_bytes())
        checksum = hashlib.sha256(repr([config.get(name) for name in _SETTINGS]).encode())
        for name in sorted({*self._loaded, *self._mapped}):
            if name.startswith(used) and name.endswith((".weight", ".bias")):
                # A CRC of each block is several times as fast as hashing a gigabyte.
                starts = range(0, len(self._view(name)), _ROWS_CHECKED_AT_ONCE)
                crcs = map_ahead(partial(self._compute_crc, name), starts, _CHECKING_THREADS)
                checksum.update(b"".join(crcs))
        return checksum.hexdigest()[:32]

    def partial_checksum(self, layer: int) -> str:
        """Return the checksum that the heads of release 0.3.0 hold, which covers few tensors."""
        checksum = hashlib.sha256()
        names = [f"encoder.layer.{index}.output.dense.bias" for index in range(layer)]
        for name in (*names, "embeddings.position_embeddings.weight"):
            if name in self:
                checksum.update(self.read(name).numpy().data)
        return checksum.hexdigest()[:32]

    def _compute_crc(self, name: str, start: int) -> bytes:
        block = self._view(name)[start : start + _ROWS_CHECKED_AT_ONCE].float()
        return zlib.crc32(block.contiguous().numpy().data).to_bytes(4)

    def _view(self, name: str) -> Tensor:
        """Return a tensor as it is stored, without copying it."""
        if name in self._loaded:
            return self._loaded[name]
        if name not in self._mapped:
            raise LexrelError(
                f"The model in {self.folder} is not a whole model of BERT's family: it lacks "
                f"{name}. {HOW_TO_PASS_A_MODEL}"
            )
        file, stored_name = self._mapped[name]
        with safe_open(file, "pt") as tensors:
            return tensors.get_tensor(stored_name)


def _list_weight_files(folder: Path, stem: str, suffix: str) -> list[Path]:
    """Return the one file or else its shards, and no variant such as ``model.fp16.safetensors``."""
    patterns = (f"{stem}{middle}.{suffix}" for middle in ("", "-*-of-*", "*"))
    return next(filter(None, (sorted(folder.glob(each)) for each in patterns)), [])


def _normalise_name(name: str) -> str:
    """Drop the model's prefix, and modernise the names that the first BERT files use."""
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
