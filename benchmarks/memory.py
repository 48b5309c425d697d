"""The largest process's peak memory when a scorer is run on five million pairs.

    python -m benchmarks.memory FOLDER SCORER ... [key=value ...]

The pairs have the terms of ``benchmarks.scale``, and counts and vectors are made up for them. A
masked model is a tiny one with random weights unless ``model=`` is given, since BERT would take
days. A rerun resumes from FOLDER.
"""

import sys
from pathlib import Path

import numpy as np
import transformers

from benchmarks.measuring import make_scoring_context, time_job
from benchmarks.scale import generated_pairs, terms_of
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.vectors.word_vectors import WordVectors

PAIRS = 5_000_000
NEEDS = {
    "learned": [],
    **dict.fromkeys(["count", "ppmi", "spmi"], ("counts",)),
    **dict.fromkeys(["dive", "delta_s", "word2vec"], ("vectors",)),
    **dict.fromkeys(["cloze", "contrast", "prior"], ("model",)),
    "fused": ["counts", "model"],
}


def write_inputs(folder: Path, keys: list[str]) -> None:
    pairs = generated_pairs(make_scoring_context(keys), PAIRS)
    counted = pairs[:400_000].set_column(2, "count", [np.arange(400_000) % 9 + 1])
    (folder / "counts").write_bytes(tsv_bytes(counted))
    terms = sorted(terms_of(pairs))
    matrix = np.random.default_rng(0).random((len(terms), 100), np.float32)
    (folder / "vectors").write_bytes(b"".join(WordVectors(terms, matrix).text()))
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)})
    tokenizer = tokenizer.train_new_from_iterator(
        [*terms, *["ou qualquer outro tipo ."] * 99], 4000
    )
    tokenizer.save_pretrained(folder / "model")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(folder / "model")
    (folder / "pairs.tsv").write_bytes(tsv_bytes(pairs))


def main(folder: Path, *arguments: str) -> None:
    keys = ["language=pt", *(word for word in arguments if "=" in word)]
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "pairs.tsv").exists():
        write_inputs(folder, keys)
    for scorer in (word for word in arguments if "=" not in word):
        files = [f"{key}={folder / key}" for key in NEEDS[scorer]]
        given = [f"pairs={folder / 'pairs.tsv'}", f"scorer={scorer}", *files, *keys]
        usage = time_job("score_pairs", given, folder / scorer, folder / "store")
        print(f"{scorer}: {usage.largest_process_bytes / 1e9:.2f} GB, in {usage.seconds:.0f} s")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
