"""Vector files as other tools write them, and terms with a part that has no vector."""

import random

import numpy as np
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.vectors.word_vectors import WordVectors, read_vectors
from tests.support.jobs import call_job, read_tsv, write_tsv


def read(tmp_path, content):
    (tmp_path / "v.vec").write_bytes(content)
    return read_vectors(Location.parse(str(tmp_path / "v.vec")))


def score(tmp_path, vectors, pairs):
    (tmp_path / "v.vec").write_text(vectors)
    write_tsv(tmp_path / "pairs.tsv", pairs)
    call_job("score_pairs", pairs="pairs.tsv", scorer="word2vec", vectors="v.vec", out="out")
    rows = read_tsv(tmp_path / "out/scores.tsv")
    return [row["reason"] or round(float(row["score"]), 3) for row in rows]


def test_a_word_with_a_space_is_read(tasks_run, tmp_path):
    vectors = "3 2\ncat 0.9 0.1\nsea lion 0.7 0.3\nanimal 0.8 0.2\n"
    assert score(tmp_path, vectors, [("cat", "animal"), ("sea lion", "animal")]) == [0.991, 0.987]


def test_a_word_gets_no_score_from_half_of_it(tasks_run, tmp_path):
    pairs = [("guarda-chuva", "objeto"), ("guarda-xyzzy", "objeto")]
    scores = score(tmp_path, "guarda 1 0\nchuva 0 1\nobjeto 1 1\n", pairs)
    assert scores == [1, "hyponym has no vector"]


@pytest.mark.parametrize(
    ("term", "parts"),
    [
        ("Sea-Lion", ["sea-lion"]),
        ("bird (sea-lion)", ["bird", "sea-lion"]),
        ("sea\u2013bird", ["sea", "bird"]),
        ("bird of prey", ["bird", "prey"]),
        ("bird / prey", ["bird", "prey"]),
        *((term, []) for term in ["sea xyzzy", "sea 22", "sea-19", "sea++", "sea of", "-", ""]),
        *((term, []) for term in ["sea xyzzy bird", "bird-of-prey", "xyzzy/bird"]),
    ],
)
def test_a_term_needs_a_vector_for_every_part(term, parts):
    words = ["sea", "bird", "prey", "sea-lion"]
    (vector,), (known,) = WordVectors(words, np.eye(4, dtype=np.float32)).of_terms([term], {"of"})
    assert known == bool(parts)
    assert [words[row] for row in np.flatnonzero(vector)] == sorted(parts, key=words.index)


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_any_words_come_back_with_their_vectors(seed, has_header, tmp_path):
    draw = random.Random(seed)
    words = ["sea lion", ". . .", "catch 22", "1984", "3.5", "nan", "a\xa0b", "ação", "a b c"]
    words += ["web 2.0"] * has_header
    draw.shuffle(words)
    matrix = np.random.default_rng(seed).normal(size=(len(words), 1 + seed)).astype(np.float32)
    space, ending = draw.choice(" \t"), draw.choice(["\n", " \n", "\r\n"])
    lines = [space.join([word, *map(str, row)]) for word, row in zip(words, matrix, strict=True)]
    header = ["{} {}".format(*matrix.shape)] * has_header
    vectors = read(tmp_path, ending.join(header + lines).encode("utf-8-sig"))
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize("header", [b"", b"3 2\n"])
@pytest.mark.parametrize("word", [b"decis\xc3", b"a\xe2\x82", b" ", b"\xc2\xa0"])
def test_a_cut_or_blank_word_is_left_out_with_a_warning(word, header, tmp_path, caplog):
    vectors = read(tmp_path, header + b"cat 1 0\n" + word + b" 1 1\ndog 0 1\n")
    assert (vectors.words, vectors.matrix.tolist()) == (["cat", "dog"], [[1, 0], [0, 1]])
    assert "left out 1 vector" in caplog.text


def test_a_vector_that_may_be_too_long_gets_a_warning(tmp_path, caplog):
    assert read(tmp_path, b"2 2\na 1 0\nb 0.5 1 0\n").words == ["a", "b 0.5"]
    assert "such as 'b 0.5'" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat 1 0\nação 0 1\n".encode("cp1252"), "line 2: not UTF-8"),
        ("cat 1 0\n".encode("utf-16"), "line 1: not UTF-8"),
        (b"a 1 0\nb 1 0\nc 0.5 1 0\n", "line 3: expected a word and 2 numbers. If a word ends"),
        (b"2 2\na 1 0\nsea lion 1\n", "line 3: expected a word and 2"),
        (b"2 2\na 1 0 0\nb 0 1 0\n", "line 2: more than the 2 numbers"),
        (b"", "has 0 vectors"),
    ],
)
def test_a_doubtful_file_is_refused(content, message, tmp_path):
    with pytest.raises(LexrelError, match=message):
        read(tmp_path, content)
