"""Tables as people save them: TSV, CSV with commas or semicolons, xlsx and Parquet."""

import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any, Generic, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.delimited import Row, delimited_rows
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import DAMAGED_ARCHIVE, MAX_LINE_LENGTH, read_lines, tidy
from lexrel_dist.files.unpacking import check_unpacked

Columns = TypeVar("Columns")

MAX_ROWS = 50_000_000
_PARQUET, _SHEETS = ("parquet", "pq"), ("xlsx", "xlsm")
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Header(Generic[Columns]):
    row: Row
    columns: Columns
    above: list[Row]


def read_rows(
    source: Location,
    encoding: str | None = None,
    delimiter: str | None = None,
    newline: str | None = None,
) -> Iterator[Row]:
    """Yield the rows that are not empty, as tidy text."""
    for count, row in enumerate(tidy_rows(read_raw_rows(source, encoding, delimiter, newline))):
        check_row_count(source, count)  # Counting from 0 allows for a header.
        yield row


def read_raw_rows(
    source: Location,
    encoding: str | None = None,
    delimiter: str | None = None,
    newline: str | None = None,
) -> Iterator[Row]:
    """Yield every row as it is written. Parquet's column names come as a first row."""
    if (suffix := _suffix(source)) in ("xls", "ods", "numbers"):
        raise LexrelError(f"{source}: .{suffix} files are not read. Save it as xlsx, CSV or TSV.")
    if suffix in _PARQUET:
        return _parquet_rows(source)
    if suffix in _SHEETS:
        return _sheet_rows(source)
    return delimited_rows(source, read_lines(source, encoding, newline), delimiter)


def tidy_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Tidy each cell, and leave out the rows that are then empty."""
    for line, cells in rows:
        if any(tidied := [tidy(cell) for cell in cells]):
            yield Row(line, tidied)


def check_row_count(source: Location, count: int) -> None:
    if count > MAX_ROWS:
        raise LexrelError(f"{source} is past the limit of {MAX_ROWS:,} rows. Split it.")


def is_text(source: Location) -> bool:
    return _suffix(source) not in _PARQUET + _SHEETS


def is_csv(source: Location) -> bool:
    return ".csv" in source.name.lower()


def split_header(
    rows: Iterable[Row], recognise: Callable[[list[str]], Columns | None], within: int = 5
) -> tuple[Header[Columns] | None, Iterator[Row]]:
    """The first row that ``recognise`` finds columns in, and the rows below it.

    With no such row, all the rows but a title that has an empty line below it.
    """
    top = list(islice(rest := iter(rows), within))
    for index, row in enumerate(top):
        if columns := recognise(row.cells):
            return Header(row, columns, top[:index]), chain(top[index + 1 :], rest)
    is_apart = len(top) > 1 and top[1].line > top[0].line + 1
    has_title = is_apart and top[0].filled == 1 and any(row.filled > 1 for row in top)
    return None, chain(top[has_title:], rest)


def fold(name: str) -> str:
    """A heading or label without case, accents or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _suffix(source: Location) -> str:
    """pandas suggests names such as "a.parquet.gzip", for what is plain Parquet."""
    return source.name.lower().removesuffix(".gzip").rpartition(".")[2]


def _parquet_rows(source: Location) -> Iterator[Row]:
    try:
        with source.open() as stream:
            file, size = pq.ParquetFile(stream), source.fs.size(source.path)
            check_row_count(source, file.metadata.num_rows)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_unpacked(str(source), size, sum(group.total_byte_size for group in groups))
            yield Row(0, file.schema_arrow.names)
            number, unpacked = 0, 0
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                # The sizes above count a repeated value once.
                check_unpacked(str(source), size, unpacked := unpacked + batch.nbytes, True)
                for values in zip(*map(_values, batch.columns), strict=True):
                    yield _typed_row(source, number := number + 1, values)
    except (OSError, pa.ArrowException) as error:
        raise LexrelError(f"{source} is not a whole Parquet file. Export it again.") from error


def _values(column: pa.Array) -> list[Any]:
    is_bytes = pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type)
    return (column.cast(pa.large_string()) if is_bytes else column).to_pylist()


def _sheet_rows(source: Location) -> Iterator[Row]:
    try:
        with source.open() as stream:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            check_unpacked(str(source), source.fs.size(source.path), unpacked)
            typed, shown = (_visible_sheets(stream, results) for results in (False, True))
            filled = [name for name, sheet in typed.items() if any(map(any, sheet.values))]
            if len(filled) > 1:
                names = ", ".join(filled)
                raise LexrelError(f"{source} has several sheets ({names}). Save one on its own.")
            width = 0
            rows = zip(typed[filled[0]].values, shown[filled[0]], strict=True) if filled else []
            for number, row in enumerate(rows, 1):
                values = list(map(_shown_or_typed, *row))
                width = max(width, len(values))  # A row stops at its last filled cell.
                yield _typed_row(source, number, [*values, *[""] * (width - len(values))])
    except (KeyError, SyntaxError, ValueError, *DAMAGED_ARCHIVE) as error:
        raise LexrelError(f"{source} is not a whole xlsx file. Save it again.") from error


def _visible_sheets(stream: IO[bytes], results: bool) -> dict[str, Any]:
    import openpyxl  # Slow to import, and seldom needed.

    sheets = openpyxl.load_workbook(stream, read_only=True, data_only=results).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state them wrongly.
    return {sheet.title: sheet for sheet in sheets if sheet.sheet_state == "visible"}


def _shown_or_typed(typed: Any, shown: Any) -> Any:
    """Libraries save the text "=1+1" as a formula that was never computed."""
    return typed if shown.value is None and shown.data_type == "n" else shown.value


def _typed_row(source: Location, number: int, values: Iterable[Any]) -> Row:
    cells = ["" if value is None else str(value) for value in values]
    if sum(map(len, cells)) > MAX_LINE_LENGTH:
        raise LexrelError(
            f"{source}, row {number}: longer than the limit of {MAX_LINE_LENGTH:,} characters. "
            "Leave out the columns of long text."
        )
    return Row(number, cells)
