import ctypes.util
import string
from itertools import product

import pyoxigraph
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.building import DatasetRecipe
from lexrel_dist.hypernymy.datasets.ontopt import read_ontopt
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS, find_pair_set
from tests.support.lexicons import ONTOPT, ONTOPT_VOCABULARY, zipped


class Folder:
    """Stands in for downloads, with files written in each publisher's format."""

    def __init__(self, path, files):
        self.path = path
        for name, content in files.items():
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def fetch(self, file):
        return Location.parse(str(self.path / file.name))


@pytest.mark.parametrize(
    ("name", "files", "rows"),
    [
        (
            "EVALution",
            {
                "EVALution.val": "x-ray-n\tray-n\tFalse\thyper\nhot_dog-n\thot-j\tFalse\tattrib\n",
                "EVALution.test": "x-ray-v\tray-v\tFalse\thyper\n",
            },
            [("x-ray", "ray", "True", "hyper"), ("hot dog", "hot", "False", "attrib")],
        ),
        (
            "weeds",
            {
                "Weeds.val": "oak-n\ttree-n\tFalse\thyper\n",
                "Weeds.test": "oak-n\ttree-n\tTrue\thyper",
            },
            [("oak", "tree", "True", "hyper")] * 2,
        ),
        (
            "leds",
            {"baroni2012.tsv": "word1\tword2\tlabel\nnull\tvalue\tTrue\nnull\tvalue\tTrue\n"},
            [("null", "value", "True")],
        ),
        (
            "wordnet",
            {"wordnet_test.txt": "oak,tree-n\tliving,thing-n\tTrue\thyper\n"},
            [("oak tree", "living thing", "True", "hyper")],
        ),
        (
            "HypeNet-train",
            {
                "datasets.rar": zipped(
                    {"dataset_lex/train.tsv": "a\tb\tTrue", "dataset_rnd/train.tsv": "c\td\tFalse"}
                )
            },
            [("c", "d", "False")],
        ),
    ],
)
def test_the_published_protocol(name, files, rows, tmp_path):
    if "datasets.rar" in files and not ctypes.util.find_library("archive"):
        pytest.skip("needs the system's libarchive")
    table = find_pair_set(name).load(Folder(tmp_path, files))
    assert [tuple(row.values()) for row in table.to_pylist()] == rows


def test_every_published_set_is_pinned_to_a_commit_and_a_checksum():
    assert len(PAIR_SETS) == 14
    for file in (file for pairs in PAIR_SETS.values() for file in pairs.files):
        commit = file.url.split("/")[5]
        assert (len(commit), len(file.sha256)) == (40, 64)
        assert set(commit + file.sha256) <= set(string.hexdigits)


def taxonomy_of(tmp_path, content=ONTOPT, name="onto.n3"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_ontopt(Location.parse(str(tmp_path / name)))


def test_ontopt_pairs_are_the_product_of_the_synsets(tmp_path):
    pairs = set(taxonomy_of(tmp_path).pairs())
    assert set(product(["maçã", "pera", "fruta do conde"], ["fruta", "fruto"])) <= pairs
    assert {("fruta", "alimento"), ("sabiá", "ave")} <= pairs
    assert not {("alimento", "fruta"), ("maçã", "alimento"), ("fruto", "fruto")} & pairs


def test_ontopt_is_read_zipped_and_as_xml(tmp_path):
    triples = pyoxigraph.parse(ONTOPT, pyoxigraph.RdfFormat.TURTLE)
    xml = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.RDF_XML)
    archive = zipped({"LEIA-ME.txt": "olá", "OntoPTv0.6.n3": ONTOPT})
    expected = taxonomy_of(tmp_path).pairs()
    for content, name in ((xml, "onto.rdfs"), (archive, "onto.zip")):
        assert taxonomy_of(tmp_path, content, name).pairs() == expected


@pytest.mark.parametrize("seed", range(8))
def test_the_ontopt_recipe(tmp_path, seed):
    taxonomy = taxonomy_of(tmp_path)
    built = DatasetRecipe(balance_over=ONTOPT_VOCABULARY, seed=seed).build(taxonomy)
    rows = built.rows.to_pylist()
    true, false = (
        {(row["hyponym"], row["hypernym"]) for row in rows if row["label"] == label}
        for label in ("True", "False")
    )
    assert sorted(len(set(pair) & set(ONTOPT_VOCABULARY)) for pair in true) == [0] * 5 + [2] * 5
    assert (len(rows), len(false)) == (20, 10)
    assert true <= set(taxonomy.pairs())
    assert not false & {
        *taxonomy.pairs(),
        *product(["maçã", "pera"], ["alimento", "comida"]),
    }
    assert all(x != y and min(len(x), len(y)) > 1 and (x + y).isalpha() for x, y in true | false)
    assert len({frozenset(list(r.values())[:2]) for r in rows if r["split"] == "validation"}) == 2
    assert sum(built.dropped.values()) + len(true) == len(taxonomy.pairs())
    assert (
        built.rows == DatasetRecipe(balance_over=ONTOPT_VOCABULARY, seed=seed).build(taxonomy).rows
    )
    assert (
        built.rows
        != DatasetRecipe(balance_over=ONTOPT_VOCABULARY, seed=seed + 1).build(taxonomy).rows
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [(ONTOPT[:-30], "line"), (ONTOPT.replace("dei.uc.pt", "example"), "does not look like")],
    ids=["truncated", "another namespace"],
)
def test_a_bad_ontopt_file_is_explained(tmp_path, content, message):
    with pytest.raises(LexrelError, match=rf"onto\.n3.*{message}"):
        taxonomy_of(tmp_path, content)
