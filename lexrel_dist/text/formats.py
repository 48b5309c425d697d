"""The formats of a corpus. Each turns a stream of bytes into documents, markup and all."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Literal
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import chunks_of
from lexrel_dist.files.text import decode_lines
from lexrel_dist.files.xml import records

FormatName = Literal["mediawiki", "wikiextractor", "jsonl", "parquet", "html", "text"]

MAX_DOCUMENT_LENGTH = 100_000_000
_BYTES_AT_ONCE = 2**16
# JSON can hold half of an emoji, as in a tweet that was cut short.
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_IS_A_PAGE = re.compile(r"\.x?html?\b", re.IGNORECASE)
_DOC_OPENS = re.compile(r'<doc id=.*?(?:title="(.*)")?>\s*$')


@dataclass(frozen=True)
class Source:
    """A file, or a stretch of one that holds whole documents. A format counts what it drops."""

    name: str
    stream: IO[bytes]
    encoding: str
    text_field: str
    start: int
    stop: int | None
    dropped: Counter[str]

    def lines(self) -> Iterator[tuple[int, str]]:
        lines = decode_lines(self.stream, self.name, self.encoding, MAX_DOCUMENT_LENGTH)
        return enumerate(lines, 1)


@dataclass(frozen=True)
class Format:
    """``opening`` is how the first line of a document begins, and of no other line."""

    documents: Callable[[Source], Iterator[str]]
    opening: bytes = b""


def detect_format(name: str, head: bytes, encoding: str) -> FormatName:
    """From the first bytes, and for JSON Lines also from the file's name."""
    text = head.decode(encoding, "replace").lstrip("\ufeff \t\r\n")
    if head.startswith(b"PAR1"):
        return "parquet"
    if re.match(r"(<\?xml.*?\?>\s*)?<mediawiki\b", text):
        return "mediawiki"
    if text.startswith("<doc id="):
        return "wikiextractor"
    if re.match(r"(?i)(<\?xml.*?\?>\s*)?<(!doctype )?html\b", text) or _IS_A_PAGE.search(name):
        return "html"
    if other := re.search(r"\.(conllu|cupt|tmx)\b", name.lower()):
        job = "translate_mwe" if other[1] == "tmx" else "extract_mwe"
        raise LexrelError(f"{name} is no running text. Save its sentences as text, or use {job}.")
    if re.search(r"\.[ct]sv\b", name.lower()):
        raise LexrelError(
            f"{name} is a table, and not every column need be text. Save it as JSON Lines or "
            "Parquet or, to read each whole line as a document, add corpus_format=text."
        )
    is_json = re.match(r'\{\s*"[^"]*"\s*:', text) or re.search(r"\.(nd)?jsonl?\b", name.lower())
    return "jsonl" if is_json else "text"


def _plain_text(source: Source) -> Iterator[str]:
    return (line for _, line in source.lines() if not line.isspace())


def _web_page(source: Source) -> Iterator[str]:
    """Whole, since a tag or a script may take several lines."""
    page = io.StringIO()
    for _, line in source.lines():
        page.write(line)
        _check_length(source, page.tell())
    yield re.sub(r"(?i)<(\?xml|!doctype)[^<>]*>", "", page.getvalue())


def _wikiextractor(source: Source) -> Iterator[str]:
    lines: list[str] = []
    title, opened_at, length = None, 0, 0
    for number, line in source.lines():
        if not opened_at and (opening := _DOC_OPENS.match(line)):
            lines, title, opened_at, length = [], opening[1], number, 0
        elif not opened_at and line.strip():
            raise LexrelError(
                f"{source.name}, line {number}: text outside <doc> and </doc>. Pass the file as "
                "wikiextractor wrote it, or add corpus_format=text."
            )
        elif line.startswith("<doc id=") or length > MAX_DOCUMENT_LENGTH:
            break
        elif line.strip() == "</doc>":
            yield _without_title("".join(lines), title)
            opened_at = 0
        else:
            lines.append(line)
            length += len(line)
    if opened_at:
        raise LexrelError(
            f"{source.name}, line {opened_at}: this <doc> is never closed, so the file is "
            "truncated. Extract or copy it again."
        )


