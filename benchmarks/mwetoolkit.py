"""The candidates and the measures of ``extract_mwe``, beside those of mwetoolkit 1.0.

    python -m benchmarks.mwetoolkit DATA

Both have the same tagged text and the same pattern. mwetoolkit's own output is in DATA. We
remove the text's soft hyphens, which mwetoolkit takes for letters. So the job runs a second time,
with a visible mark in their place on both sides.
"""

import csv
import gzip
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.support.commands import make_parser, print_table
from benchmarks.support.jobs import run_job

MEASURES = ("mle", "pmi", "t", "dice")
TOLERANCE = 0.0001
SOFT_HYPHEN = "\u00ad"


def read_theirs(file: Path) -> dict[str, dict[str, float]]:
    """Return each candidate's count and measures, from mwetoolkit's XML."""
    candidates = {}
    for each in ElementTree.parse(file).iter("cand"):
        expression = " ".join(word.attrib["lemma"] for word in each.iterfind("ngram/w"))
        values = {feat.attrib["name"]: feat.attrib["value"] for feat in each.iter("feat")}
        (count,) = each.iterfind("ngram/freq")
        candidates[expression] = {name: float(values[f"{name}_idx"]) for name in MEASURES}
        candidates[expression]["count"] = float(count.attrib["value"])
    return candidates


def judge(theirs: dict[str, float] | None, ours: dict[str, str] | None) -> str:
    """Say how one candidate compares."""
    if not (theirs and ours):
        return "only ours" if ours else "only mwetoolkit's"
    if float(ours["count"]) != theirs["count"]:
        return "in both, with another count"
    are_close = all(abs(float(ours[name]) - theirs[name]) < TOLERANCE for name in MEASURES)
    return "the same" if are_close else "in both, with other measures"


def compare(folder: Path, mark: str) -> Counter[str]:
    """Run the job with a mark for each soft hyphen, and count the candidates by their verdict."""
    text = gzip.decompress((folder / "fapesp.pt.tt.gz").read_bytes()).decode()
    with tempfile.TemporaryDirectory() as work:
        Path(work, "text.tt").write_bytes(text.replace(SOFT_HYPHEN, mark).encode())
        keys = [f"corpus={work}/text.tt", f"patterns={folder / 'pat.xml'}", "language=pt"]
        run_job("extract_mwe", [*keys, "min_count=1", f"store={work}/store", f"out={work}/out"])
        with Path(work, "out/candidates.tsv").open(encoding="utf-8") as lines:
            ours = {row["expression"]: row for row in csv.DictReader(lines, delimiter="\t")}
    read = read_theirs(folder / "candidates_scored.xml")
    theirs = {each.replace(SOFT_HYPHEN, mark): values for each, values in read.items()}
    return Counter(judge(theirs.get(each), ours.get(each)) for each in {*ours, *theirs})


def main() -> None:
    folder = make_parser(__doc__, reads_data=True).parse_args().data / "mwe/mwetoolkit"
    plain, marked = compare(folder, SOFT_HYPHEN), compare(folder, "¬")
    rows = [[verdict, plain[verdict], marked[verdict]] for verdict in sorted(plain | marked)]
    print_table(["Candidates", "The text as it is", "With its soft hyphens marked"], rows)


if __name__ == "__main__":
    main()
