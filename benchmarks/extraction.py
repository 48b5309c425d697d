"""Bigrams with their measures: ``lexrel extract_mwe`` beside NLTK's collocation finder.

    python -m benchmarks.extraction DATA FOLDER [--words N]

Both read one generated CoNLL-U file of so many words, 40 million by default, which is kept in
FOLDER. The job runs as a user runs it, on an empty store, and also writes the headwords, the
termbase and the report. NLTK runs on one core, since it has no way to use more. It is timed when it
has ranked the bigrams, and again when plain Python has listed them and their occurrences.
"""

import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from benchmarks.support.commands import make_parser, print_table
from benchmarks.support.generated_text import write_text
from benchmarks.support.processes import time_job
from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.files.delimited import unescape_cell

NLTK_NAMES = {
    "mle": "raw_freq",
    "pmi": "pmi",
    "t": "student_t",
    "dice": "dice",
    "ll": "likelihood_ratio",
}
MIN_COUNT = 2

Bigram = tuple[str, str]
Scores = dict[str, list[tuple[Bigram, float]]]


def write_corpus(data: Path, folder: Path, words: int) -> Path:
    """Return one uncompressed file of generated text, and write it if it is missing."""
    file = folder / f"tagged-{words}.conllu"
    if not file.exists():
        pieces = write_text(data, folder / f"tagged-{words}", "tagged", words)
        draft = file.with_suffix(".partial")
        with draft.open("wb") as whole:
            for piece in sorted(pieces.iterdir()):
                whole.write(clean_cells(pa.input_stream(piece).read().decode()).encode())
        draft.rename(file)
    return file


def clean_cells(text: str) -> str:
    """Mend the characters and the blank tokens that only we would, so that both count alike."""
    text = normalise_characters(text).replace(" \t", "\t").replace("\t ", "\t")
    return text.replace("\t\t", "\t*\t").replace("\t\t", "\t*\t")


def read_sentences(file: Path) -> Iterator[list[str]]:
    """Yield each sentence as its words' lemmas and tags, with no more work than NLTK needs."""
    sentence: list[str] = []
    with file.open(encoding="utf-8") as lines:
        for line in lines:
            if line == "\n":
                yield sentence
                sentence = []
            elif line[0] != "#":
                cells = line.split("\t", 4)
                lemma = cells[1] if cells[2] == "_" else cells[2]
                sentence.append(f"{lemma}\t{cells[3]}")


def run_nltk(file: Path) -> tuple[float, BigramCollocationFinder, Scores]:
    """Return the seconds that NLTK takes, its counts, and its ranking by each measure."""
    start = time.perf_counter()
    finder = BigramCollocationFinder.from_documents(read_sentences(file))
    finder.apply_freq_filter(MIN_COUNT)
    scores = {
        column: finder.score_ngrams(getattr(BigramAssocMeasures, name))
        for column, name in NLTK_NAMES.items()
    }
    return time.perf_counter() - start, finder, scores


def list_results(file: Path, finder: BigramCollocationFinder, scores: Scores, out: Path) -> float:
    """Write the ranked bigrams and their occurrences, and return the seconds that it takes."""
    start = time.perf_counter()
    values = [dict(ranked) for ranked in scores.values()]
    with (out / "nltk_candidates.tsv").open("w", encoding="utf-8") as lines:
        for bigram, _ in scores["t"]:
            print(*bigram, *(each[bigram] for each in values), sep="\t", file=lines)
    kept = finder.ngram_fd
    with (out / "nltk_occurrences.tsv").open("w", encoding="utf-8") as lines:
        for number, sentence in enumerate(read_sentences(file), 1):
            found = ((at, each) for at, each in enumerate(pairwise(sentence), 1) if each in kept)
            lines.write("".join([f"{number}\t{x}\t{y}\t{at}\n" for at, (x, y) in found]))
    return time.perf_counter() - start


def compare(candidates: Path, finder: BigramCollocationFinder, scores: Scores) -> Counter[str]:
    """Count NLTK's bigrams by how their values compare with those in ``candidates.tsv``."""
    with candidates.open(encoding="utf-8") as lines:
        header = next(lines).rstrip("\n").split("\t")
        rows = {unescape_cell(line.partition("\t")[0]): line for line in lines}
    values = {column: dict(ranked) for column, ranked in scores.items()}
    verdicts: Counter[str] = Counter()
    for bigram, count in finder.ngram_fd.items():
        line = rows.get(" ".join(word.partition("\t")[0] for word in bigram))
        row = dict(zip(header, line.split("\t"), strict=True)) if line else None
        if row is None or int(row["count"]) < count:
            verdicts["missing or undercounted"] += 1
        elif int(row["count"]) > count:
            verdicts["not comparable, as its lemmas occur under other tags too"] += 1
        else:
            is_equal = all(
                math.isclose(float(row[column]), known[bigram], rel_tol=1e-6, abs_tol=1e-6)
                for column, known in values.items()
            )
            verdicts["equal" if is_equal else "different"] += 1
    return verdicts


def main() -> None:
    parser = make_parser(__doc__, reads_data=True)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", type=int, default=40_000_000)
    options = parser.parse_args()
    file = write_corpus(options.data, options.folder.resolve(), options.words)
    with tempfile.TemporaryDirectory(dir=file.parent) as work:
        keys = [f"corpus={file}", "language=pt", "patterns=2grams"]
        usage = time_job("extract_mwe", keys, Path(work))
        seconds, finder, scores = run_nltk(file)
        listed = seconds + list_results(file, finder, scores, Path(work))
        verdicts = compare(Path(work, "out/candidates.tsv"), finder, scores)
    print_table(
        ["Tokens", "lexrel, s", "NLTK ranks, s", "And lists, s", "Driver, GB"],
        [
            [
                f"{finder.N:,}",
                f"{usage.seconds:.1f}",
                f"{seconds:.1f}",
                f"{listed:.1f}",
                f"{usage.driver_bytes / 1e9:.2f}",
            ]
        ],
    )
    print_table(["NLTK's bigrams", "Number"], verdicts.items())
    if verdicts["different"] or verdicts["missing or undercounted"]:
        sys.exit("Some values differ from NLTK's.")


if __name__ == "__main__":
    main()