def _json_lines(source: Source) -> Iterator[str]:
    for number, line in source.lines():
        if not line.strip():
            continue
        where = f"{source.name}, line {number}"
        try:
            record = json.loads(line)
        except (RecursionError, ValueError) as error:
            raise LexrelError(
                f"{where}: not JSON ({str(error).partition(': line')[0]}). Put one whole object "
                "on each line, or add corpus_format=text."
            ) from error
        fields = record if isinstance(record, dict) else {}
        text = fields.get(source.text_field, False)
        if text is None:
            source.dropped["documents: no words"] += 1
        elif isinstance(text, str):
            yield _without_title(_HALF_A_CHARACTER.sub(" ", text), fields.get("title"))
        else:
            raise _no_text_field(where, source.text_field, list(fields))


def _parquet(source: Source) -> Iterator[str]:
    """Here ``start`` and ``stop`` count row groups."""
    try:
        file = pq.ParquetFile(source.stream, buffer_size=_BYTES_AT_ONCE, pre_buffer=False)
        if source.text_field not in file.schema_arrow.names:
            raise _no_text_field(source.name, source.text_field, file.schema_arrow.names)
        groups = range(file.num_row_groups)[source.start : source.stop]
        for batch in file.iter_batches(1024, groups, [source.text_field], use_threads=False):
            source.dropped["documents: no words"] += batch[0].null_count
            for text in batch[0].drop_null().cast(pa.large_string()).to_pylist():
                _check_length(source, len(text))
                yield text
    except pa.ArrowException as error:
        raise LexrelError(
            f"{source.name} is not a whole Parquet file with text in '{source.text_field}' "
            f"({error}). Export it again."
        ) from error


def _mediawiki(source: Source) -> Iterator[str]:
    """The last revision of each article."""
    for page in _pages(source):
        revisions = page.findall("{*}revision/{*}text")
        text = (revisions[-1].text or "") if revisions else ""
        if page.findtext("{*}ns", "0") != "0":
            source.dropped["documents: not an article"] += 1
        elif page.find("{*}redirect") is not None or text[:9].upper() == "#REDIRECT":
            source.dropped["documents: redirect"] += 1
        else:
            yield text


def _pages(source: Source) -> Iterator[ElementTree.Element]:
    chunks = chain(
        [b"<mediawiki>"] if source.start else [],
        chunks_of(source.stream),
        [] if source.stop is None else [b"</mediawiki>"],
    )
    return records(source.name, chunks, "page")


def _without_title(text: str, title: object) -> str:
    """Some versions of wikiextractor repeat the title, which is no part of the article."""
    first, line_break, rest = text.partition("\n")
    return rest if line_break and first == title else text


def _check_length(source: Source, length: int) -> None:
    if length > MAX_DOCUMENT_LENGTH:
        raise LexrelError(
            f"{source.name} has a document past the limit of {MAX_DOCUMENT_LENGTH:,} characters. "
            "Split it."
        )


def _no_text_field(where: str, wanted: str, fields: list[str]) -> LexrelError:
    return LexrelError(
        f"{where}: there is no text in '{wanted}'. Name the field with text_field= "
        f"(found: {', '.join(fields[:20]) or 'none'})."
    )


FORMATS: dict[FormatName, Format] = {
    "mediawiki": Format(_mediawiki, b"  <page>"),
    "wikiextractor": Format(_wikiextractor, b"<doc id="),
    "jsonl": Format(_json_lines),
    "parquet": Format(_parquet),
    "html": Format(_web_page, b"<!DOCTYPE"),
    "text": Format(_plain_text),
}
