"""Tables as people save them: TSV, CSV with commas or semicolons, xlsx and Parquet."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import read_lines, tidy
from lexrel_dist.files.unpacking import check_unpacked

MAX_ROWS = 50_000_000
_SAMPLE_LINES = 200
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
_OPENS_A_QUOTE = re.compile(r'"(?:[^"]|"")*')
_CLOSES_A_QUOTE = re.compile(r'(?:[^"]|"")*"\s*')


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(source: Location, encoding: str = "utf-8", only_tabs: bool = False) -> Iterator[Row]:
    """The rows that are not empty, as tidy text. Parquet's column names come as a first row."""
    suffix = source.name.lower().rpartition(".")[2]
    if suffix in ("xls", "ods", "numbers"):
        raise LexrelError(f"{source}: .{suffix} files are not read. Save it as xlsx, CSV or TSV.")
    if suffix == "parquet":
        rows = _parquet_rows(source)
    elif suffix in ("xlsx", "xlsm"):
        rows = _sheet_rows(source)
    else:
        rows = _text_rows(source, encoding, only_tabs)
    for line, cells in rows:
        if line > MAX_ROWS:
            raise _too_many_rows(source)
        if any(tidied := [tidy(cell) for cell in cells]):
            yield Row(line, tidied)


def fold(name: str) -> str:
    """A heading or label without case, accents or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def tsv_bytes(table: pa.Table) -> bytes:
    """A header and one line per row, with no quoting: tidy cells hold no tab or line break."""
    cells = [column.cast(pa.large_string()).fill_null("") for column in table.columns]
    lines = pc.binary_join_element_wise(*cells, pa.scalar("\t", pa.large_string())).to_pylist()
    return "\n".join(["\t".join(table.column_names), *lines, ""]).encode()


def _text_rows(source: Location, encoding: str, only_tabs: bool) -> Iterator[Row]:
    lines = read_lines(source, encoding)
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = "\t" if only_tabs else _delimiter([line for line in sample if line.strip()])
    if sample and re.fullmatch(r"sep=.", sample[0].rstrip("\r\n")):  # Excel's own hint.
        delimiter, sample[0] = sample[0][4], "\n"
    if delimiter == "\t":
        return _tsv_rows(source, chain(sample, lines))
    return _csv_rows(source, chain(sample, lines), delimiter)


def _tsv_rows(source: Location, lines: Iterable[str]) -> Iterator[Row]:
    """Split line by line, or one stray quote would swallow the rows after it."""
    quote_is_open = False
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if quote_is_open and _CLOSES_A_QUOTE.fullmatch(cells[0]):
            raise LexrelError(
                f"{source}, line {number - 1}: a quoted cell goes on in the next line. Remove the "
                "line break, or save the file as CSV or xlsx."
            )
        quote_is_open = bool(_OPENS_A_QUOTE.fullmatch(cells[-1]))
        yield Row(number, [_unquote(cell) for cell in cells] if '"' in line else cells)


def _csv_rows(source: Location, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # A quote that never closes takes in the empty line that is added here.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    row, start, width = Row(1, []), 1, 2
    try:
        for cells in reader:
            row, width = Row(start, cells), max(width, len(cells))
            if reader.line_num > start and _spans_rows(cells, delimiter, width):
                raise csv.Error("a quote opens here and takes in the rows below")
            yield row
            start = reader.line_num + 1
        if row.cells:
            start = row.line
            raise csv.Error("a quote opens here and never closes")
    except csv.Error as error:
        raise LexrelError(
            f'{source}, line {start}: {error}. Close the quote ("), or save the file as TSV.'
        ) from error


def _spans_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """Whether a cell with a line break holds a whole row, and so is more than a two-line note."""
    later_lines = (line for cell in cells for line in cell.splitlines()[1:])
    return any(line.count(delimiter) >= width - 1 for line in later_lines)


def _delimiter(lines: list[str]) -> str:
    """The mark on most lines. Terms hold no tabs, and fewer semicolons than commas."""
    unquoted = [re.sub(r'"[^"]*"(?=[\t;,]|\s*$)', "", line) for line in lines]
    counts = {mark: sum(mark in line for line in unquoted) for mark in "\t;,"}
    commonest = max(counts, key=counts.__getitem__)
    is_one_column = counts[commonest] < len(lines) / 2
    return "\t" if is_one_column or counts["\t"] > counts[commonest] / 2 else commonest


def _unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _parquet_rows(source: Location) -> Iterator[Row]:
    try:
        with source.open() as stream:
            file = pq.ParquetFile(stream)
            if file.metadata.num_rows > MAX_ROWS:
                raise _too_many_rows(source)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            check_unpacked(str(source), source.fs.size(source.path), unpacked)
            yield Row(0, file.schema_arrow.names)
            batches = (zip(*map(_values, b.columns), strict=True) for b in file.iter_batches())
            for number, values in enumerate(chain.from_iterable(batches), 1):
                yield Row(number, [_as_text(value) for value in values])
    except (OSError, pa.ArrowException) as error:
        raise LexrelError(f"{source} is not a whole Parquet file. Export it again.") from error


def _values(column: pa.Array) -> list[Any]:
    is_bytes = pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type)
    return (column.cast(pa.large_string()) if is_bytes else column).to_pylist()


def _sheet_rows(source: Location) -> Iterator[Row]:
    import openpyxl  # Slow to import, and seldom needed.

    try:
        with source.open() as stream:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            check_unpacked(str(source), source.fs.size(source.path), unpacked)
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
            filled = [sheet for sheet in book.worksheets if any(map(any, sheet.values))]
            if len(filled) > 1:
                names = ", ".join(sheet.title for sheet in filled)
                raise LexrelError(f"{source} has several sheets ({names}). Save one on its own.")
            width = 0
            for number, values in enumerate(filled[0].values if filled else [], 1):
                width = max(width, len(values))  # A row stops at its last filled cell.
                yield Row(number, [*map(_as_text, values), *[""] * (width - len(values))])
    except (KeyError, OSError, SyntaxError, ValueError, zipfile.BadZipFile) as error:
        raise LexrelError(f"{source} is not a whole xlsx file. Save it again.") from error


def _as_text(value: Any) -> str:
    return "" if value is None else str(value)


def _too_many_rows(source: Location) -> LexrelError:
    return LexrelError(f"{source} is past the limit of {MAX_ROWS:,} rows. Split it.")
