"""Run by versus_minicons in minicons' own venv: sentences in, their rate by batch size out."""

import json
import sys
import time

from minicons.scorer import MaskedLMScorer


def main(model: str) -> None:
    sentences = json.load(sys.stdin)
    scorer = MaskedLMScorer(model, "cpu")
    scorer.sequence_score(sentences[:2])
    rates = {}
    for size in (4, 32):
        start = time.perf_counter()
        for first in range(0, len(sentences), size):
            scorer.sequence_score(sentences[first : first + size])
        rates[size] = len(sentences) / (time.perf_counter() - start)
    json.dump(rates, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
