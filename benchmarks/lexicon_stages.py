"""Time and peak memory of each stage of ``jobs.translate_mwe``, by all three methods.

    python -m benchmarks.lexicon_stages FOLDER source=PATH target=PATH [key=value ...]

Each step is a whole job on one store, so it pays only for what the earlier ones have not done.
"""

import csv
import sys
from itertools import islice
from pathlib import Path

from benchmarks.measuring import time_job

EXPRESSIONS = ("realizar teste", "dar ênfase", "ficar pronto", "fazer comparação", "tomar decisão")
METHODS = ("neighbours", "pairing", "contextual")


def main(folder: str, *keys: str) -> None:
    text = [key for key in keys if key.startswith(("source=", "target=", "language=", "target_l"))]
    steps = {
        # The smallest vectors there are, so that this times the reading and the tagging.
        "tagging": ("train_bivec", [*text, "bivec.epochs=1", "bivec.dimensions=1"]),
        "bivec": ("train_bivec", text),
    } | {method: ("translate_mwe", [*keys, f"method={method}"]) for method in METHODS}
    for name, (job, its_keys) in steps.items():
        usage = time_job(job, its_keys, Path(folder) / name, store=Path(folder) / "store")
        print(f"{name}: {usage.seconds:.0f} s, peak {usage.peak_bytes / 1e9:.2f} GB", flush=True)
        if name in METHODS:
            show_translations(Path(folder) / name / "out/lexicon.tsv")


def show_translations(lexicon: Path) -> None:
    with lexicon.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for expression in EXPRESSIONS:
        best = islice((row for row in rows if row["expression"] == expression), 3)
        print(f"  {expression}:", ", ".join("{translation} ({count})".format(**r) for r in best))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
