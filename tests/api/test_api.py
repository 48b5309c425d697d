"""What ``Hypernymy`` takes, and how it words its errors."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from lexrel_dist import Hypernymy, LexrelError
from tests.support.jobs import call_job, read_tsv, write_tsv
from tests.support.models import pair_table

PAIRS = [("oak", "tree"), ("cat", "animal")]
FRAME = pd.DataFrame(PAIRS, columns=["hyponym", "hypernym"], index=[7, 3])


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Hypernymy(model=tiny_model, device="cpu")


@pytest.mark.parametrize(
    "given",
    [
        FRAME,
        FRAME.astype("category"),
        FRAME[["hypernym", "hyponym"]].rename(columns={"hyponym": "Hipônimo"}),
        pd.DataFrame(PAIRS),
        pair_table(PAIRS),
        pair_table(PAIRS).to_pydict(),
        pair_table(PAIRS).to_pylist(),
        np.array(PAIRS),
        [pd.Series(pair, index=["a", "b"]) for pair in PAIRS],
        zip(*zip(*PAIRS, strict=True), strict=True),
    ],
)
def test_pairs_in_any_container(given, tiny):
    assert tiny.score(given) == tiny.score(PAIRS)


def test_other_columns_are_kept_and_a_missing_term_gets_a_reason(tiny):
    frame = pd.DataFrame({"id": [1, 2], "hyponym": ["oak", None], "hypernym": "tree", "score": 0.5})
    scored = tiny.score(frame)
    assert scored.column_names == ["hyponym", "hypernym", "score", "id", "input_score", "reason"]
    assert scored["id"].to_pylist() == [1, 2]
    assert scored["reason"].to_pylist() == [None, "empty hyponym"]


@pytest.mark.parametrize(
    "given",
    [
        "oak",
        pd.Series(["oak"]),
        pd.DataFrame({"id": [1], "Term": ["oak"]}),
        pa.table({"a": ["oak"]}),
    ],
)
def test_terms_in_any_container(given, tiny):
    vocabulary = pd.DataFrame({"word": ["tree", "animal"], "count": [2, 1]})
    expected = tiny.discover(["oak"], vocabulary=["tree", "animal"])
    assert tiny.discover(given, vocabulary=vocabulary) == expected
    assert expected["term"].to_pylist() == ["oak", "oak"]


@pytest.mark.parametrize(
    "keys",
    [
        {"scorer": "spmi", "counts": "counts.tsv"},
        {"counts": "counts.tsv"},
        {"scorer": "dive", "vectors": "vectors.txt"},
        {"scorer": "word2vec_delta_s", "vectors": "vectors.txt", "word2vec_vectors": "vectors.txt"},
    ],
)
def test_the_corpus_scorers_give_what_the_job_gives(keys, tiny, tiny_model, shards_run, tmp_path):
    write_tsv(tmp_path / "pairs.tsv", PAIRS)
    write_tsv(
        tmp_path / "counts.tsv", [("oak", "tree", 3), ("cat", "animal", 1), ("cat", "tree", 1)]
    )
    (tmp_path / "vectors.txt").write_text("oak 1 0\ntree 2 1\ncat 0 1\nanimal 1 3\n")
    call_job("score_pairs", pairs="pairs.tsv", model=tiny_model, device="cpu", out="out", **keys)
    expected = [float(row["score"]) for row in read_tsv(tmp_path / "out/scores.tsv")]
    paths = {key: value if key == "scorer" else tmp_path / value for key, value in keys.items()}
    assert tiny.score(PAIRS, **paths)["score"].to_pylist() == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda h: h.score(PAIRS, scorer="close"), r"^scorer=close is not valid\. Input should"),
        (lambda h: h.score(PAIRS, normalize="none"), r"^Unknown key 'normalize'\. Did you mean"),
        (lambda h: h.score(PAIRS, scorer="spmi"), r"^This scorer needs counts=FILE"),
        (lambda h: h.score(PAIRS, counts="missing.tsv"), r"missing\.tsv does not exist"),
        (lambda h: h.score(PAIRS, model="other"), r"^Pass model= to Hypernymy"),
        (lambda h: h.score(("oak", "tree")), r"^pairs, row 1: 'oak' is not two terms"),
        (lambda h: h.score([(["oak"], "tree")]), r"^hyponym, row 1: \['oak'\] is not text"),
        (lambda h: h.score(None), r"^pairs=None is not valid"),
        (lambda h: h.score(FRAME.set_axis(["a", "b"], axis=1)), r"cannot tell the hyponym"),
        (lambda h: h.discover(FRAME), r"^terms: cannot tell which column holds the terms"),
        (lambda h: h.discover("oak", top_k=0), r"^top_k=0 is not valid"),
        (lambda _: Hypernymy(device="gpu"), r"^device=gpu is not valid"),
    ],
)
def test_errors_are_worded_as_the_jobs_word_them(call, message, tiny):
    with pytest.raises(LexrelError, match=message) as error:
        call(tiny)
    assert "pydantic" not in str(error.value)
