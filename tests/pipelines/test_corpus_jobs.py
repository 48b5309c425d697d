"""Cleaning and counting, with Spark's tasks run in this process."""

import json
import math
from collections import Counter
from itertools import chain
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist import LexrelError
from lexrel_dist.text.corpus.duplicates import FindDuplicates, SortDuplicatesByPart
from lexrel_dist.text.corpus.encoded import END
from lexrel_dist.text.corpus.vocabulary import SumWordCounts
from lexrel_dist.vectors.pmi import association
from lexrel_dist.vectors.windows import count_windows, renumber_rows, sum_rows
from tests.support.corpora import WRITERS, brute_force, random_documents, read_cells
from tests.support.jobs import ROOT, call_job, read_tsv

EVERYTHING = {"corpus": "corpus", "min_count": 1, "stopwords": "none"}


@pytest.fixture
def corpus(tmp_path, tasks_run, monkeypatch):
    """Small units, so that a few documents make many parts, blocks, owners and sections."""
    monkeypatch.setattr("lexrel_dist.text.corpus.reading.PART_CHARACTERS", 500)
    monkeypatch.setattr("lexrel_dist.text.corpus.blocks.WORDS_PER_BLOCK", 300)
    for stage in (FindDuplicates, SortDuplicatesByPart, SumWordCounts):
        monkeypatch.setattr(stage, "size_per_task", 100)
    monkeypatch.setattr("lexrel_dist.vectors.sections.LARGE_SECTION", 900)
    (tmp_path / "corpus").mkdir()

    def add(name, documents):
        (tmp_path / "corpus" / name).write_bytes(WRITERS[name](documents))
        return documents

    return add


def cleaned(tmp_path, **keys):
    call_job("clean_corpus", **EVERYTHING | keys, out="out")
    record = json.loads((tmp_path / "out/run.json").read_text())["settings"]
    return (tmp_path / "out/cleaned.txt").read_text("utf-8").splitlines(), record


def test_everything_that_is_dropped_is_counted(corpus, tmp_path):
    corpus("lines.jsonl", ["The cat, the CAT and 3 dogs", None, "of the", "42"])
    corpus("plain.txt", ["The cat,  the CAT and 3 dogs ", "A null dog's null cat"])
    lines, record = cleaned(tmp_path, min_count=2, stopwords="null")
    assert lines == ["cat cat", "null null cat"]
    assert read_tsv(tmp_path / "out/vocabulary.tsv") == [
        {"word": "cat", "count": "3"},
        {"word": "null", "count": "2"},
    ]
    assert record["kept"] == {"documents": 2, "words": 5, "distinct words": 2}
    assert record["dropped"] == {
        "documents: no words": 2,
        "documents: duplicate": 1,
        "documents: only stop words and rare words": 1,
        "tokens: not alphabetic": 3,
        "words: in a duplicate": 6,
        "words: stop word": 7,
        "words: rarer than min_count": 2,
    }


def test_own_stop_words(corpus, tmp_path):
    corpus("plain.txt", ["Não, we won no mail or e-mail"])
    (tmp_path / "stop.txt").write_text("\ufeffNa\u0303o\r\nno\r\nwon't\r\ne-mail\r\n", "utf-8")
    assert cleaned(tmp_path, stopwords="stop.txt")[0] == ["we won mail or"]
    (tmp_path / "stop.txt").write_text("the | an article\nwe | a pronoun\n")
    with pytest.raises(LexrelError, match="one word on each line"):
        cleaned(tmp_path, stopwords="stop.txt")


@pytest.mark.parametrize("out", [".", "out/a"])
def test_results_are_never_read_as_text_nor_left_stale(corpus, tmp_path, out):
    documents = corpus("plain.txt", random_documents(5))
    keys = EVERYTHING | {"corpus": ".", "out": out}
    call_job("count_cooccurrences", **keys, pmi_threshold=0, partitions=4)
    call_job("clean_corpus", **keys | {"out": "cleaned"})
    call_job("count_cooccurrences", **keys, pmi_threshold=0, partitions=2)
    assert read_cells(tmp_path / out) == brute_force([text.split() for text in documents], 10)


