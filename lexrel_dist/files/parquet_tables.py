"""A user's Parquet file as columns of text, converted in Arrow."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.unpacking import check_unpacked

# Few enough that a file of one huge, repeated value is refused before it fills the memory.
_ROWS_AT_ONCE = 1024
_CAST_AS_PYTHON_PRINTS = (
    pa.types.is_string,
    pa.types.is_large_string,
    pa.types.is_binary,
    pa.types.is_large_binary,
    pa.types.is_integer,
    pa.types.is_null,
)


def read_parquet_cells(source: Location) -> Iterator[pa.ListArray]:
    """Yield batches of rows, each row a list of texts. The first batch is the columns' names."""
    try:
        with source.open() as stream:
            file = pq.ParquetFile(stream)
            size = source.fs.size(source.path)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_unpacked(str(source), size, sum(group.total_byte_size for group in groups))
            yield pa.array([file.schema_arrow.names], pa.list_(pa.string()))
            unpacked = 0
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                columns = [_convert_to_text(column) for column in batch.columns]
                # The sizes above count a repeated value once.
                unpacked += sum(column.nbytes for column in columns)
                check_unpacked(str(source), size, unpacked, True)
                if columns:
                    yield _join_into_rows(columns)
    except (OSError, UnicodeError, pa.ArrowException) as error:
        raise LexrelError(f"{source} is not a whole Parquet file. Export it again.") from error


def _convert_to_text(column: pa.Array) -> pa.Array:
    """Return each value as Python prints it, and a missing value as an empty text."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_boolean(column.type):
        text = pc.if_else(column, "True", "False")
    elif any(is_kind(column.type) for is_kind in _CAST_AS_PYTHON_PRINTS):
        text = column.cast(pa.string())
        text.validate(full=True)
    else:
        # Arrow prints floats and dates in ways of its own, and lists not at all.
        values = column.to_pylist()
        text = pa.array([None if value is None else str(value) for value in values], pa.string())
    return text.fill_null("")


def _join_into_rows(columns: list[pa.Array]) -> pa.ListArray:
    width, height = len(columns), len(columns[0])
    row_by_row = np.arange(width * height).reshape(width, height).T.ravel()
    offsets = np.arange(height + 1, dtype=np.int32) * width
    return pa.ListArray.from_arrays(offsets, pa.concat_arrays(columns).take(row_by_row))
