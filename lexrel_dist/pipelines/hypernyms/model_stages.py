"""The stages that run a model on pairs or terms. Each shard is stored as a segment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexrel_dist.files.columns import count_reasons
from lexrel_dist.hypernymy.probing.probes import Request
from lexrel_dist.models.terms import TermEncoder
from lexrel_dist.store.parts import digest
from lexrel_dist.store.stages import ModelTask, StageWriter

Answer = Callable[[Request], pa.Table]


@dataclass(frozen=True)
class EncodeTerms(ModelTask[TermEncoder]):
    """Gives each term a vector.

    The vectors are a table of their own, so that a run reads them only from the segments that
    have its terms.
    """

    name, version = "term_vectors", 1
    tables = {"": ["term", "reason"], "vectors": ["vector"]}
    unit = "terms"

    terms: Sequence[str]
    revision: str
    layer: int
    precision: str

    def parameters(self) -> Mapping[str, Any]:
        return {"layer": self.layer, "precision": self.precision}

    def inputs(self) -> Mapping[str, str]:
        return {"model": self.revision, "terms": digest(pa.table({"term": self.terms}))}

    def size(self) -> int:
        return len(self.terms)

    def run(self, model: TermEncoder, writer: StageWriter) -> None:
        encoded = model(self.terms)
        writer.add(encoded.drop_columns("vector"))
        writer.add(encoded.select(["vector"]), "vectors", use_dictionary=False)
        writer.dropped.update(count_reasons(encoded))


@dataclass(frozen=True)
class AskProbe(ModelTask[Answer]):
    """Runs one probe on some pairs. Each probe has a stage of its own below."""

    tables = {"": ["hyponym", "hypernym", "value", "reason"]}
    unit = "answers"

    request: Request
    revision: str
    precision: str

    def parameters(self) -> Mapping[str, Any]:
        return {"pattern": str(self.request.probe.pattern), "precision": self.precision}

    def inputs(self) -> Mapping[str, str]:
        return {"model": self.revision, "pairs": digest(self.request.pairs)}

    def run(self, model: Answer, writer: StageWriter) -> None:
        answers = model(self.request)
        writer.add(answers)
        writer.dropped.update(count_reasons(answers))


class AskCloze(AskProbe):
    name, version = "cloze", 2


class AskPrior(AskProbe):
    name, version = "prior", 2


class AskHyponymLogits(AskProbe):
    name, version = "hyponym_logits", 2


class AskRemainingLogits(AskProbe):
    name, version = "remaining_logits", 2


PROBE_STAGES = {stage.name: stage for stage in AskProbe.__subclasses__()}