@pytest.mark.parametrize("cap", [1, 777, 3000, 10**9])
def test_the_cap_is_exact_and_counts_no_duplicate(corpus, tmp_path, tasks_run, cap):
    first = corpus("dump.xml", random_documents(20))
    second = corpus("plain.txt", first[::-1] + random_documents(300, seed=1))
    expected = " ".join(dict.fromkeys(first + second)).split()[:cap]
    assert " ".join(cleaned(tmp_path, max_words=cap)[0]).split() == expected
    assert (tasks_run["Cleaning"] < 50) == (cap <= 3000)


def test_a_new_file_costs_only_its_own_cleaning(corpus, tmp_path, tasks_run):
    old = corpus("plain.txt", random_documents(100))
    cleaned(tmp_path)
    tasks_run.clear()
    assert cleaned(tmp_path)[0] == old
    assert not tasks_run
    new = corpus("lines.jsonl", [old[50], "one more"])
    assert cleaned(tmp_path)[0] == new + old[:50] + old[51:]
    assert (tasks_run["Reading"], tasks_run["Cleaning"]) == (1, 1)


@pytest.mark.parametrize("damage", ["truncate", "overwrite"])
def test_a_damaged_stage_is_rebuilt(corpus, tmp_path, damage):
    documents = corpus("plain.txt", random_documents(20))
    cleaned(tmp_path)
    part = next((tmp_path / "lexrel-store/encoded").rglob("*.parquet"))
    part.write_bytes(b"" if damage == "truncate" else bytes(part.stat().st_size))
    assert cleaned(tmp_path)[0] == documents


@given(
    st.lists(st.lists(st.integers(0, 69), max_size=30), min_size=1, max_size=5),
    st.integers(1, 12),
    st.sampled_from([1, 40, 5000]),
)
def test_the_sum_of_renumbered_sections_equals_brute_force(documents, window, stride):
    numbers, size, rows = np.arange(70, dtype=np.int32) * np.int32(stride), 70 * stride, []
    for words in documents:
        with patch("lexrel_dist.vectors.windows._BYTES_AT_ONCE", stride):
            counted = list(count_windows(np.array([*words, END] * 2, np.int32), 70, window))
        rows.append(renumber_rows(pa.chunked_array(counted), numbers))
    targets, backwards = np.tile(np.arange(70), len(rows)), np.arange(size, dtype=np.int32)[::-1]
    cells = sum_rows(pa.chunked_array(rows), targets, backwards.copy(), 70)
    assert cells.has_canonical_format
    found = {(row, backwards[column] / stride): n for (row, column), n in cells.todok().items()}
    assert found == brute_force(documents * 2, window)


def test_totals_hold_more_than_32_bits():
    length, window, copies = 220_000, 1000, 10
    counted = pa.chunked_array([*count_windows(np.zeros(length, np.int32), 1, window)] * copies)
    rows = sum_rows(counted, np.zeros(copies, int), np.zeros(1, np.int32), 1)
    assert rows.data.tolist() == [copies * (2 * window * length - window * (window + 1))] > [2**32]
    huge = np.array([5 * 10**9])
    assert association(huge, huge, huge, 15 * 10**9).tolist() == [3]


