"""The stages that run a model on pairs or terms. Each shard is stored as a segment."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import pyarrow as pa

from lexrel_dist.files.columns import count_reasons
from lexrel_dist.hypernymy.probing.probes import Probe
from lexrel_dist.hypernymy.probing.questions import Question, TermVector
from lexrel_dist.hypernymy.probing.templates import Template
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.questions import batch_by_length
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.terms import TermEncoder
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.store.parts import Part
from lexrel_dist.store.segments import SegmentSet
from lexrel_dist.store.stages import ModelTask, StageWriter

if TYPE_CHECKING:  # It imports PyTorch.
    from lexrel_dist.models.model import MaskedLm

Model = TypeVar("Model")


@dataclass(frozen=True)
class AnswerRows(ModelTask[Model]):
    """Answers a question for some ``rows``, which are in the order of their hashes.

    Attributes:
        few_rows: So many take about as long as Ray takes to start and load its actors.
        rows_input, rows_per_page, earlier_versions: As in ``SegmentSet``.
    """

    title: ClassVar[str]
    few_rows: ClassVar[int]
    rows_input: ClassVar[str]
    rows_per_page: ClassVar[int]
    earlier_versions: ClassVar[Mapping[int, str | None]] = {}

    question: Question
    revision: str
    runtime: Runtime
    rows: Part

    @property
    def segments(self) -> SegmentSet:
        """The segments that have answers to the same question from the same model."""
        return SegmentSet(
            self.key,
            self.rows_input,
            self.tables[""],
            self.question.keys,
            self.rows_per_page,
            self.earlier_versions,
        )

    def inputs(self) -> Mapping[str, str]:
        return {"model": self.revision, self.rows_input: self.rows.sha256}

    def size(self) -> int:
        return self.rows.rows

    def _write(self, answers: pa.Table, writer: StageWriter) -> None:
        self.segments.write(answers, writer)
        writer.dropped.update(count_reasons(answers))


@dataclass(frozen=True)
class EncodeTerms(AnswerRows[TermEncoder]):
    """Gives each term a vector."""

    name, version = "term_vectors", 2
    tables = {"": ["term", "vector", "reason"]}
    title, unit, few_rows = "Encoding", "terms", 20_000
    rows_input, rows_per_page = "terms", 1024

    question: TermVector

    def parameters(self) -> Mapping[str, Any]:
        return {"layer": self.question.encoder.layer, "precision": self.runtime.precision}

    def run(self, model: TermEncoder, writer: StageWriter) -> None:
        self._write(model.encode(self.rows.read()), writer)


@dataclass(frozen=True)
class AskProbe(AnswerRows["MaskedLm"]):
    """Runs one probe on some pairs. Each probe has a stage of its own below."""

    tables = {"": ["hyponym", "hypernym", "value", "reason"]}
    title, unit, few_rows = "Scoring", "answers", 5000
    rows_input, rows_per_page = "pairs", 65_536
    # Both gave the same values, but version 1 gave none to a term with an unknown dash or quote.
    earlier_versions = {1: "value", 2: None}

    question: Probe

    def parameters(self) -> Mapping[str, Any]:
        return {"pattern": str(self.question.pattern), "precision": self.runtime.precision}

    def run(self, model: "MaskedLm", writer: StageWriter) -> None:

        self._write(ask_probe(model, self.question, self.rows.read()), writer)


class AskCloze(AskProbe):
    """Runs ``HypernymLogProbability``."""

    name, version = "cloze", 3


class AskPrior(AskProbe):
    """Runs ``HypernymPrior``."""

    name, version = "prior", 3


class AskHyponymLogits(AskProbe):
    """Runs ``HyponymLogits``."""

    name, version = "hyponym_logits", 3


class AskRemainingLogits(AskProbe):
    """Runs ``RemainingLogits``."""

    name, version = "remaining_logits", 3


PROBE_STAGES = {stage.name: stage for stage in AskProbe.__subclasses__()}


@lru_cache(2)
def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    """Return a masked model's tokenizer, which this process keeps for later runs."""
    return Tokenizer.load(checkpoint.folder(), checkpoint.revision)


def load_masked_model(checkpoint: Checkpoint, runtime: Runtime) -> "MaskedLm":
    """Load the model that the stages of probes take."""
    # Imported in the worker, so that a driver need not load PyTorch.
    from lexrel_dist.models.model import MaskedLm

    return MaskedLm.load(checkpoint.folder(), runtime, checkpoint.revision)


def ask_probe(model: "MaskedLm", probe: Probe, pairs: pa.Table) -> pa.Table:
    """Return the pairs, each with its ``value`` or a ``reason``."""
    shapes, reasons = Template(probe.pattern, model.tokenizer).fill(pairs)
    batches = batch_by_length(
        questions
        for sentences in shapes
        for questions in probe.questions(sentences, model.tokenizer.mask)
    )
    values = model.totals(batches, len(pairs), probe.log_softmax)
    unscorable = reasons.is_valid().to_numpy(zero_copy_only=False)
    answered = pairs.select(["hyponym", "hypernym"])
    answered = answered.append_column("value", pa.array(values, mask=unscorable))
    return answered.append_column("reason", reasons)
