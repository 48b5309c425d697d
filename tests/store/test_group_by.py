"""The group-by in this process. tests/engines/test_spark.py has it on Spark."""

import uuid
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.pipelines.shuffling import GroupByExchange
from lexrel_dist.store.group_by import assign_by_sample, count_tasks
from lexrel_dist.store.key_hashes import hash_rows
from tests.support.grouping import ListValues, SumValues, assert_groups_as_python_does, runner_on

TEXTS = st.sampled_from(["", "a", "ab", "ba", "ação", "a" * 300, None])
ROWS = st.tuples(TEXTS, st.sampled_from([0, -1, 2**62]), st.integers(0, 99))


@given(
    st.lists(st.lists(ROWS, max_size=12), max_size=8),
    st.sampled_from([1, 2, 7, 256, 300]),
    st.sampled_from([1, 3, 400]),
    st.sampled_from([1, 400, 2**26]),
)
def test_any_partitions_cores_and_buffer_give_the_reference(sources, partitions, cores, buffer):
    runner = runner_on(LocalEngine(cores), f"memory://{uuid.uuid4().hex}")
    with patch.multiple(
        "lexrel_dist.pipelines.shuffling", _BUFFER_BYTES=buffer, _MESSAGE_BYTES=buffer
    ):
        assert_groups_as_python_does(runner, sources, partitions)


def test_a_very_common_key_is_one_row_of_a_map_task(tmp_path):
    sources = [[("the", 0, 1)] * 1000] * 3
    exchange = GroupByExchange.of(SumValues(sources, 5), runner_on(None, tmp_path).store.root, 1)
    ((_, message),) = exchange.send(sources, [])
    assert pa.ipc.read_record_batch(message, SumValues.schema)["value"].to_pylist() == [3000]
    assert not exchange.stage.sources


def test_a_failed_group_by_is_not_stored_and_a_finished_one_is_not_run(tmp_path):
    sources, runner = [[("a", 0, 1), ("b", 0, 2)]], runner_on(LocalEngine(), tmp_path)
    with patch.object(ListValues, "reduce", side_effect=OSError), pytest.raises(OSError):
        runner.group("Test", ListValues(sources, 2))
    assert not runner.store.find(ListValues(sources, 2).key)
    first = runner.group("Test", ListValues(sources, 2))
    assert runner_on(None, tmp_path).group("Test", ListValues(sources, 9)) == first


def test_hashes_spread_keys_whatever_their_layout():
    words = pa.array([f"http://example/{number}/index" for number in range(20_000)])
    hashes = hash_rows(pa.table({"key": words}))
    pieces = pa.chunked_array([words[5:9], words[9:]]).cast(pa.large_binary())
    assert (hash_rows(pa.table({"key": pieces})) == hashes[5:]).all()
    for each in (hashes, hash_rows(pa.table({"key": np.arange(20_000) * 64}))):
        assert np.bincount((each % 64).astype(int)).max() < 1.25 * 20_000 / 64


@given(st.lists(st.integers(0, 20)), st.lists(st.integers(0, 20)), st.integers(1, 9))
def test_ranges_from_any_sample_keep_the_order_and_equal_rows_together(values, sample, partitions):
    rows, sample = (pa.table({"n": pa.array(each, pa.int64())}) for each in (values, sample))
    assigned = assign_by_sample(rows, sample, [("n", "descending")], partitions).tolist()
    distinct = sorted(set(zip(assigned, [-value for value in values], strict=True)))
    assert [-value for _, value in distinct] == sorted(set(values), reverse=True)
    assert all(0 <= each < partitions for each in assigned)


def test_tasks_follow_the_data_and_the_cores():
    assert count_tasks(10**9, 10**6, cores=1) == 1000
    assert count_tasks(10**7, 10**6, cores=400) == 400
    assert count_tasks(1000, 10**6, cores=400) == 1
