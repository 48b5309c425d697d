"""Tables as the bytes of a TSV or Parquet file, a piece at a time."""

import io
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexrel_dist.files.delimited import MAY_NEED_ESCAPE, escape_cell


def tsv_bytes(table: pa.Table) -> bytes:
    """Return the whole file for one table."""
    return b"".join(stream_tsv([table]))


def stream_tsv(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    """Yield a header, and then one line for each row of the tables, which share their columns.

    Cells are escaped as ``files.delimited`` describes, so that any program reads them as text.
    """
    for index, table in enumerate(tables):
        if index == 0:
            names = _escape(pa.chunked_array([table.column_names], pa.large_string()))
            yield ("\t".join(names.to_pylist()) + "\n").encode()
        if len(table):
            yield tsv_lines(table)


def tsv_lines(table: pa.Table) -> bytes:
    """Return a table's lines with no header. A dictionary column's values are printed only once."""
    tab, newline, nothing = (pa.scalar(mark, pa.large_string()) for mark in ("\t", "\n", ""))
    if not len(table):
        return b""
    cells = []
    for number, column in enumerate(table.columns, 1):
        ending = newline if number == table.num_columns else tab
        if pa.types.is_dictionary(column.type) and not column.null_count:
            encoded = column.combine_chunks()
            values = _escape(pa.chunked_array([encoded.dictionary]))
            cells.append(pc.binary_join_element_wise(values, ending, nothing).take(encoded.indices))
        else:
            cells += [_escape(column), ending]
    lines = pc.binary_join_element_wise(*cells, nothing).combine_chunks()
    _, offsets, text = lines.buffers()  # The lines lie end to end.
    return bytes(text[: memoryview(offsets).cast("q")[len(lines)]])


def stream_parquet(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    """Yield a Parquet file that has a row group for each of the tables."""
    sink, writer = _Drain(), None
    for table in tables:
        writer = writer or pq.ParquetWriter(sink, table.schema, compression="zstd")
        writer.write_table(table)
        yield sink.take()
    if writer:
        writer.close()
    yield sink.take()


def _escape(column: pa.ChunkedArray) -> pa.ChunkedArray:
    texts = column.cast(pa.large_string()).fill_null("")
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return texts
    # Few cells need it, so Arrow finds those, and Python escapes them.
    needs_escape = pc.match_substring_regex(texts, MAY_NEED_ESCAPE).combine_chunks()
    if not needs_escape.true_count:
        return texts
    escaped = pa.array(map(escape_cell, texts.filter(needs_escape).to_pylist()), pa.large_string())
    return pc.replace_with_mask(texts, needs_escape, escaped)


class _Drain(io.BytesIO):
    """A file whose content can be taken away while it is being written."""

    def take(self) -> bytes:
        content = self.getvalue()
        self.seek(0)
        self.truncate()
        return content
