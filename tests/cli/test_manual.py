"""The manual's commands as they are written, its links, and the ``lexrel`` command."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import fsspec
import pytest

from jobs.catalogue import JOBS
from lexrel_dist.cli.config import Command
from lexrel_dist.cli.help import reference_page
from tests.support.jobs import ROOT, call_job, read_tsv, write_tsv
from tests.support.standalone import standalone_spark

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)


def shell(script, cwd, **variables):
    environment = os.environ | variables
    environment |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment.pop("RAY_OVERRIDE_RESOURCES", None)
    command = ["bash", "-euc", script]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """One folder for all the guides, so that they share a store as a reader's runs would."""
    folder = tmp_path_factory.mktemp("guides")
    (folder / "examples").symlink_to(ROOT / "examples")
    return folder


def plain(text):
    """Figures differ a little between processors, and the guides line up their columns."""
    return " ".join(re.sub(r"-?\d+\.\d+", "#", text).split())


def follow(guide, checkout, **variables):
    run = shell("".join(shell_blocks(guide)), checkout, **variables)
    assert run.returncode == 0, run.stderr
    assert not re.search("WARN|Traceback|Warning", run.stderr)
    shown = "".join(re.findall(r"```text\n(.*?)```", guide.read_text(), re.DOTALL))
    lines = [plain(line.removesuffix("…")) for line in shown.splitlines()]
    assert any(lines)
    assert [line for line in lines if line not in plain(run.stdout)] == []


@pytest.mark.parametrize("name", [guide.name for guide in GUIDES if guide.stem != "cluster"])
def test_a_guide_prints_what_it_shows(name, checkout):
    follow(ROOT / "docs/guides" / name, checkout)


def test_the_guide_to_clusters(checkout, ray_address, s3_bucket, tmp_path):
    with standalone_spark(tmp_path, workers=1) as (master, _):
        places = {"RAY_ADDRESS": ray_address, "SPARK_MASTER_URL": master}
        follow(ROOT / "docs/guides/cluster.md", checkout, BUCKET=f"{s3_bucket}/guide", **places)
    assert fsspec.filesystem("s3").exists(f"{s3_bucket}/guide/scores/scores.tsv")


def test_the_python_examples_run(checkout):
    page = (ROOT / "docs/reference/python.md").read_text()
    (checkout / "example.py").write_text("".join(re.findall(r"```python\n(.*?)```", page, re.S)))
    run = shell("python example.py", checkout)
    assert run.returncode == 0, run.stderr
    assert "banco de dado" in run.stdout
    assert (checkout / "out/plants/taxonomy.ttl").is_file()


def test_every_command_in_the_manual_and_the_help_has_known_keys(monkeypatch):
    monkeypatch.chdir(ROOT)
    texts = [
        *(b for page in PAGES for b in shell_blocks(page)),
        *(job.doc for job in JOBS.values()),
    ]
    commands = re.findall(r"^ *lexrel (.*)", "\n".join(texts).replace("\\\n", ""), re.MULTILINE)
    commands = [
        shlex.split(each, comments=True) for each in commands if not re.search("[$]|--| -m ", each)
    ]
    assert {job for job, *_ in commands} == set(JOBS)
    for job, *arguments in commands:
        JOBS[job].configure(Command.parse(arguments))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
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
    page = (ROOT / "docs/reference/keys.md").read_text()
    assert page == reference_page(JOBS.values()), "Run: lexrel --reference > docs/reference/keys.md"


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
        r"```yaml\n(.*?)```", (ROOT / "docs/reference/languages.md").read_text(), re.DOTALL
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
