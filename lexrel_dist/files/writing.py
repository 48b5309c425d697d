"""Tables as the bytes of a TSV or Parquet file, a piece at a time."""

import io
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def tsv_bytes(table: pa.Table) -> bytes:
    """Return the whole file for one table."""
    return b"".join(stream_tsv([table]))


def stream_tsv(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    """Yield a header, and then one line for each row of the tables, which share their columns.

    Nothing is quoted: tidy cells hold no tab or line break.
    """
    tab, newline = (pa.scalar(mark, pa.large_string()) for mark in "\t\n")
    for index, table in enumerate(tables):
        if index == 0:
            yield ("\t".join(table.column_names) + "\n").encode()
        if len(table):
            cells = [column.cast(pa.large_string()).fill_null("") for column in table.columns]
            lines = pc.binary_join_element_wise(*cells, tab).combine_chunks()
            all_lines = pa.LargeListArray.from_arrays([0, len(lines)], lines)
            yield pc.binary_join(all_lines, newline)[0].as_buffer().to_pybytes() + b"\n"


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


class _Drain(io.BytesIO):
    """A file whose content can be taken away while it is being written."""

    def take(self) -> bytes:
        content = self.getvalue()
        self.seek(0)
        self.truncate()
        return content
