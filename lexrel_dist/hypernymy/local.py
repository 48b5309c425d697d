"""Running probes on a model in this process."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.hypernymy.sentences import Template
from lexrel_dist.hypernymy.shards import Sharding
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.questions import Batch, batch_by_length
from lexrel_dist.models.runtime import Runtime

# Bounds memory, and still fills a GPU's batches.
_PAIRS_PER_SHARD = 20_000


class LocalProber:
    """The bare scorer: no engine and no store."""

    def __init__(self, model: MaskedLm) -> None:
        self.model = model
        self.tokenizer = model.tokenizer

    def run(self, requests: Sequence[Request]) -> list[pa.Table]:
        sharding = Sharding(requests, count=lambda pairs: 1 + pairs // _PAIRS_PER_SHARD)
        shards, answers = sharding.shards, []
        # A helper tokenises the next shard. The model keeps to this thread, since a second set
        # of OpenMP workers would cost it a third of its speed.
        with ThreadPoolExecutor(1) as helper:
            upcoming = deque(helper.submit(self._prepare, shard) for shard in shards[:1])
            for index, shard in enumerate(shards, 1):
                upcoming.extend(helper.submit(self._prepare, s) for s in shards[index : index + 1])
                answers.append(self._ask(shard, *upcoming.popleft().result()))
        return sharding.gather(answers)

    def answer(self, request: Request) -> pa.Table:
        return self._ask(request, *self._prepare(request))

    def _prepare(self, request: Request) -> tuple[list[Batch], pa.Array]:
        shapes, reasons = Template(request.probe.pattern, self.tokenizer).fill(request.pairs)
        batches = batch_by_length(
            questions
            for sentences in shapes
            for questions in request.probe.questions(sentences, self.tokenizer.mask)
        )
        return batches, reasons

    def _ask(self, request: Request, batches: list[Batch], reasons: pa.Array) -> pa.Table:
        values = self.model.totals(batches, len(request.pairs), request.probe.log_softmax)
        unscorable = reasons.is_valid().to_numpy(zero_copy_only=False)
        return pa.table({"value": pa.array(values, mask=unscorable), "reason": reasons})


def load_worker(checkpoint: Checkpoint, runtime: Runtime) -> Callable[[Request], pa.Table]:
    """What an actor holds: a loaded model, as a function from a shard to the table to store."""
    prober = LocalProber(MaskedLm.load(checkpoint.folder(), runtime))

    def answer_beside_pairs(request: Request) -> pa.Table:
        tables = request.pairs, prober.answer(request)
        return pa.table({name: table[name] for table in tables for name in table.column_names})

    return answer_beside_pairs
