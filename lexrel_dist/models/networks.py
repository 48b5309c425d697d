"""Forward passes that compute the head, and for BERT the last layer, only at masked positions."""

import math
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import functional

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.layers import FEWEST_ROWS, Layer, Linear, make_linear
from lexrel_dist.models.runtime import BERT_FAMILY, Precision, suits_int16

# The vocabulary is visited in blocks whose logits stay in cache.
_VOCABULARY_BLOCK = 4096
# One sentence may be asked about a million hypernyms, and each answer takes a row of memory.
_ANSWER_BLOCK = 16_384


class Network(Protocol):
    """The forward pass of a masked language model."""

    def __call__(
        self, sentences: Tensor, slots: Tensor, slot_of: Tensor, pieces: Tensor, log_softmax: bool
    ) -> Tensor:
        """Return the answers to a ``Batch``, as raw logits or as log-probabilities."""


def wrap_network(model: Any, precision: Precision) -> Network:
    """Wrap a transformers model in the fastest network that can run it."""
    if suits_int16(model.config.to_dict()):
        return BertNetwork(model, precision)
    if precision == "int16":
        raise LexrelError(
            f"precision=int16 runs only {', '.join(BERT_FAMILY)} models, and this one is "
            f"{model.config.model_type}. Use precision=fp32."
        )
    return AnyNetwork(model, precision)


class BertNetwork:
    """Our own forward pass for BERT and RoBERTa, on the weights of a transformers model."""

    def __init__(self, model: Any, precision: Precision) -> None:
        self._embeddings = model.base_model.embeddings
        self._layers = [
            Layer(layer.get_parameter, model.config, precision)
            for layer in model.base_model.encoder.layer
        ]
        self._decoder = model.get_output_embeddings()
        self._transform: Linear = (
            model.cls.predictions.transform
            if model.config.model_type == "bert"
            else torch.nn.Sequential(model.lm_head.dense, torch.nn.GELU(), model.lm_head.layer_norm)
        )
        self._vocabulary_blocks = [
            make_linear(weight, bias, "fp32" if precision == "bf16" else precision)
            for weight, bias in zip(
                self._decoder.weight.split(_VOCABULARY_BLOCK),
                self._decoder.bias.split(_VOCABULARY_BLOCK),
                strict=True,
            )
        ]

    def __call__(
        self, sentences: Tensor, slots: Tensor, slot_of: Tensor, pieces: Tensor, log_softmax: bool
    ) -> Tensor:
        hidden = self._encode(sentences, slots)
        weight, bias = self._decoder.weight, self._decoder.bias
        asked = zip(slot_of.split(_ANSWER_BLOCK), pieces.split(_ANSWER_BLOCK), strict=True)
        logits = torch.cat([(hidden[at] * weight[ids]).sum(1) + bias[ids] for at, ids in asked])
        if not log_softmax:
            return logits
        blocks = [block(hidden).logsumexp(1) for block in self._vocabulary_blocks]
        return logits - torch.stack(blocks, 1).logsumexp(1)[slot_of]

    def _encode(self, sentences: Tensor, slots: Tensor) -> Tensor:
        """Return the vector that the decoder reads at each slot, followed by any padding rows."""
        sentences, slots = _pad_to_fewest_rows(sentences, slots)
        groups = [(len(sentences), sentences.shape[1])]
        hidden = self._embeddings(input_ids=sentences).flatten(0, 1)
        for layer in self._layers[:-1]:
            hidden = layer(hidden, groups)
        return self._transform(self._layers[-1](hidden, groups, keep=slots))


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

    def __call__(
        self, sentences: Tensor, slots: Tensor, slot_of: Tensor, pieces: Tensor, log_softmax: bool
    ) -> Tensor:
        sentences, self._slots = _pad_to_fewest_rows(sentences, slots)
        logits = self._model(input_ids=sentences).logits[0, : len(slots)]
        answers = logits[slot_of, pieces]
        return answers - logits.logsumexp(1)[slot_of] if log_softmax else answers


def _pad_to_fewest_rows(sentences: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
    """Repeat the sentences and pad the slots, so that no product has under ``FEWEST_ROWS`` rows."""
    if sentences.numel() < FEWEST_ROWS:
        sentences = sentences.repeat(math.ceil(FEWEST_ROWS / sentences.numel()), 1)
    return sentences, functional.pad(slots, (0, max(0, FEWEST_ROWS - len(slots))))
