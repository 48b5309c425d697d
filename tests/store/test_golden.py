"""Each stage's output on fixed inputs, which may change only together with the stage's version.

After raising a version, run ``RENEW_GOLDEN=1 pytest tests/store/test_golden.py``. It records the
versions that are new, and never replaces what is recorded for an old one.
"""

import hashlib
import importlib
import json
import os
import pkgutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from lexrel_dist import pipelines
from lexrel_dist.store.stages import Stage, StageWriter
from tests.support.corpora import WRITERS, random_documents
from tests.support.heads import save_random_head
from tests.support.jobs import ROOT, call_job, write_tsv
from tests.support.lexicons import ONTOPT, ONTOPT_VOCABULARY
from tests.support.models import random_pairs, random_words

GOLDEN = Path(__file__).with_name("golden.json")
# Processors round differently, and a training amplifies that.
TOLERANCE = defaultdict(lambda: 1e-3, dive=0.01, dive_checkpoint=0.01, word2vec=0.01, bivec=0.01)

MARKUP = (
    "'''Açaí''' é uma [[palmeira|planta]] do {{lang|pt|Pará}}.<ref>Nota.</ref> O Sr. Silva tomou "
    "a decisão, “enfim”. O guarda-chuva d\u2019água \ufb01cou em São Paulo &amp; Rio."
)


def declared_stages():
    for module in pkgutil.walk_packages(pipelines.__path__, f"{pipelines.__name__}."):
        importlib.import_module(module.name)
    classes = [Stage]
    for each in classes:
        classes += each.__subclasses__()
    ours = [each for each in classes if each.__module__.startswith(pipelines.__name__)]
    return {each.name: each for each in ours if "name" in vars(each)}


STAGES = declared_stages()


def run_every_stage(folder, model):
    documents = random_documents(40)
    (folder / "corpus").mkdir()
    (folder / "corpus/a.txt").write_bytes(WRITERS["plain.txt"](documents))
    dump = WRITERS["multistream.xml.bz2"]([MARKUP, *documents[:3]])
    (folder / "corpus/b.xml.bz2").write_bytes(dump)
    words = {"corpus": "corpus", "min_count": 1, "language": "pt"}
    call_job("count_cooccurrences", **words)
    call_job("train_dive", **words, steps=41, dimensions=4, checkpoint_seconds=0, device="cpu")
    call_job("train_word2vec", **words, dimensions=4, threads=1)
    call_job("count_hearst", corpus=ROOT / "examples/corpus_en.txt")
    call_job("extract_mwe", corpus="corpus/b.xml.bz2", language="pt", min_count=1)

    sides = {"source": ROOT / "examples/parallel.pt", "target": ROOT / "examples/parallel.en"}
    on_cpu = {"model": model, "device": "cpu", "precision": "fp32"}
    call_job("train_bivec", "bivec.dimensions=4", **sides, threads=1)
    call_job("translate_mwe", **sides, **on_cpu, layer=2)
    write_tsv(folder / "both.tsv", [("pt", "en"), ("Fez um teste.", "It ran a test.")])
    (folder / "padded.en").write_text(sides["target"].read_text() + "\n\n")
    for more in ({"source": "both.tsv"}, sides | {"target": "padded.en"}):
        call_job("train_bivec", "bivec.dimensions=4", "bivec.min_count=1", **more, threads=1)

    pairs = write_tsv(folder / "pairs.tsv", [(x, y, len(x) % 2) for x, y in random_pairs(12)])
    terms = write_tsv(folder / "terms.txt", [[word] for word in dict.fromkeys(random_words(8))])
    call_job("score_pairs", **on_cpu, pairs=pairs, scorer="bhearst", normalise="dataset")
    call_job("score_pairs", **on_cpu, pairs=pairs, weights=save_random_head("head", model))
    call_job("discover_hypernyms", **on_cpu, terms=terms, top_k=2)
    (folder / "onto.n3").write_text(ONTOPT)
    vocabulary = write_tsv(folder / "words.txt", [[word] for word in ONTOPT_VOCABULARY])
    call_job("score_ontopt", **on_cpu, ontopt="onto.n3", vocabulary=vocabulary, scorer="cloze")


def floats_in(column):
    """Return the column's numbers if they are fractions, however deep in lists they lie."""
    if pa.types.is_binary(column.type) or pa.types.is_fixed_size_binary(column.type):
        # A term's vector is stored as the bytes of its half-precision numbers.
        return np.frombuffer(b"".join(column.drop_null().to_pylist()), np.float16).astype(float)
    while pa.types.is_nested(column.type) and hasattr(column.type, "value_type"):
        column = column.flatten()
    is_float = pa.types.is_floating(column.type)
    return np.nan_to_num(column.to_numpy(False).astype(float)) if is_float else None


def summarise(parts):
    """Return a checksum of all exact values, and two sums for each column of fractions."""
    exact, sums = hashlib.sha256(), defaultdict(lambda: np.zeros(2))
    for name, rows in parts:
        for title in rows.column_names:
            column = rows[title].combine_chunks()
            floats = floats_in(column)
            if floats is None:
                exact.update(repr((name, title, column.to_pylist())).encode())
                continue
            exact.update(repr((name, title, len(floats))).encode())
            # The second sum depends on the order of the numbers, and on their signs.
            weights = np.linspace(1, 2, len(floats))
            sums[title] += [np.abs(floats).sum(), floats.clip(0) @ weights]
    numbers = [float(f"{each:.7g}") for title in sorted(sums) for each in sums[title]]
    return {"checksum": exact.hexdigest()[:16], "sums": numbers}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory, tiny_model):
    parts, add = defaultdict(list), StageWriter.add

    def recording(writer, rows, table="", **options):
        parts[writer.key.name].append((table, rows))
        add(writer, rows, table, **options)

    folder = tmp_path_factory.mktemp("golden")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StageWriter, "add", recording)
        patch.chdir(folder)
        run_every_stage(folder, tiny_model)
    summaries = {f"{name} {STAGES[name].version}": summarise(its) for name, its in parts.items()}
    if os.environ.get("RENEW_GOLDEN"):
        recorded = json.loads(GOLDEN.read_text())
        renewed = {title: recorded.get(title, summaries[title]) for title in sorted(summaries)}
        GOLDEN.write_text(json.dumps(renewed, indent=1) + "\n")
    return summaries


@pytest.mark.parametrize("name", sorted(STAGES))
def test_the_output_is_the_one_recorded_for_this_version(name, outputs):
    title = f"{name} {STAGES[name].version}"
    assert title in outputs, "Add a job that runs this stage to run_every_stage."
    recorded = json.loads(GOLDEN.read_text()).get(title)
    assert recorded, "This version is new. Record it with RENEW_GOLDEN=1."
    advice = f"The output has changed. Raise the version of {STAGES[name].__qualname__}."
    assert outputs[title]["checksum"] == recorded["checksum"], advice
    assert outputs[title]["sums"] == pytest.approx(recorded["sums"], TOLERANCE[name]), advice


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("words", "selectolax"),
        ("sentences", "selectolax"),
        ("tagged", "spacy"),
        ("hearst_matches", "spacy"),
    ],
)
def test_the_libraries_that_shape_a_stage_are_in_its_fingerprint(name, library, outputs, tmp_path):
    manifests = list(tmp_path.parent.glob(f"golden*/lexrel-store/{name}/*/_manifest.json"))
    parameters = json.loads(manifests[0].read_text())["stage"]["parameters"]
    assert parameters[f"{library} version"] == importlib.metadata.version(library)
