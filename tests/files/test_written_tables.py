"""The tables that we write read back whole, in other programs and in our own."""

import csv
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import read_raw_rows
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.datasets.pairs import read_pairs
from tests.support.jobs import call_job, write_tsv

TEXT = st.text("\"'=+-@ab1.,é ", min_size=1, max_size=6).filter(str.strip)
ROWS = st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=6)


def file_of(rows):
    return tsv_bytes(pa.table({"x": [x for x, _ in rows], "y": [y for _, y in rows]}))


def is_number(cell):
    return cell[1:].replace(",", ".").replace(".", "", 1).isdigit()


@given(ROWS)
def test_other_programs_get_every_row_and_no_formula(rows):
    content = file_of(rows)
    frame = pd.read_csv(io.BytesIO(content), sep="\t", dtype=str)
    _, *by_csv = csv.reader(io.StringIO(content.decode()), "excel-tab")
    assert frame.to_numpy().tolist() == by_csv
    for row, read in zip(rows, by_csv, strict=True):
        for text, cell in zip(row, read, strict=True):
            assert cell in (text, f"'{text}")
            assert cell[0] not in "=+-@" or is_number(cell)


@given(ROWS)
def test_our_reader_gives_back_what_was_written(tmp_path_factory, rows):
    file = Location.parse(f"{tmp_path_factory.getbasetemp()}/written.tsv")
    file.write_bytes(file_of(rows))
    assert [tuple(row.cells) for row in read_raw_rows(file, "utf-8")] == [("x", "y"), *rows]


def test_scores_with_stray_quotes_and_formulas(shards_run, tmp_path):
    pairs = [('"tiger', "animal"), ("oak", "tree"), ("cat", 'animal"'), ("=1+1", "@SUM(A1)")]
    write_tsv(tmp_path / "pairs.tsv", [("hyponym", "hypernym"), *pairs])
    write_tsv(tmp_path / "counts.tsv", [("oak", "tree", 3)])
    call_job("score_pairs", pairs="pairs.tsv", scorer="count", counts="counts.tsv", out="out")
    hyponyms = [hyponym for hyponym, _ in pairs]
    frame = pd.read_csv("out/scores.tsv", sep="\t")
    assert frame["hyponym"].tolist() == [*hyponyms[:3], "'=1+1"]
    assert pq.read_table("out/scores.parquet")["hyponym"].to_pylist() == hyponyms
    assert read_pairs(Location.parse("out/scores.tsv"))["hyponym"].to_pylist() == hyponyms


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.parquet"])
def test_the_limit_counts_rows_and_not_the_header(name, tmp_path, monkeypatch):
    monkeypatch.setattr("lexrel_dist.files.tables.MAX_ROWS", 3)

    def read(count):
        table = pa.table({"hyponym": ["oak"] * count, "hypernym": ["tree"] * count})
        (tmp_path / "pairs.tsv").write_bytes(tsv_bytes(table))
        pq.write_table(table, tmp_path / "pairs.parquet")
        return read_pairs(Location.parse(str(tmp_path / name)))

    assert len(read(3)) == 3
    with pytest.raises(LexrelError, match="past the limit of 3 rows"):
        read(4)
