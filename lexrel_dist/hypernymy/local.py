"""Running probes on a model in this process."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.hypernymy.sentences import Template
from lexrel_dist.hypernymy.shards import Sharding
from lexrel_dist.mlm.checkpoint import Checkpoint
from lexrel_dist.mlm.model import MaskedLm
from lexrel_dist.mlm.questions import batch_by_length
from lexrel_dist.mlm.runtime import Runtime

# Bounds memory, and still fills a GPU's batches.
_PAIRS_PER_SHARD = 20_000


class LocalProber:
    """The bare scorer: no engine and no store."""

    def __init__(self, model: MaskedLm) -> None:
        self.model = model
        self.tokenizer = model.tokenizer

    def run(self, requests: Sequence[Request]) -> list[pa.Table]:
        sharding = Sharding(requests, count=lambda pairs: 1 + pairs // _PAIRS_PER_SHARD)
        # While one thread has the model, the other tokenises the next shard.
        with ThreadPoolExecutor(2) as threads:
            return sharding.gather(list(threads.map(self.answer, sharding.shards)))

    def answer(self, request: Request) -> pa.Table:
        probe = request.probe
        shapes, reasons = Template(probe.pattern, self.tokenizer).fill(request.pairs)
        batches = batch_by_length(
            questions
            for sentences in shapes
            for questions in probe.questions(sentences, self.tokenizer.mask)
        )
        values = self.model.totals(batches, len(request.pairs), probe.log_softmax)
        unscorable = reasons.is_valid().to_numpy(zero_copy_only=False)
        return pa.table({"value": pa.array(values, mask=unscorable), "reason": reasons})


def load_worker(checkpoint: Checkpoint, runtime: Runtime) -> Callable[[Request], pa.Table]:
    """What an actor holds: a loaded model, as a function from a shard to the table to store."""
    prober = LocalProber(MaskedLm.load(checkpoint.folder(), runtime))

    def answer_beside_pairs(request: Request) -> pa.Table:
        tables = request.pairs, prober.answer(request)
        return pa.table({name: table[name] for table in tables for name in table.column_names})

    return answer_beside_pairs
