import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lexrel_dist.hypernymy.evaluation.ranking import Ranking


def ranking(rows):
    schema = {"hyponym": pa.string(), "label": pa.string(), "score": pa.float64()}
    table = pa.table([list(column) for column in zip(*rows, strict=True)], schema=pa.schema(schema))
    return Ranking.of(table.append_column("hypernym", pa.repeat("y", len(table))))


@given(st.lists(st.tuples(st.booleans(), st.none() | st.integers(-3, 3)), min_size=2))
def test_average_precision_by_its_definition(outcomes):
    assume(len({label for label, _ in outcomes}) == 2)
    placed = [(label, -99 if score is None else score) for label, score in outcomes]
    precisions = []
    for threshold in (score for label, score in placed if label):
        accepted = [label for label, score in placed if score >= threshold]
        precisions.append(sum(accepted) / len(accepted))
    rows = [(f"x{n}", str(label), score) for n, (label, score) in enumerate(outcomes)]
    with_noise = [*rows, rows[0], rows[0], ("unlabelled", "", 9)]
    expected = 100 * sum(precisions) / len(precisions)
    assert ranking(with_noise).average_precision() == pytest.approx(expected)


def test_average_precision_needs_both_labels():
    assert ranking([("a", "True", 1), ("b", "True", 2)]).average_precision() is None


def test_worst_errors():
    ranked = ranking([("a", "1", 5), ("b", "0", 4), ("c", "1", 3), ("d", "0", 2), ("e", "1", None)])
    for label, worst in ((False, ("b", 2)), (True, ("c", 3))):
        (row,) = ranked.worst_errors(label, 1).to_pylist()
        assert (row["hyponym"], row["rank"]) == worst
