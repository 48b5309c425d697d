"""The bare scorers' speed, as a share of the device's matrix-product rate in the same run.

    python -m benchmarks.throughput [--device cuda] [--precision fp32] [--pairs N]

It uses a randomly initialised BERT-base and generated words, so it needs no download, no Ray
and no Hydra. In int16 the share is of the rate in fp32, and may pass 100%.
"""

import argparse
import itertools
import random
import string
import time
from collections.abc import Callable
from statistics import harmonic_mean

import pyarrow as pa
import torch
import transformers

from lexrel_dist.hypernymy.probing.local import LocalProber
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.scorers.bhearst import BHearst
from lexrel_dist.hypernymy.scorers.cloze import Cloze
from lexrel_dist.hypernymy.scorers.padding import Padding
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.models.devices import choose_runtime
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import Tokenizer

CONFIG = transformers.BertConfig()
SYLLABLES = ["".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=3)]
PATTERNS = (Pattern.parse("x or some other y"),)
SCORERS = {
    "cloze": Cloze(PATTERNS),
    "bhearst": BHearst(PATTERNS, "dataset", "min_rank", Padding("en")),
}


class CountingLm(MaskedLm):
    """Counts the floating-point operations of the matrix products that really run."""

    encoder_flops = head_flops = 0

    def totals(self, batches, owners, log_softmax):
        width, inner = CONFIG.hidden_size, CONFIG.intermediate_size
        before_attention, after_attention = 6 * width**2, 2 * width**2 + 4 * width * inner
        tokens = sum(batch.sentences.size for batch in batches)
        slots = sum(len(batch.slots) for batch in batches)
        layers = CONFIG.num_hidden_layers
        with self._turn:
            self.encoder_flops += tokens * layers * before_attention
            self.encoder_flops += (tokens * (layers - 1) + slots) * after_attention
            self.head_flops += slots * 2 * width * (width + log_softmax * CONFIG.vocab_size)
        return super().totals(batches, owners, log_softmax)


def syllable_tokenizer():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "or", "some", "other", "a"]
    pieces += SYLLABLES + [f"##{syllable}" for syllable in SYLLABLES[:10_000]]
    return transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})


def random_bert(runtime: Runtime) -> CountingLm:
    backend = syllable_tokenizer()
    torch.manual_seed(0)
    return CountingLm(transformers.BertForMaskedLM(CONFIG), Tokenizer(backend, CONFIG), runtime)


def random_pairs(count: int) -> pa.Table:
    """Twelve candidates for each hyponym, in words of one to three pieces."""
    draw = random.Random(0)

    def word() -> str:
        return draw.choice(SYLLABLES) + "".join(
            draw.choices(SYLLABLES[:10_000], k=draw.randint(0, 2))
        )

    hyponyms, hypernyms = ([word() for _ in range(max(1, count // 12))] for _ in range(2))
    return pa.table(
        {"hyponym": draw.choices(hyponyms, k=count), "hypernym": draw.choices(hypernyms, k=count)}
    )


def seconds(work: Callable[[], object], device: str) -> float:
    start = time.perf_counter()
    work()
    if device == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start


def matrix_rates(runtime: Runtime) -> list[float]:
    """Operations a second in each of twenty large square products."""
    size = 8192 if runtime.device == "cuda" else 2048
    dtype = torch.bfloat16 if runtime.precision == "bf16" else torch.float32
    matrix = torch.randn(size, size, device=runtime.device, dtype=dtype)
    matrix @ matrix
    return [2 * size**3 / seconds(lambda: matrix @ matrix, runtime.device) for _ in range(20)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--precision", choices=["auto", "fp32", "bf16", "int16"], default="auto")
    parser.add_argument("--pairs", type=int, help="for BHearst; cloze gets 20 times as many")
    arguments = parser.parse_args()
    runtime = choose_runtime(arguments.device, arguments.precision, allows_int16=True)
    count = arguments.pairs or (100_000 if runtime.device == "cuda" else 480)
    print(f"{runtime}, {torch.get_num_threads()} threads")
    model = random_bert(runtime)
    for name, scorer in SCORERS.items():
        pairs = random_pairs(count * (20 if name == "cloze" else 1))
        score_tables([(scorer, pairs[: max(1, count // 50)])], LocalProber.of(model))
        model.encoder_flops = model.head_flops = 0
        work = [(scorer, pairs)]
        # A shared machine's speed drifts, so the products are timed on both sides of the run.
        rates = matrix_rates(runtime)
        taken = seconds(lambda work=work: score_tables(work, LocalProber.of(model)), runtime.device)
        rates += matrix_rates(runtime)
        encoder, head = model.encoder_flops / taken, model.head_flops / taken
        print(f"{name}: {len(pairs) / taken:,.1f} pairs/s; encoder {encoder / 1e9:,.0f} GFLOP/s")
        for kind, rate in (("mean", harmonic_mean(rates)), ("best", max(rates))):
            print(
                f"  {encoder / rate:.0%} of the {kind} matrix rate of {rate / 1e9:,.0f} GFLOP/s; "
                f"{(encoder + head) / rate:.0%} with the head"
            )


if __name__ == "__main__":
    main()
