"""Probes: the numbers that scorers need from a masked language model, one per pair.

A probe's value depends on its pair alone, so pairs can be split into shards, run anywhere and
stored. ``shared_by`` names the term that the probe never masks: two pairs can share a masked
sentence only if they share that term, so sharding on it runs each distinct sentence once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np
import pyarrow as pa

from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.templates import Sentences
from lexrel_dist.models.questions import Questions
from lexrel_dist.models.terms import EncoderId
from lexrel_dist.models.tokenizer import Ints, Tokenizer


@dataclass(frozen=True)
class Probe:
    """One way of masking a filled pattern, which gives one number for each pair."""

    pattern: Pattern

    name: ClassVar[str]
    shared_by: ClassVar[str]
    log_softmax: ClassVar[bool]
    # Enough to fill a GPU's batches for each length of sentence, and few enough to fit memory.
    most_pairs_per_shard: ClassVar[int] = 16_384

    def questions(self, sentences: Sentences, mask: int) -> Iterator[Questions]:
        """Yield the masked sentences whose answers add up to each pair's value."""
        raise NotImplementedError


class HypernymLogProbability(Probe):
    """The log-probability of the hypernym's pieces, all masked at once."""

    name = "cloze"
    shared_by = "hyponym"
    log_softmax = True
    most_pairs_per_shard = 131_072

    def questions(self, sentences: Sentences, mask: int) -> Iterator[Questions]:
        yield _mask_positions(sentences, sentences.hypernym, mask)


class HypernymPrior(Probe):
    """The log-probability of the hypernym when the hyponym is masked too.

    It measures how much the pattern alone favours the hypernym.
    """

    name = "prior"
    shared_by = "hyponym"
    log_softmax = True
    most_pairs_per_shard = 131_072

    def questions(self, sentences: Sentences, mask: int) -> Iterator[Questions]:
        questions = _mask_positions(sentences, sentences.hypernym, mask)
        questions.sentences[:, sentences.hyponym] = mask
        yield questions


class HyponymLogits(Probe):
    """The raw logits of the hyponym's pieces, each masked in turn."""

    name = "hyponym_logits"
    shared_by = "hypernym"
    log_softmax = False

    def questions(self, sentences: Sentences, mask: int) -> Iterator[Questions]:
        for position in sentences.hyponym[:, None]:
            yield _mask_positions(sentences, position, mask)


class RemainingLogits(Probe):
    """The raw logits of the pattern's and the hypernym's pieces, each masked in turn."""

    name = "remaining_logits"
    shared_by = "hyponym"
    log_softmax = False

    def questions(self, sentences: Sentences, mask: int) -> Iterator[Questions]:
        for position in np.concatenate([sentences.pattern, sentences.hypernym])[:, None]:
            yield _mask_positions(sentences, position, mask)


@dataclass(frozen=True)
class Request:
    """A probe, and a table of ``hyponym`` and ``hypernym`` to run it on."""

    probe: Probe
    pairs: pa.Table


class Prober(Protocol):
    """Runs models for a scorer, either in this process or on a cluster with a store."""

    @property
    def tokenizer(self) -> Tokenizer: ...

    def run(self, requests: Sequence[Request]) -> Iterable[pa.Table]:
        """Return, for each request and each of its pairs, a ``value`` or a ``reason``."""

    def encode_terms(self, encoder: EncoderId, terms: Sequence[str]) -> Iterator[pa.Table]:
        """Yield tables of ``term``, ``vector`` and ``reason`` that hold each distinct term once."""


def _mask_positions(sentences: Sentences, positions: Ints, mask: int) -> Questions:
    """Mask the sentences at ``positions``, and ask for the pieces that stood there."""
    masked = sentences.ids.copy()
    masked[:, positions] = mask
    return Questions(masked, positions, sentences.ids[:, positions], sentences.pair_rows)
