"""Makes one call of the Python API, as a user's program would.

python -m benchmarks.everything.calls NAME FILE ...
"""

import sys
from collections.abc import Callable
from pathlib import Path

import lexrel_dist


def read_lines(file: str) -> list[str]:
    """Return a file's lines, which only a line feed ends."""
    return Path(file).read_bytes().decode().split("\n")[:-1]


def read_pairs(file: str) -> list[tuple[str, ...]]:
    """Return the first two columns of a table that has a header."""
    return [tuple(line.split("\t")[:2]) for line in read_lines(file)[1:]]


def score(pairs: str) -> object:
    return lexrel_dist.Hypernymy().score(read_pairs(pairs))


def discover(terms: str, vocabulary: str) -> object:
    return lexrel_dist.Hypernymy().discover(read_lines(terms), vocabulary=read_lines(vocabulary))


def build_taxonomy(terms: str) -> object:
    return lexrel_dist.Hypernymy().build_taxonomy(read_lines(terms)).links


def extract(text: str) -> object:
    return lexrel_dist.Expressions().extract(read_lines(text))


def translate(source: str, target: str) -> object:
    return lexrel_dist.Expressions("pt").translate(read_lines(source), read_lines(target))


def check(source: str, target: str, termbase: str) -> object:
    sides = read_lines(source), read_lines(target)
    return lexrel_dist.Expressions("pt").check(*sides, termbase=termbase)


CALLS: dict[str, Callable[..., object]] = {
    "Hypernymy.score": score,
    "Hypernymy.discover": discover,
    "Hypernymy.build_taxonomy": build_taxonomy,
    "Expressions.extract": extract,
    "Expressions.translate": translate,
    "Expressions.check": check,
}

if __name__ == "__main__":
    print(CALLS[sys.argv[1]](*sys.argv[2:]))
