"""MRR and MAP at 15 of jobs.discover_hypernyms, on files in the format of SemEval-2018 task 9.

    python -m benchmarks.discovery GOLD terms=FILE vocabulary=FILE [key=value ...]

Line n of GOLD holds the hypernyms of term n, between tabs.
"""

import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.measuring import make_context
from jobs.discover_hypernyms import JOB
from lexrel_dist.pipelines.hypernyms.discover_hypernyms import discover_hypernyms
from lexrel_dist.retrieval import measure_ranked_lists

DEPTH = 15


def main(gold_file: str, *keys: str) -> None:
    context = make_context(JOB, keys)
    settings = context.settings
    terms, answers = (
        Path(name).read_text("utf-8").splitlines() for name in (settings.terms, gold_file)
    )
    gold, found = defaultdict(set), defaultdict(list)
    for term, line in zip(terms, answers, strict=True):
        gold[term.split("\t")[0]] |= set(line.split("\t"))
    with context:
        result = discover_hypernyms(context)
    for row in result.hypernyms.to_pylist():
        found[row["term"]].append(row["hypernym"])
    measures = measure_ranked_lists(found, gold, DEPTH)
    print(f"{len(gold)} terms: MRR {measures['mrr']:.1f}, MAP {measures['map']:.1f}")
    print("Entries left out:", result.candidates.dropped)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
