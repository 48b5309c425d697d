"""Discovering hypernyms, and the taxonomy made from them."""

import networkx as nx
import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist import Hypernymy, LexrelError
from lexrel_dist.api import packaged_language
from lexrel_dist.hypernymy.discovery.hierarchy import build_acyclic_graph
from lexrel_dist.hypernymy.inflections import Inflections
from lexrel_dist.retrieval import measure_ranked_lists
from tests.support.jobs import call_job, read_tsv, write_tsv
from tests.support.models import ROBERTA, random_words
from tests.support.reference import Reference

SKOS = "http://www.w3.org/2004/02/skos/core#"


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Hypernymy(model=tiny_model, device="cpu")


def assert_ranked_as_by_transformers(hypernymy, model, term, vocabulary):
    cloze = Reference(model).cloze
    expected = {
        y: cloze("a {x} or any other {y}.", term, y)
        - 0.5 * cloze("the {x} or some other {y}.", "cat", y, hide_x=True)
        + 0.25 * cloze("a {y} such as {x}.", term, y)
        for y in vocabulary
    }
    rows = hypernymy.discover([term], vocabulary=vocabulary).to_pylist()
    assert [row["hypernym"] for row in rows] == sorted(expected, key=expected.get, reverse=True)
    assert {row["hypernym"]: row["score"] for row in rows} == pytest.approx(expected, abs=1e-3)
    return rows


def test_scores_match_transformers(tiny, tiny_model):
    assert_ranked_as_by_transformers(tiny, tiny_model, "bcd", ["oak", "oak tree", "dog", "fgh"])


def test_roberta_finds_a_phrase():
    vocabulary = ["motor vehicle", "musical instrument", "spoon"]
    roberta = Hypernymy(model=ROBERTA, device="cpu")
    rows = assert_ranked_as_by_transformers(roberta, ROBERTA, "violin", vocabulary)
    assert rows[0]["hypernym"] == "musical instrument"


def test_bert_finds_hypernyms_among_its_own_words():
    rows = Hypernymy(device="cpu").discover(["violin", "sparrow"], top_k=1).to_pylist()
    assert [row["hypernym"] for row in rows] == ["instrument", "bird"]


def test_never_the_term_its_forms_or_stop_words(tiny):
    vocabulary = [
        "cat",
        "Cats",
        "mouse",
        "mice",
        "the.",
        ",",
        "some other",
        "animal",
        "animals",
        "oak",
    ]
    for term, others in (("cat", {"mouse", "mice"}), ("Mice", {"cat", "Cats"})):
        found = set(tiny.discover([term], vocabulary=vocabulary)["hypernym"].to_pylist())
        assert [len(found & forms) for forms in ({"oak"}, {"animal", "animals"}, others)] == [1] * 3
        assert len(found) == 3


@pytest.mark.parametrize(
    ("language", "first", "second", "expected"),
    [
        ("en", "hot dog", "Hot_Dogs", True),
        ("en", "zorblet", "zorblets", True),
        ("en", "e-mail", "email", True),
        ("en", "leaf", "leaves", True),
        ("en", "person", "people", True),
        ("en", "run", "running", True),
        ("en", "café", "cafe,", True),
        ("en", "hot dog", "dog", False),
        ("en", "organ", "organism", False),
        ("pt", "cão", "cães", True),
        ("pt", "gato", "gatas", True),
        ("pt", "gato", "gado", False),
    ],
)
def test_inflections(language, first, second, expected):
    inflections = Inflections(language, packaged_language(language).endings)
    assert inflections.could_be_forms(first, second) is expected


def test_the_job_on_ray_equals_the_api(ray_address, tiny, tiny_model, tmp_path):
    terms, vocabulary = [*dict.fromkeys(random_words(30)), "null", "虎"], random_words(60, seed=1)
    summary = call_job(
        *("discover_hypernyms", "device=cpu", "cluster.actors=1", "top_k=3", "accept_rank=2"),
        terms=write_tsv(tmp_path / "terms.txt", [[term] for term in terms]),
        vocabulary=write_tsv(tmp_path / "words.txt", [[w] for w in (*vocabulary, "b" * 7)]),
        **{"model": tiny_model, "out": tmp_path / "out", "store": tmp_path / "store"},
    )
    written = read_tsv(tmp_path / "out/hypernyms.tsv")
    assert list(written[0]) == ["term", "rank", "hypernym", "score"]
    alone = [tiny.discover([term], 3, vocabulary).to_pylist() for term in terms[:-1]]
    assert [(r["term"], int(r["rank"]), r["hypernym"], float(r["score"])) for r in written] == [
        tuple(row.values())[:4] for rows in alone for row in rows
    ]
    assert read_tsv(tmp_path / "out/skipped.tsv") == [
        {"term": "虎", "reason": "term has a piece unknown to the model"}
    ]
    assert "longer than max_pieces: 1" in summary
    triples = list(pyoxigraph.parse(path=tmp_path / "out/taxonomy.ttl"))
    label = {t.subject: t.object.value for t in triples if t.predicate.value == SKOS + "prefLabel"}
    links = {
        (label[t.subject], label[t.object])
        for t in triples
        if t.predicate.value == SKOS + "broader"
    }
    assert len(links) > len(terms)
    assert links <= {(row["term"], row["hypernym"]) for row in written if row["rank"] != "3"}
    assert nx.is_directed_acyclic_graph(nx.DiGraph(links))


def test_users_text_stays_text_and_a_rerun_is_free(shards_run, tiny_model, tmp_path):
    write_tsv(tmp_path / "terms.txt", [["<b> c"], ["[MASK]"]])
    keys = {"terms": "terms.txt", "model": tiny_model, "out": "out", "patterns": "x is a y"}
    for is_first in (True, False):
        call_job("discover_hypernyms", **keys)
        assert bool(shards_run) is is_first
        shards_run.clear()
    objects = {triple.object for triple in pyoxigraph.parse(path=tmp_path / "out/taxonomy.ttl")}
    assert {pyoxigraph.Literal(term, language="en") for term in ("<b> c", "[MASK]")} <= objects
    write_tsv(tmp_path / "words.txt", [["the"], ["虎"]])
    with pytest.raises(LexrelError, match="No vocabulary entry can be used"):
        call_job("discover_hypernyms", **keys, vocabulary="words.txt")


@given(st.lists(st.tuples(st.sampled_from("abcdA"), st.sampled_from("abcd"), st.integers(0, 9))))
def test_a_pair_is_left_out_only_for_a_cycle_of_better_ones(pairs):
    graph = build_acyclic_graph(pairs)
    assert nx.is_directed_acyclic_graph(graph)
    for x, y, score in pairs:
        if not graph.has_edge(x.lower(), y):
            assert nx.has_path(
                build_acyclic_graph(pair for pair in pairs if pair[2] >= score), y, x.lower()
            )


def test_mrr_and_map():
    found = {"oak": ["bush", "tree", "wood", "plant"], "cat": ["pet"]}
    gold = {"oak": {"tree", "plant", "organism"}, "cat": {"pet"}, "ant": {"insect"}}
    assert measure_ranked_lists(found, gold, depth=15) == pytest.approx(
        {"mrr": 100 * (1 / 2 + 1) / 3, "map": 100 * ((1 / 2 + 2 / 4) / 3 + 1) / 3}
    )