def test_the_job_counts_exactly_and_filters_without_counting_again(corpus, tmp_path, tasks_run):
    documents = [text.split() for text in corpus("plain.txt", random_documents(120))]
    frequency = Counter(chain(*documents))
    documents = [[word for word in words if frequency[word] >= 12] for words in documents]
    expected, total = brute_force(documents, 3), sum(map(len, documents))
    keys = EVERYTHING | {"min_count": 12, "window": 3, "out": "out"}
    for partitions in (7, 1, 3):  # Fewer files must also replace more.
        call_job("count_cooccurrences", **keys, pmi_threshold=0, partitions=partitions)
        assert read_cells(tmp_path / "out") == expected
    tasks_run.clear()
    call_job("count_cooccurrences", **keys, pmi_threshold=6, partitions=3)
    assert not tasks_run
    kept = {
        (w, c): n for (w, c), n in expected.items() if total * n >= 6 * frequency[w] * frequency[c]
    }
    assert read_cells(tmp_path / "out") == kept
    assert 0 < len(kept) < len(expected)
    table = pq.read_table(tmp_path / "out/cooccurrences")
    assert table.schema.types == [pa.string(), pa.string(), pa.int64(), pa.float64()]
    for word, context, count, pmi in zip(*table.to_pydict().values(), strict=True):
        assert pmi == pytest.approx(math.log(total * count / frequency[word] / frequency[context]))
    call_job("count_cooccurrences", **keys, pmi_threshold=1e9)
    assert read_cells(tmp_path / "out") == {}


@pytest.mark.parametrize(
    ("job", "keys", "message"),
    [
        ("clean_corpus", {"corpus": "null"}, "Pass corpus="),
        ("clean_corpus", {"corpus": "missing.txt"}, r"missing\.txt does not exist"),
        ("clean_corpus", {"corpus": "empty.txt"}, "has no words"),
        ("clean_corpus", {"min_count": 999}, "Lower min_count"),
        ("clean_corpus", {"encoding": "klingon"}, "not a known encoding"),
        ("clean_corpus", {"corpus": "cleaned.txt", "out": "."}, "would replace the input"),
        ("count_cooccurrences", {"window": 0}, "window=0 is not valid"),
        ("train_dive", {"pmi_threshold": 1e9}, "No pair of words passes"),
    ],
)
def test_mistakes_are_named(corpus, tmp_path, job, keys, message):
    corpus("plain.txt", random_documents(5))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "cleaned.txt").write_text("some words")
    with pytest.raises(LexrelError, match=message):
        call_job(job, **EVERYTHING | keys)


def test_a_folder_as_people_keep_it(tasks_run, tmp_path):
    page = '<!doctype html>\n<style>\nbody {color: red}\n</style><a\nhref="x">Tigers</a> roar'
    files = {"a.html": page, "readme.txt": "about", "LEIAME": "sobre", "licensed.txt": "books"}
    files["README_pt.md"] = "sobre"
    (folder := tmp_path / "kept").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "up").symlink_to(tmp_path)
    call_job("clean_corpus", corpus=folder, min_count=1, out="out")
    assert (tmp_path / "out/cleaned.txt").read_text() == "tigers roar\nbooks\n"


def test_our_own_lists_stay_utf8_under_another_encoding(tasks_run, tmp_path):
    (tmp_path / "a.txt").write_text("leão", "cp1252")
    (tmp_path / "b.txt").write_text("leão maçã", "cp1252")
    keys = {"encoding": "cp1252", "min_count": 1}
    call_job("clean_corpus", corpus="a.txt", out="a", **keys)
    call_job("clean_corpus", corpus="b.txt", out="b", stopwords="a/vocabulary.tsv", **keys)
    assert (tmp_path / "b/cleaned.txt").read_text() == "maçã\n"


def test_hearst_counts_do_not_depend_on_how_a_part_is_shared(tasks_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = ROOT / "examples/corpus_en.txt"
    call_job("count_hearst", corpus=corpus, store="a", out="whole")
    assert tasks_run["Tagging"] == 1
    monkeypatch.setattr("lexrel_dist.hypernymy.hearst.stages._STORED_BYTES_PER_TASK", 300)
    call_job("count_hearst", corpus=corpus, store="b", out="shared")
    assert tasks_run["Tagging"] > 3
    for name in ("hearst_counts.tsv", "hearst_examples.tsv"):
        assert (tmp_path / "whole" / name).read_text() == (tmp_path / "shared" / name).read_text()
