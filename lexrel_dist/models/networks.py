"""Forward passes that compute the head, and for BERT the last layer, only at masked positions."""

from collections.abc import Callable
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import functional

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.runtime import Precision

Linear = Callable[[Tensor], Tensor]

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
# BLAS takes another path for a few rows, which would make a score depend on its batch.
FEWEST_ROWS = 32
# The vocabulary is visited in blocks whose logits stay in cache.
_VOCABULARY_BLOCK = 4096
# One sentence may be asked about a million hypernyms, and each answer takes a row of memory.
_ANSWER_BLOCK = 16_384


class Network(Protocol):
    def __call__(
        self, sentences: Tensor, slots: Tensor, slot_of: Tensor, pieces: Tensor, log_softmax: bool
    ) -> Tensor:
        """The answers to a ``Batch``: raw logits, or log-probabilities."""

    def logits(self, sentences: Tensor, slots: Tensor) -> Tensor:
        """A row over the whole vocabulary for each slot."""


def network_for(model: Any, precision: Precision) -> Network:
    if model.config.model_type in BERT_FAMILY and not model.config.is_decoder:
        return BertNetwork(model, precision)
    if precision == "int16":
        raise LexrelError(
            f"precision=int16 runs only {', '.join(BERT_FAMILY)} models, and this one is "
            f"{model.config.model_type}. Use precision=fp32."
        )
    return AnyNetwork(model, precision)


class BertNetwork:
    """BERT's and RoBERTa's arithmetic, on the weights of a transformers model."""

    def __init__(self, model: Any, precision: Precision) -> None:
        self._embeddings = model.base_model.embeddings
        self._layers = [Layer(layer, precision) for layer in model.base_model.encoder.layer]
        self._decoder = model.get_output_embeddings()
        self._transform: Linear = (
            model.cls.predictions.transform
            if model.config.model_type == "bert"
            else torch.nn.Sequential(model.lm_head.dense, torch.nn.GELU(), model.lm_head.layer_norm)
        )
        self._vocabulary_blocks = [
            _linear(weight, bias, "fp32" if precision == "bf16" else precision)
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

    def logits(self, sentences: Tensor, slots: Tensor) -> Tensor:
        hidden = self._encode(sentences, slots)
        return torch.cat([block(hidden) for block in self._vocabulary_blocks], 1)[: len(slots)]

    def _encode(self, sentences: Tensor, slots: Tensor) -> Tensor:
        sentences, slots = _with_enough_rows(sentences, slots)
        length = sentences.shape[1]
        hidden = self._embeddings(input_ids=sentences).flatten(0, 1)
        for layer in self._layers[:-1]:
            hidden = layer(hidden, length)
        return self._transform(self._layers[-1](hidden, length, keep=slots))


class Layer:
    """One encoder layer. Only its products lose precision: residuals and norms stay in fp32."""

    def __init__(self, layer: Any, precision: Precision) -> None:
        def fused(*parts: torch.nn.Linear) -> Linear:
            if len(parts) == 1:
                return _linear(parts[0].weight, parts[0].bias, precision)
            weight, bias = torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts])
            return _linear(weight, bias, precision)

        attention = layer.attention.self
        self._heads = attention.num_attention_heads
        self._query_key_value = fused(attention.query, attention.key, attention.value)
        self._attention_out = fused(layer.attention.output.dense)
        self._attention_norm = layer.attention.output.LayerNorm
        self._widen = fused(layer.intermediate.dense)
        self._activation = layer.intermediate.intermediate_act_fn
        self._narrow = fused(layer.output.dense)
        self._output_norm = layer.output.LayerNorm

    def __call__(self, hidden: Tensor, length: int, keep: Tensor | None = None) -> Tensor:
        projected = self._query_key_value(hidden).unflatten(0, (-1, length))
        query, key, value = projected.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value)
        attended = attended.transpose(1, 2).reshape(len(hidden), -1)
        if keep is not None:  # Past attention, positions no longer affect each other.
            hidden, attended = hidden[keep], attended[keep]
        hidden = self._attention_norm(hidden + self._attention_out(attended))
        widened = self._activation(self._widen(hidden))
        return self._output_norm(hidden + self._narrow(widened))


class AnyNetwork:
    """Any other masked language model: its own encoder, then its own head on the slots alone."""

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
        logits = self.logits(sentences, slots)
        answers = logits[slot_of, pieces]
        return answers - logits.logsumexp(1)[slot_of] if log_softmax else answers

    def logits(self, sentences: Tensor, slots: Tensor) -> Tensor:
        sentences, self._slots = _with_enough_rows(sentences, slots)
        return self._model(input_ids=sentences).logits[0, : len(slots)]


def _linear(weight: Tensor, bias: Tensor, precision: Precision) -> Linear:
    if precision == "int16":
        from lexrel_dist.models.int16 import Int16Linear  # numba is slow to import

        return Int16Linear(weight, bias)
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    weight, bias = weight.to(dtype), bias.to(dtype)
    return lambda inputs: functional.linear(inputs.to(dtype), weight, bias)


def _with_enough_rows(sentences: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
    if sentences.numel() < FEWEST_ROWS:
        sentences = sentences.repeat(-(-FEWEST_ROWS // sentences.numel()), 1)
    return sentences, functional.pad(slots, (0, max(0, FEWEST_ROWS - len(slots))))
