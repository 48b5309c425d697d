"""The layers of a transformer of BERT's family, in fp32, bf16 or int16."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from lexrel_dist.models.runtime import Device, Precision, Runtime
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.tokenizer import first_position

Linear = Callable[[Tensor], Tensor]
# How many sequences of one length follow each other in a batch, and that length.
Group = tuple[int, int]

# BLAS takes another path for a few rows, which would make a score depend on its batch.
FEWEST_ROWS = 32
PIECE_TABLE = "embeddings.word_embeddings.weight"


class Layer:
    """One encoder layer. Only its products lose precision: residuals and norms stay in fp32.

    Attributes:
        project: Gives each row's query, key and value, side by side.
    """

    def __init__(self, files: TensorFiles, index: int, config: Any, runtime: Runtime) -> None:
        prefix = f"encoder.layer.{index}."

        def dense(*names: str) -> Linear:
            return load_linear(files, [prefix + name for name in names], runtime)

        def norm(name: str) -> Linear:
            return load_norm(files, f"{prefix}{name}.LayerNorm", config, runtime.device)

        self._heads = config.num_attention_heads
        self.project = dense("attention.self.query", "attention.self.key", "attention.self.value")
        self._attention_out = dense("attention.output.dense")
        self._attention_norm = norm("attention.output")
        self._widen = dense("intermediate.dense")
        self._activation = find_activation(config.hidden_act)
        self._narrow = dense("output.dense")
        self._output_norm = norm("output")

    def __call__(
        self,
        hidden: Tensor,
        groups: Sequence[Group],
        keep: Tensor | None = None,
        frames: Sequence[Tensor | None] | None = None,
    ) -> Tensor:
        """Run the layer, and return the rows listed in ``keep``, or by default all of them.

        ``hidden`` has a row for each token, with no padding. ``groups`` says how those rows form
        sequences. A group's frame holds rows of ``project`` for further tokens, which each of its
        sequences attends to.
        """
        parts = self.project(hidden).split([count * length for count, length in groups])
        attended = _join(list(map(self._attend, parts, groups, frames or [None] * len(groups))))
        if keep is not None:  # Past attention, positions no longer affect each other.
            hidden, attended = hidden[keep], attended[keep]
        hidden = self._attention_norm(hidden + self._attention_out(attended))
        widened = self._activation(self._widen(hidden))
        return self._output_norm(hidden + self._narrow(widened))

    def _attend(self, projected: Tensor, group: Group, frame: Tensor | None) -> Tensor:
        """Apply self-attention to one group of sequences of equal length."""
        query, key, value = self._split_heads(projected.unflatten(0, group))
        if frame is not None:
            _, frame_key, frame_value = self._split_heads(
                frame.to(key.dtype).expand(len(key), -1, -1)
            )
            key, value = torch.cat([key, frame_key], 2), torch.cat([value, frame_value], 2)
        attended = functional.scaled_dot_product_attention(query, key, value)
        return attended.transpose(1, 2).reshape(len(projected), -1)

    def _split_heads(self, projected: Tensor) -> Tensor:
        """Return the queries, the keys and the values, each by sequence, head and position."""
        return projected.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)


class Embeddings:
    """Turns rows of the table of pieces, and their positions, into the first layer's input."""

    def __init__(self, files: TensorFiles, config: Any, device: Device) -> None:
        positions = files.read("embeddings.position_embeddings.weight", device)
        self._positions = positions[first_position(config) :]
        self._segment = files.read("embeddings.token_type_embeddings.weight", device)[0]
        self._norm = load_norm(files, "embeddings.LayerNorm", config, device)

    def __call__(self, rows: Tensor, positions: Tensor) -> Tensor:
        return self._norm(rows + self._segment + self._positions[positions])


def load_linear(files: TensorFiles, names: Sequence[str], runtime: Runtime) -> Linear:
    """Return the function of some dense layers that read one input, with their outputs joined."""

    def read() -> tuple[Tensor, Tensor]:
        weights = [files.read(f"{name}.weight", runtime.device) for name in names]
        biases = [files.read(f"{name}.bias", runtime.device) for name in names]
        return _join(weights), _join(biases)

    return make_linear(read, runtime.precision, files.identify(*names))


def make_linear(
    read: Callable[[], tuple[Tensor, Tensor]], precision: Precision, identity: object = None
) -> Linear:
    """Return the function of a dense layer whose products run in ``precision``.

    ``read`` gives its weight and its bias, unless the cache has them packed under ``identity``.
    """
    if precision == "int16":
        from lexrel_dist.models.int16 import Int16Linear  # numba is slow to import

        return Int16Linear.load(read, identity)
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    weight, bias = (each.to(dtype) for each in read())
    return lambda inputs: functional.linear(inputs.to(dtype), weight, bias)


def load_norm(files: TensorFiles, name: str, config: Any, device: Device) -> Linear:
    """Return the function of the layer normalisation that is called ``name``."""
    weight, bias = files.read(f"{name}.weight", device), files.read(f"{name}.bias", device)
    epsilon = config.layer_norm_eps
    return lambda inputs: functional.layer_norm(inputs, weight.shape, weight, bias, epsilon)


def find_activation(name: str) -> Linear:
    """Return the activation that a configuration names."""
    if name == "gelu":
        return functional.gelu
    from transformers.activations import ACT2FN  # It takes a second to import.

    return ACT2FN[name]


def _join(tensors: list[Tensor]) -> Tensor:
    """Concatenate, but do not copy a tensor that stands alone."""
    return tensors[0] if len(tensors) == 1 else torch.cat(tensors)
