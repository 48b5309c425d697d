"""Forward passes that compute the head, and for BERT the last layer, only at masked positions."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.checkpoint import HOW_TO_PASS_A_MODEL
from lexrel_dist.models.layers import (
    FEWEST_ROWS,
    PIECE_TABLE,
    Embeddings,
    Layer,
    find_activation,
    load_linear,
    load_norm,
    make_linear,
)
from lexrel_dist.models.questions import Batch
from lexrel_dist.models.runtime import Precision, Runtime
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.tokenizer import Ints

# The vocabulary is visited in blocks, whose logits stay in a CPU's cache.
_VOCABULARY_BLOCK = 4096
# One sentence may be asked about a million hypernyms, and each answer takes a row of memory.
_ANSWER_BLOCK = 16_384


class Network(Protocol):
    """The forward pass of a masked language model."""

    def __call__(self, batches: Sequence[Batch], log_softmax: bool) -> Tensor:
        """Return the answers to the batches in order, as raw logits or as log-probabilities."""


class BertNetwork:
    """Our own forward pass for BERT and RoBERTa, which needs no transformers to load."""

    def __init__(self, files: TensorFiles, config: Any, runtime: Runtime) -> None:
        self._device = device = runtime.device
        is_bert = config.model_type == "bert"
        head = "cls.predictions" if is_bert else "lm_head"
        dense = f"{head}.transform.dense" if is_bert else f"{head}.dense"
        if f"{dense}.weight" not in files:
            raise refuse_incomplete(files.folder, [f"{dense}.weight"])
        self._dense = load_linear(files, [dense], Runtime(device, "fp32"))
        self._activation = find_activation(config.hidden_act if is_bert else "gelu")
        norm = f"{head}.transform.LayerNorm" if is_bert else f"{head}.layer_norm"
        self._norm = load_norm(files, norm, config, device)

        self._embeddings = Embeddings(files, config, device)
        self._layers = [Layer(files, n, config, runtime) for n in range(config.num_hidden_layers)]
        # A file has only one of two tensors that are tied, and it may be either.
        decoder = f"{head}.decoder.weight"
        self._piece_table = files.read(files.choose(PIECE_TABLE, decoder), device)
        has_both = decoder in files and PIECE_TABLE in files
        is_tied = getattr(config, "tie_word_embeddings", True) and not has_both
        self._weight = self._piece_table if is_tied else files.read(decoder, device)
        self._bias = files.read(files.choose(f"{head}.decoder.bias", f"{head}.bias"), device)
        precision = "fp32" if runtime.precision == "bf16" else runtime.precision
        self._vocabulary_blocks = [
            make_linear(partial(self._read_block, start), precision, files.identify(head, start))
            for start in range(0, len(self._bias), _VOCABULARY_BLOCK)
        ]

    def _read_block(self, start: int) -> tuple[Tensor, Tensor]:
        block = slice(start, start + _VOCABULARY_BLOCK)
        return self._weight[block], self._bias[block]

    def __call__(self, batches: Sequence[Batch], log_softmax: bool) -> Tensor:
        first_rows = np.cumsum([0, *(batch.sentences.size for batch in batches)])
        first_slots = np.cumsum([0, *(len(batch.slots) for batch in batches)])
        slots = self._join([each.slots + at for each, at in zip(batches, first_rows, strict=False)])
        slot_of = self._join(
            [each.slot_of + at for each, at in zip(batches, first_slots, strict=False)]
        )
        pieces = self._join([batch.pieces for batch in batches])
        hidden = self._encode([batch.sentences for batch in batches], slots)
        weight, bias = self._weight, self._bias
        asked = zip(slot_of.split(_ANSWER_BLOCK), pieces.split(_ANSWER_BLOCK), strict=True)
        logits = torch.cat([(hidden[at] * weight[ids]).sum(1) + bias[ids] for at, ids in asked])
        if not log_softmax:
            return logits
        blocks = [block(hidden).logsumexp(1) for block in self._vocabulary_blocks]
        return logits - torch.stack(blocks, 1).logsumexp(1)[slot_of]

    def _encode(self, groups: list[Ints], slots: Tensor) -> Tensor:
        """Return the vector that the decoder reads at each slot, followed by any padding rows."""
        groups = [*groups[:-1], _repeat_to_fewest_rows(groups[-1], sum(g.size for g in groups))]
        shapes = [(len(group), group.shape[1]) for group in groups]
        ids = self._join([group.ravel() for group in groups])
        positions = self._join([np.tile(np.arange(length), count) for count, length in shapes])
        hidden = self._embeddings(self._piece_table[ids], positions)
        for layer in self._layers[:-1]:
            hidden = layer(hidden, shapes)
        hidden = self._layers[-1](hidden, shapes, keep=_pad_to_fewest_rows(slots))
        return self._norm(self._activation(self._dense(hidden)))

    def _join(self, arrays: list[Ints]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(self._device, non_blocking=True)


class AnyNetwork:
    """Runs any other masked language model with its own code, but its head only on the slots."""

    def __init__(self, model: Any, precision: Precision) -> None:
        self._model = model
        self._slots = torch.empty(0)
        encode = model.base_model.forward

        def encode_slots(*arguments: Any, **keywords: Any) -> Any:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=precision == "bf16"):
                output = encode(*arguments, **keywords)
            output.last_hidden_state = output[0].flatten(0, 1)[None, self._slots].float()
            return output

        model.base_model.forward = encode_slots

    def __call__(self, batches: Sequence[Batch], log_softmax: bool) -> Tensor:
        return torch.cat([self._answer(batch, log_softmax) for batch in batches])

    def _answer(self, batch: Batch, log_softmax: bool) -> Tensor:
        repeated = _repeat_to_fewest_rows(batch.sentences, batch.sentences.size)
        sentences, slots, slot_of, pieces = (
            torch.from_numpy(array).to(self._model.device, non_blocking=True)
            for array in (repeated, batch.slots, batch.slot_of, batch.pieces)
        )
        self._slots = _pad_to_fewest_rows(slots)
        logits = self._model(input_ids=sentences).logits[0, : len(slots)]
        answers = logits[slot_of, pieces]
        return answers - logits.logsumexp(1)[slot_of] if log_softmax else answers


def refuse_incomplete(folder: Path, missing: Sequence[str]) -> LexrelError:
    """Return the error for a model that lacks some weights, as a bare encoder does."""
    return LexrelError(
        f"The model in {folder} is not a whole masked language model: it lacks weights such as "
        f"{missing[0]}. {HOW_TO_PASS_A_MODEL}"
    )


def _repeat_to_fewest_rows(sentences: Ints, rows: int) -> Ints:
    """Repeat the last sentences of a batch of so many rows, if it has under ``FEWEST_ROWS``."""
    copies = math.ceil((FEWEST_ROWS - rows) / sentences.size)
    return np.tile(sentences, (1 + copies, 1)) if copies > 0 else sentences


def _pad_to_fewest_rows(slots: Tensor) -> Tensor:
    return functional.pad(slots, (0, max(0, FEWEST_ROWS - len(slots))))
