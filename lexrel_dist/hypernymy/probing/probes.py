"""Probes: the numbers that scorers need from a masked language model, one per pair.

A probe's first key is the term that it never masks. Two pairs can share a masked sentence only if
they share that term, so sharding on it runs each distinct sentence once.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa

from lexrel_dist.hypernymy.probing.answers import make_sheets
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.questions import Question, Request, TermVector
from lexrel_dist.hypernymy.probing.templates import FilledPatterns
from lexrel_dist.models.questions import Questions
from lexrel_dist.models.runtime import Device, Runtime
from lexrel_dist.models.terms import EncoderId
from lexrel_dist.models.tokenizer import Ints, Tokenizer
from lexrel_dist.store.key_index import KeyIndex


@dataclass(frozen=True)
class Probe(Question):
    """One way of masking a filled pattern, which gives a pair a ``value`` or a ``reason``."""

    pattern: Pattern

    keys = ("hyponym", "hypernym")
    name: ClassVar[str]
    log_softmax: ClassVar[bool]
    # Enough to fill a GPU's batches for each length of sentence, and few enough to fit memory.
    most_pairs_per_shard: ClassVar[int] = 16_384

    def count_fewest_shards(self, rows: int, runtime: Runtime) -> int:
        """A GPU gets shards that fill its batches. A CPU gets many, so that a kill costs little."""
        fewest = math.ceil(rows / self.most_pairs_per_shard)
        # That is 4 shards for a thousand pairs, and 128 for a million.
        on_cpu = 1 << max(0, (math.isqrt(rows) // 6).bit_length() - 1)
        return fewest if runtime.device == "cuda" else max(fewest, on_cpu)

    def questions(self, sentences: FilledPatterns, mask: int) -> Iterator[Questions]:
        """Yield the masked sentences whose answers add up to each pair's value."""
        raise NotImplementedError


class HypernymLogProbability(Probe):
    """The log-probability of the hypernym's pieces, all masked at once."""

    name = "cloze"
    log_softmax = True
    most_pairs_per_shard = 131_072

    def questions(self, sentences: FilledPatterns, mask: int) -> Iterator[Questions]:
        yield _mask_positions(sentences, sentences.hypernym, mask)


class HypernymPrior(Probe):
    """The log-probability of the hypernym when the hyponym is masked too.

    It measures how much the pattern alone favours the hypernym.
    """

    name = "prior"
    log_softmax = True
    most_pairs_per_shard = 131_072

    def questions(self, sentences: FilledPatterns, mask: int) -> Iterator[Questions]:
        questions = _mask_positions(sentences, sentences.hypernym, mask)
        questions.sentences[:, sentences.hyponym] = mask
        yield questions


class HyponymLogits(Probe):
    """The raw logits of the hyponym's pieces, each masked in turn."""

    name = "hyponym_logits"
    keys = ("hypernym", "hyponym")
    log_softmax = False

    def questions(self, sentences: FilledPatterns, mask: int) -> Iterator[Questions]:
        for position in sentences.hyponym[:, None]:
            yield _mask_positions(sentences, position, mask)


class RemainingLogits(Probe):
    """The raw logits of the pattern's and the hypernym's pieces, each masked in turn."""

    name = "remaining_logits"
    log_softmax = False

    def questions(self, sentences: FilledPatterns, mask: int) -> Iterator[Questions]:
        for position in np.concatenate([sentences.pattern, sentences.hypernym])[:, None]:
            yield _mask_positions(sentences, position, mask)


class Prober(ABC):
    """Runs models for a scorer, either in this process or on a cluster with a store."""

    @property
    @abstractmethod
    def tokenizer(self) -> Tokenizer:
        """That of the masked model."""

    @property
    @abstractmethod
    def device(self) -> Device:
        """Where this process should run a head."""

    @abstractmethod
    def answer(self, wanted: Mapping[Question, KeyIndex]) -> Iterator[tuple[Question, pa.Table]]:
        """Yield tables of keys and refined answers, which together have each wanted row."""

    def run(self, requests: Sequence[Request]) -> Iterator[pa.Table]:
        """Return the answers to each request, row for row."""
        sheets = make_sheets(requests)
        wanted = {question: sheet.index for question, sheet in sheets.items()}
        for question, answers in self.answer(wanted):
            sheets[question].record(answers)
        return (sheets[request.question].read(request.rows) for request in requests)

    def encode_terms(self, encoder: EncoderId, terms: Sequence[str]) -> Iterator[pa.Table]:
        """Yield tables of ``term``, ``vector`` and ``reason`` that hold each distinct term once."""
        question = TermVector(encoder)
        index = KeyIndex(question.keys, [pa.table({"term": pa.array(terms, pa.string())})])
        return (answers for _, answers in self.answer({question: index}))

    def encode_general_words(self, encoder: EncoderId, words: Sequence[str]) -> Iterable[pa.Table]:
        """Do the same for the words that ship with a language, which many runs ask about."""
        return self.encode_terms(encoder, words)


def _mask_positions(sentences: FilledPatterns, positions: Ints, mask: int) -> Questions:
    """Mask the sentences at ``positions``, and ask for the pieces that stood there."""
    masked = sentences.ids.copy()
    masked[:, positions] = mask
    return Questions(masked, positions, sentences.ids[:, positions], sentences.pair_rows)
