"""The manual's commands as they are written, its links, and the ``lexrel`` command."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from jobs.catalogue import JOBS
from lexrel_dist.cli.config import Command
from lexrel_dist.cli.help import reference_page
from tests.support.jobs import ROOT, call_job, read_tsv, write_tsv

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)


def shell(script, cwd):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment.pop("RAY_OVERRIDE_RESOURCES", None)
    command = ["bash", "-euc", script]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("half", "expected"),
    [
        ("hypernyms", ["violin → instrument", "Average precision", "out/fused/report.html"]),
        ("expressions", ["tomar decisão → make a decision", "first_translation_right 100"]),
    ],
)
def test_the_quickstart(half, expected, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    run = shell("".join(shell_blocks(ROOT / f"docs/quickstart-{half}.md")), tmp_path)
    assert run.returncode == 0, run.stderr
    assert [text for text in expected if text not in run.stdout] == []
    assert not re.search("WARN|Traceback|Warning", run.stderr)


def test_every_command_in_the_manual_and_the_help_has_known_keys(monkeypatch):
    monkeypatch.chdir(ROOT)
    texts = [
        *(b for page in PAGES for b in shell_blocks(page)),
        *(job.doc for job in JOBS.values()),
    ]
    commands = re.findall(r"^ *lexrel (.*)", "\n".join(texts).replace("\\\n", ""), re.MULTILINE)
    commands = [
        shlex.split(each, comments=True) for each in commands if not re.search("[$]|--", each)
    ]
    assert {job for job, *_ in commands} == set(JOBS)
    for job, *arguments in commands:
        JOBS[job].configure(Command.parse(arguments))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_lexrel_lists_the_jobs_and_each_help_fits_a_screen_and_loads_nothing_slow(tmp_path):
    listed = shell("lexrel", tmp_path).stdout
    for job in JOBS:
        run = shell(f"PYTHONPROFILEIMPORTTIME=1 lexrel {job} --help", tmp_path)
        assert f"\n  {job} " in listed
        assert f"example:\n  lexrel {job} " in run.stdout
        assert len(run.stdout.splitlines()) < 36
        assert not re.search(r"\| +(torch|ray|pyspark|pyarrow|sklearn)$", run.stderr, re.MULTILINE)
    assert "Did you mean 'score_pairs'" in shell("lexrel score_pair", tmp_path).stderr


def test_the_page_of_keys_is_what_their_declarations_give():
    page = (ROOT / "docs/keys.md").read_text()
    assert page == reference_page(JOBS.values()), "Run: lexrel --reference > docs/keys.md"


def test_spanish_needs_only_configuration(tasks_run, shards_run, tiny_model, tmp_path):
    text = "Vimos animales tales como tigres y lobos.\nEl juez tomó una decisión.\nTomó decisiones."
    (tmp_path / "texto.txt").write_text(text)
    write_tsv(tmp_path / "pares.tsv", [("tigre", "animal")])
    keys = {"language": "es", "corpus": "texto.txt", "out": "out"}
    call_job("clean_corpus", **keys, min_count=1)
    assert (tmp_path / "out/cleaned.txt").read_text().splitlines()[1] == "juez tomó decisión"
    call_job("count_hearst", **keys)
    assert {row["hyponym"] for row in read_tsv(tmp_path / "out/hearst_counts.tsv")} == {
        "tigre",
        "lobo",
    }
    call_job("extract_mwe", **keys)
    assert read_tsv(tmp_path / "out/candidates.tsv")[0]["expression"] == "tomar decisión"
    assert "Scored 1 of 1" in call_job(
        "score_pairs", language="es", pairs="pares.tsv", model=tiny_model
    )


def test_a_language_in_a_folder_of_ones_own(tasks_run, tmp_path):
    (language,) = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/languages.md").read_text(), re.DOTALL
    )
    for name, text in {
        "language/fr.yaml": language,
        "stop_words/fr.txt": "Le\n",
        "a.txt": "le chat",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    job = JOBS["clean_corpus"]
    command = Command.parse(["language=fr", "corpus=a.txt", "min_count=1"], tmp_path)
    job.run(job.check(job.configure(command)))
    assert (tmp_path / "out/clean_corpus/cleaned.txt").read_text() == "chat\n"
