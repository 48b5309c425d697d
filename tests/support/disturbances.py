"""Work that lasts long enough to be disturbed, and what an undisturbed run makes of it."""

import re

from lexrel_dist.files.locations import Location
from tests.support.corpora import WRITERS, random_documents
from tests.support.jobs import run_job, write_tsv
from tests.support.models import random_pairs, save_tiny_model
from tests.support.processes import family, kill, started_job, survivors, wait_until

COUNTING = ["corpus=corpus", "min_count=1", "stopwords=none", "pmi_threshold=0", "partitions=24"]
ON_SPARK = [*COUNTING, "+cluster=local"]


def write_corpus(folder, files=24):
    for number in range(files):
        text = WRITERS["plain.txt"](random_documents(300, seed=number, words=160))
        (Location.parse(str(folder)) / f"{number:02}.txt").write_bytes(text)


def scoring(folder):
    save_tiny_model(folder / "model", hidden_size=256, intermediate_size=1024, num_hidden_layers=4)
    write_tsv(folder / "pairs.tsv", random_pairs(6000))
    return ["pairs=pairs.tsv", "model=model", "device=cpu"]


def finished(store, stage="*"):
    root = Location.parse(str(store))
    return root.fs.glob(f"{root.path}/{stage}/*/_manifest.json")


def results(out):
    """Without ``run.json``, which names the inputs' places."""
    files = Location.parse(str(out)).listing()
    return {file.name: file.read_bytes() for file in files if file.name != "run.json"}


def completed(job, *arguments, cwd):
    """The job's log."""
    run = run_job(job, *arguments, cwd=cwd)
    assert run.returncode == 0, run.stderr
    return run.stderr


def undisturbed(job, *arguments, cwd):
    completed(job, *arguments, "store=calm-store", "out=calm", cwd=cwd)
    expected = results(cwd / "calm")
    assert expected
    return expected


def kill_driver(job, *arguments, cwd, once):
    """With SIGKILL, as soon as ``once`` stage is stored. No process of its engine may survive."""
    with started_job(job, *arguments, "store=store", "out=out", cwd=cwd) as driver:
        wait_until(lambda: finished(cwd / "store", once), driver)
        everyone = family(driver)
        driver.kill()
        try:
            wait_until(lambda: not survivors(everyone), seconds=30)
        finally:
            kill(everyone)
    assert not results(cwd / "out")
    return everyone


def interrupt_third_round(training, monkeypatch):
    """Press Ctrl-C once in a kind of training. Return the steps that it reaches from now on."""
    rounds, reached = training.rounds, []

    def interrupted_once(self):
        for step in rounds(self):
            reached.append(step)
            if len(reached) == 3:
                raise KeyboardInterrupt
            yield step

    monkeypatch.setattr(training, "rounds", interrupted_once)
    return reached


def reused(log, what):
    done, total = map(int, re.search(rf"{what} (\d+) of (\d+)", log).groups())
    return done, total
