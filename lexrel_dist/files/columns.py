"""Columns of text held as integers into a dictionary, which is how long lists fit in memory."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def code_column(column: pa.Array | pa.ChunkedArray) -> pa.DictionaryArray:
    """Return the column in one piece with one dictionary, whether or not it had any before."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    return column.dictionary_encode()


def decode_columns(table: pa.Table) -> pa.Table:
    """Return the table with plain values in the place of each dictionary-encoded column."""
    fields = [
        field.with_type(field.type.value_type) if pa.types.is_dictionary(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def look_up(column: pa.Array | pa.ChunkedArray, numbers: Mapping[str, int]) -> NDArray[np.int64]:
    """Return the number of each text in the column, or -1 for a text that has none."""
    coded = code_column(column)
    distinct = [numbers.get(text, -1) for text in coded.dictionary.to_pylist()]
    return np.array(distinct, np.int64)[coded.indices.to_numpy()]


def count_reasons(table: pa.Table) -> dict[str, int]:
    """Count the rows that have a ``reason``, which says why they have no result."""
    counts = table["reason"].drop_null().value_counts().to_pylist()
    return {entry["values"]: entry["counts"] for entry in counts}
