"""How fast new words and bigrams come in the generated text, beside a real corpus.

    python -m benchmarks.vocabulary_growth DATA CORPUS [WORDS]

Heaps' exponent is the slope of distinct items against words, on logarithmic scales, over the last
tenfold step up to WORDS (4,000,000). DATA is that of ``benchmarks.generated_text``.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmarks.generated_text import write_text
from lexrel_dist.files.locations import Location
from lexrel_dist.text.corpus_files import corpus_files
from lexrel_dist.text.splits import Reading, Split
from lexrel_dist.text.words import split_into_words

# More than a word takes with its space and its share of the numbers and the punctuation.
_CHARACTERS_PER_WORD = 8


def read_documents(corpus: str, characters: int) -> Iterator[str]:
    """Yield the first documents of a corpus, until they have so many characters."""
    for file in corpus_files(Location.parse(corpus), lambda _: False):
        for text, _ in Split(file, Reading()).documents(Counter()):
            yield str(text)
            characters -= len(text)
            if characters < 0:
                return


def describe_growth(items: NDArray[np.int64]) -> str:
    """Give the distinct items in the first tenth and in all, and the exponent between them."""
    tenth, whole = (len(pa.array(each).unique()) for each in (items[: len(items) // 10], items))
    return f"{tenth:,} to {whole:,}, exponent {np.log10(whole / tenth):.2f}"


def main(data: str, corpus: str, words: str = "4_000_000") -> None:
    size = int(words)
    with tempfile.TemporaryDirectory() as folder:
        generated = write_text(Path(data), Path(folder) / "text", "raw", 2 * size)
        for name, path in {"Real": corpus, "Generated": str(generated)}.items():
            texts = list(read_documents(path, _CHARACTERS_PER_WORD * size))
            ids = split_into_words(texts)[0].ids[:size].astype(np.int64)
            print(f"{name}, {len(ids):,} words")
            print(f"  words: {describe_growth(ids)}")
            print(f"  bigrams: {describe_growth(ids[:-1] << 32 | ids[1:])}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
