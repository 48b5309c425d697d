"""Cleaning and counting 24 and 240 million words: time for each word, and peak memory.

    python -m benchmarks.corpus_scale CORPUS FOLDER [key=value ...]

Each size is one text file, generated from the real CORPUS. A rerun resumes from FOLDER.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, tee
from pathlib import Path

from benchmarks.measuring import time_job
from lexrel_dist.files.locations import Location
from lexrel_dist.text.corpus_files import corpus_files
from lexrel_dist.text.splits import Reading, Split

SIZES = (24_000_000, 240_000_000)
# Room for numbers and punctuation, so that max_words is reached.
SPARE = 1.06


def documents(corpus: str) -> Iterator[list[str]]:
    """The corpus, again and again. Each copy takes words at another stride, for new neighbours."""
    splits = [
        Split(file, Reading()) for file in corpus_files(Location.parse(corpus), lambda _: False)
    ]
    first, again = tee(text for split in splits for text, _ in split.documents(Counter()))
    yield from map(str.split, first)
    texts = list(again)
    for stride in count(7, 6):
        for words in map(str.split, texts):
            yield list(chain.from_iterable(words[start::stride] for start in range(stride)))


def generate(corpus: str, size: int, file: Path) -> None:
    draft, written, source = file.with_suffix(".partial"), 0, documents(corpus)
    with draft.open("w", encoding="utf-8") as out:
        while written < SPARE * size:
            words = next(source)
            print(" ".join(words), file=out)
            written += len(words)
    draft.replace(file)


def main(corpus: str, folder: str, *keys: str) -> None:
    rates = []
    for size in SIZES:
        place = Path(folder) / str(size)
        place.mkdir(parents=True, exist_ok=True)
        if not (file := place / "corpus.txt").exists():
            generate(corpus, size, file)
        usage = time_job(
            "count_cooccurrences", [f"corpus={file}", f"max_words={size}", *keys], place
        )
        record = json.loads((place / "out/run.json").read_text())["settings"]
        rates.append(usage.seconds / size)
        print(f"{size:,} words: {usage.seconds:.0f} s, peak {usage.peak_bytes / 1e9:.2f} GB.")
        print(record["kept"], record["dropped"], flush=True)
    print(f"Time for each word, the larger against the smaller: {rates[1] / rates[0]:.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
