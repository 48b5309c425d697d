"""Running probes and encoders in this process."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import pyarrow as pa

from lexrel_dist.hypernymy.probing.accents import warn_of_lost_accents
from lexrel_dist.hypernymy.probing.answers import list_terms, make_answer_sheets
from lexrel_dist.hypernymy.probing.probes import Request
from lexrel_dist.hypernymy.probing.templates import Template
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.questions import Batch, batch_by_length
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.terms import EncoderId, TermEncoder, cut_terms
from lexrel_dist.models.tokenizer import Tokenizer


class LocalProber:
    """Runs models in this process, with no engine and no store. Each is loaded on first use."""

    def __init__(self, load_model: Callable[[], MaskedLm], encoder_runtime: Runtime) -> None:
        self._load_model = load_model
        self._encoder_runtime = encoder_runtime
        self._encoders: dict[EncoderId, TermEncoder] = {}

    @classmethod
    def of(cls, model: MaskedLm) -> "LocalProber":
        """Return a prober for a masked model that is already loaded."""
        return cls(lambda: model, model.runtime)

    @cached_property
    def model(self) -> MaskedLm:
        return self._load_model()

    @property
    def tokenizer(self) -> Tokenizer:
        return self.model.tokenizer

    def run(self, requests: Sequence[Request]) -> Iterator[pa.Table]:
        sheets = make_answer_sheets(requests)
        warn_of_lost_accents(list_terms(sheets.values()), self)
        shards = []
        for probe, sheet in sheets.items():
            shard_count = math.ceil(len(sheet) / probe.most_pairs_per_shard)
            shards += [sheet.request_for(part) for part in sheet.cut_missing(shard_count)]
        tokenizer = self.tokenizer
        # A helper tokenises the next shard. The model keeps to this thread, since a second set
        # of OpenMP workers would cost it a third of its speed.
        with ThreadPoolExecutor(1) as helper:
            upcoming = helper.submit(_prepare, shards[0], tokenizer)
            for shard, following in zip(shards, [*shards[1:], None], strict=True):
                batches, reasons = upcoming.result()
                if following:
                    upcoming = helper.submit(_prepare, following, tokenizer)
                sheets[shard.probe].record(_ask(self.model, shard, batches, reasons))
        return (sheets[request.probe].answers_for(request.pairs) for request in requests)

    def encode_terms(self, encoder: EncoderId, terms: Sequence[str]) -> Iterator[pa.Table]:
        if encoder not in self._encoders:
            loaded = TermEncoder.load(encoder.find(), encoder.layer, self._encoder_runtime)
            self._encoders[encoder] = loaded
        return map(self._encoders[encoder], cut_terms(terms, self._encoder_runtime))


def load_worker(checkpoint: Checkpoint, runtime: Runtime) -> Callable[[Request], pa.Table]:
    """Load the model, and return the function that an actor runs on each shard."""
    model = MaskedLm.load(checkpoint.folder(), runtime)
    return lambda shard: _ask(model, shard, *_prepare(shard, model.tokenizer))


def _prepare(shard: Request, tokenizer: Tokenizer) -> tuple[list[Batch], pa.Array]:
    """Return the shard's masked sentences, and for each pair any reason why it has none."""
    shapes, reasons = Template(shard.probe.pattern, tokenizer).fill(shard.pairs)
    batches = batch_by_length(
        questions
        for sentences in shapes
        for questions in shard.probe.questions(sentences, tokenizer.mask)
    )
    return batches, reasons


def _ask(model: MaskedLm, shard: Request, batches: list[Batch], reasons: pa.Array) -> pa.Table:
    """Return the shard's pairs, each with its ``value`` or a ``reason``."""
    values = model.totals(batches, len(shard.pairs), shard.probe.log_softmax)
    unscorable = reasons.is_valid().to_numpy(zero_copy_only=False)
    answered = shard.pairs.append_column("value", pa.array(values, mask=unscorable))
    return answered.append_column("reason", reasons)
