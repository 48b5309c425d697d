"""Each module that docs/architecture.md shows adds its feature, with no other change."""

import re
import subprocess
import sys

import pytest

from tests.support.jobs import ROOT, read_tsv, write_tsv
from tests.support.tagged import conllu

PAGE = (ROOT / "docs/architecture.md").read_text()
MODULES = re.findall(r"```python\n# (lexrel_dist/\S+)/(\w+)\.py\n(.*?)```", PAGE, re.DOTALL)
# As if the module lay in its package's own folder.
PROGRAM = """
import importlib, sys
importlib.import_module(sys.argv.pop(1)).__path__.append("added")
from jobs.__main__ import main
main()
"""


@pytest.fixture
def run_with(tmp_path):
    def run(module, *arguments):
        ((package, _, code),) = [each for each in MODULES if each[1] == module]
        (tmp_path / "added").mkdir()
        (tmp_path / f"added/{module}.py").write_text(code)
        command = [sys.executable, "-c", PROGRAM, package.replace("/", "."), *arguments, "out=out"]
        subprocess.run(command, cwd=tmp_path, check=True)

    return run


def test_a_scorer(run_with, tmp_path):
    write_tsv(tmp_path / "pairs.tsv", [("oak tree", "tree", 1), ("oak", "animal", 0)])
    run_with("same_head", "score_pairs", "pairs=pairs.tsv", "scorer=same_head")
    assert [float(row["score"]) for row in read_tsv(tmp_path / "out/scores.tsv")] == [1, 0]


def test_a_corpus_format(run_with, tmp_path):
    (tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nTigers sleep.\n\n")
    run_with("subtitles", "clean_corpus", "corpus=film.srt", "min_count=1")
    assert (tmp_path / "out/cleaned.txt").read_text() == "tigers sleep\n"


def test_an_association_measure(run_with, tmp_path):
    texts = ["make/VERB plan/NOUN"] * 2 + ["make/VERB", "plan/NOUN"]
    (tmp_path / "t.conllu").write_text(conllu(texts))
    run_with("jaccard", "extract_mwe", "corpus=t.conllu", "rank_by=jaccard")
    assert float(read_tsv(tmp_path / "out/candidates.tsv")[0]["jaccard"]) == 2 / (3 + 3 - 2)
