"""Splitting requests into shards that share no masked sentence, and joining the answers."""

import math
import zlib
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from lexrel_dist.hypernymy.probes import Request
from lexrel_dist.models.tokenizer import Ints


def stable_shard_count(pairs: int) -> int:
    """4 shards for a thousand pairs, 128 for a million.

    The count ignores the cluster, so any cluster can resume a run; and it is a power of two,
    so a slightly longer file keeps most of its shards.
    """
    return 1 << max(0, (math.isqrt(pairs) // 6).bit_length() - 1)


class Sharding:
    """A shard's content depends on which pairs a request has, not on their order."""

    def __init__(
        self, requests: Sequence[Request], count: Callable[[int], int] = stable_shard_count
    ) -> None:
        self._rows = [_rows_by_shard(request, count(len(request.pairs))) for request in requests]
        self.shards = [
            Request(request.probe, request.pairs.take(rows))
            for request, shards in zip(requests, self._rows, strict=True)
            for rows in shards
        ]

    def gather(self, answers: Sequence[pa.Table]) -> list[pa.Table]:
        """From one answer per shard to one per request, in the order of its pairs."""
        remaining = iter(answers)
        return [
            pa.concat_tables(islice(remaining, len(rows))).take(np.argsort(np.concatenate(rows)))
            for rows in self._rows
        ]


def _rows_by_shard(request: Request, count: int) -> list[Ints]:
    terms = request.pairs[request.probe.shared_by].combine_chunks().dictionary_encode()
    # Lower case keeps "Tiger" with "tiger", which an uncased model cannot tell apart.
    hashes = [zlib.crc32(term.lower().encode()) for term in terms.dictionary.to_pylist()]
    shard = np.array(hashes, np.int64)[terms.indices.to_numpy()] % count
    keyed = request.pairs.append_column("shard", pa.array(shard))
    keyed = keyed.append_column("row", pa.array(np.arange(len(shard))))
    ordered = keyed.sort_by([(key, "ascending") for key in ("shard", "hyponym", "hypernym")])
    starts = np.flatnonzero(np.diff(ordered["shard"].to_numpy())) + 1
    return np.split(ordered["row"].to_numpy(), starts)
