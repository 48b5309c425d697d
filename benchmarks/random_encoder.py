"""The default scorer from file to file in this process, on an encoder with random weights.

    python -m benchmarks.random_encoder [--device cuda] [--pairs N]

The encoder has LaBSE's shape and the words are generated, so it needs no download, no Ray and no
Hydra. The clock starts once the encoder is loaded. There is no store.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
import transformers

from benchmarks.throughput import SYLLABLES, syllable_tokenizer
from lexrel_dist.files.locations import Location, write_whole
from lexrel_dist.files.writing import stream_parquet, stream_tsv, tsv_bytes
from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.datasets.pairs import PairFile, code_pairs
from lexrel_dist.hypernymy.learned.head import Head
from lexrel_dist.hypernymy.learned.scorer import Learned
from lexrel_dist.hypernymy.learned.weights import Weights
from lexrel_dist.hypernymy.probing.local import LocalProber
from lexrel_dist.hypernymy.reports.pair_pages import render_unlabelled_report
from lexrel_dist.hypernymy.scoring import attach_scores, score_rows, with_scores
from lexrel_dist.models.devices import choose_runtime
from lexrel_dist.models.terms import EncoderId

CONFIG = transformers.BertConfig(vocab_size=501_153, num_hidden_layers=6)


def random_scorer(folder: Path) -> Learned:
    torch.manual_seed(0)
    transformers.BertModel(CONFIG).save_pretrained(folder)
    syllable_tokenizer().save_pretrained(folder)
    encoder = EncoderId.of(str(folder), CONFIG.num_hidden_layers)
    return Learned(Weights(Head(CONFIG.hidden_size), encoder, Calibration((-1, 1), (0.3, 0.7), {})))


def random_pairs(count: int) -> pa.Table:
    """A term for every ten pairs, of 2.25 pieces on average, much as in ``benchmarks.scale``."""
    random = np.random.default_rng(0)
    lengths = random.choice([1, 2, 2, 2, 2, 3, 3, 3], count // 10)
    words = pa.array(
        "".join(SYLLABLES[n] for n in random.integers(10_000, size=k)) for k in lengths
    )
    sides = [words.take(random.integers(len(words), size=count)) for _ in range(2)]
    return pa.table(sides, ["hyponym", "hypernym"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--pairs", type=int, default=850_000)
    arguments = parser.parse_args()
    runtime = choose_runtime(arguments.device, allows_int16=True)
    with tempfile.TemporaryDirectory() as folder:
        scorer, out = random_scorer(Path(folder)), Location.parse(folder)
        (out / "pairs.tsv").write_bytes(tsv_bytes(random_pairs(arguments.pairs)))
        prober = LocalProber(lambda: None, runtime)
        list(prober.encode_terms(scorer.weights.encoder, ["loading"]))

        times = [time.perf_counter()]
        tables = PairFile(out / "pairs.tsv")
        rows = code_pairs(tables)
        times.append(time.perf_counter())
        scores = scorer.calibration().add_probability(score_rows([(scorer, rows)], prober)[0], 0.5)
        times.append(time.perf_counter())
        report = render_unlabelled_report(
            "Pairs", with_scores(rows, scores), {"positive_share": 0.5}
        )
        write_whole(
            {
                out / "scores.tsv": stream_tsv(attach_scores(tables, scores)),
                out / "scores.parquet": stream_parquet(attach_scores(tables, scores)),
                out / "report.html": report,
            }
        )
        times.append(time.perf_counter())
    print(f"{runtime}, {torch.get_num_threads()} threads: {times[-1] - times[0]:.1f} s in all")
    print("Reading {:.1f} s, scoring {:.1f} s, writing {:.1f} s".format(*np.diff(times)))


if __name__ == "__main__":
    main()
