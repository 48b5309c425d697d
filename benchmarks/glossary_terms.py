"""How often the job's first translation of a glossary's term is one that the glossary lists.

    python -m benchmarks.glossary_terms MEMORY --glossaries FILE... [key=value ...]

It runs ``translate_mwe patterns=terms`` on the memory, from English to Portuguese, and the job sees
no glossary. A term is attested if two distinct segments hold it, and a listed translation stands
opposite one of them. A translation is right if it is listed as printed or by its lemmas, capitals
and hyphens aside.
"""

import csv
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import fsspec

from benchmarks.support.commands import make_parser, parse_with_keys, print_table
from benchmarks.support.jobs import run_job
from lexrel_dist.files.locations import Location
from lexrel_dist.text.glossaries import read_glossary_pairs
from lexrel_dist.text.parallel.units import read_units

CODES = "en", "pt"
LONGEST_TERM = 5
Pair = tuple[str, str]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("memory")
    parser.add_argument("--glossaries", nargs="+", required=True)
    options = parse_with_keys(parser)
    listed: dict[str, set[str]] = defaultdict(set)
    for file in options.glossaries:
        for term, translation in read_glossary_pairs(Location.parse(file), CODES, "utf-8"):
            listed[fold(term)].add(fold(translation))
    pairs = sorted(set(read_pairs(options.memory, CODES)))
    attested = find_attested(pairs, listed)
    firsts = translate(options.memory, options.keys)

    found = attested.keys() & firsts.keys()
    right = {term for term in found if listed[term] & firsts[term]}
    for term in sorted(found - right):
        print(f"  {term}: {min(firsts[term])}; listed: {', '.join(sorted(listed[term]))}")
    phrases = {term for term in attested if " " in term}
    rows = [
        [name, len(terms), len(found & terms), len(right & terms)]
        for name, terms in (("All", set(attested)), ("Of several words", phrases))
    ]
    print_table(["Terms", "Attested", "Found and translated", "Right first"], rows)


def translate(memory: str, keys: Sequence[str]) -> dict[str, set[str]]:
    """Run the job, and return the spellings of the first translation under each of a term's."""
    languages = [f"language={CODES[0]}", f"target_language={CODES[1]}"]
    firsts: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as work:
        places = [f"store={work}/store", f"out={work}/out"]
        run_job("translate_mwe", [f"source={memory}", "patterns=terms", *languages, *places, *keys])
        with Path(work, "out/lexicon.tsv").open(encoding="utf-8") as lines:
            for row in csv.DictReader(lines, delimiter="\t"):
                translations = {fold(row["translation"]), fold(row["translation_lemmas"])}
                for name in ("headword", "expression"):
                    firsts.setdefault(fold(row[name]), translations)
    return firsts


def fold(text: str) -> str:
    """Return the words in lower case, without punctuation."""
    return " ".join(re.findall(r"\w+", text.lower()))


def read_pairs(text: str, codes: Pair) -> Iterator[Pair]:
    """Read the sentence pairs of one file, or of two with a comma between their names."""
    if "," not in text:
        return read_units(Location.parse(text), codes, "utf-8")
    sides = []
    for path in text.split(","):
        with fsspec.open(path, compression="infer") as file:
            sides.append(file.read().decode().split("\n"))
    return zip(sides[0], sides[1], strict=True)


def find_terms(words: Sequence[str], terms: Collection[str]) -> Iterator[tuple[str, range]]:
    """Yield each run of folded words that is a term."""
    for start in range(len(words)):
        for stop in range(start + 1, min(start + LONGEST_TERM, len(words)) + 1):
            if (phrase := " ".join(words[start:stop])) in terms:
                yield phrase, range(start, stop)


def find_attested(pairs: list[Pair], listed: dict[str, set[str]]) -> dict[str, list[Pair]]:
    """Return the attested terms, each with the translated pairs that hold it."""
    holders = defaultdict(list)
    for source, target in pairs:
        if target and source != target:
            for term in {term for term, _ in find_terms(fold(source).split(), listed)}:
                holders[term].append((source, target))
    return {
        term: some
        for term, some in holders.items()
        if len(some) > 1
        and any(f" {each} " in f" {fold(target)} " for _, target in some for each in listed[term])
    }


if __name__ == "__main__":
    main()
