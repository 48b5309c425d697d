"""Word's .docx, in which each paragraph, footnote and row of a table is a block."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.unpacking import check_unpacked
from lexrel_dist.text.formats import Source, register_format

MAX_BYTES = 512 * 2**20
MAX_XML_BYTES = 128 * 2**20
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_VALUE, _PARAGRAPH, _RUN, _ROW = (_W + name for name in ("val", "p", "r", "tr"))
_DELETED = (f"{_W}del", f"{_W}moveFrom")
# A text box is saved twice: for new programs, and as this for old ones.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNPRINTED = {*_DELETED, _FALLBACK, f"{_W}pPr"}
_FIELD = f"{_W}sdt"
_CHARACTERS = {
    _W + name: text
    for name, text in zip(["tab", "ptab", "br", "cr", "noBreakHyphen"], "\t\t\v\v-", strict=True)
}
# What the font Symbol shows for these codes.
_SYMBOLS = str.maketrans("abgdelmpstwDSW\xa3\xb3\xb4", "αβγδελµπστωΔΣΩ≤≥×")  # noqa: RUF001
_UNSEEN = (f"{_W}vanish", f"{_W}strike", f"{_W}dstrike")
_NOTES = ("/footnotes", "/endnotes")
# Word's own styles have their English names in the file, whatever the user's language.
_CONTENTS_STYLE = re.compile(r"(?i)(toc|contents|index) (\d|heading)|table of figures")
_CODE_STYLE = re.compile(
    r"(?i)(source ?)?code( ?block)?|c[oó]digo|verbatim|(html )?preformatted( text)?|macro( text)?"
)
_FIXED_PITCH_FONT = re.compile(r"(?i)mono\b|courier|consol|menlo|monaco|\bcode\b")
_CONTENTS_FIELD = re.compile(r"\s*(TOC|INDEX|PAGEREF _Toc)")
_TYPED_ENTRY = re.compile(r"[\d.\s]*([^\t]{1,200}?)(\t|\s*\.{4,}\s*)\d{1,4}")
_NOTE_MARK = re.compile(r"[\d,\s\u2013-]+")
_BEFORE_A_NOTE = re.compile(r"(?:[^\W\d]{3}|[.,;:)”])$")
# A picture of this area, which is half a page in Word's units, may be a scan.
_LEAST_SCAN = 4 * 10**13
_FEWEST_CHARACTERS = 40
_PARAGRAPHS_SAMPLED = 2000

# An element of lxml, which has no types.
Element = Any


@register_format(
    "docx", starts="PK\x03\x04", suffixes=["docx"], block_unit="paragraph", is_binary=True
)
def read_word(source: Source) -> Iterator[str]:
    """Yield the body and the notes, without tables of contents, code and deleted text."""
    roots, styles = _open(source)
    if next(roots[0].iter(f"{_W}altChunk"), None) is not None:
        raise LexrelError(f"{source.name} has another file inside it. Save it again in Word.")
    reader = _Reader(source, styles, roots[0])
    blocks = [block for root in roots for block in reader.read_blocks(root)]
    pictures = (each.attrib for each in roots[0].iter("{*}extent"))
    areas = [float(each.get("cx", 0)) * float(each.get("cy", 0)) for each in pictures]
    scans = sum(area > _LEAST_SCAN for area in areas)
    if (areas and not blocks) or sum(map(len, blocks)) < scans * _FEWEST_CHARACTERS:
        raise LexrelError(
            f"{source.name} is scanned, or has only pictures. Run OCR on it first, or pass a glob "
            "that leaves it out."
        )
    return _remove_typed_contents(blocks, source)


def _remove_typed_contents(blocks: Sequence[str], source: Source) -> Iterator[str]:
    """Leave out a title and a number, if that title is a later heading."""
    last_place = {block.lstrip("0123456789.\t "): at for at, block in enumerate(blocks)}
    for at, block in enumerate(blocks):
        entry = block[-1].isdigit() and _TYPED_ENTRY.fullmatch(block)
        if entry and last_place.get(entry[1].strip(), 0) > at:
            source.dropped["lines: a table of contents"] += 1
        else:
            yield block


def _open(source: Source) -> tuple[list[Element], Element]:
    """Return the body and any notes, and the styles."""
    import docx
    from docx.opc.exceptions import OpcError
    from docx.oxml import parse_xml

    content = source.read_whole(MAX_BYTES)
    if content.startswith(_OLD_OR_ENCRYPTED):
        raise LexrelError(
            f"{source.name} is encrypted, or in Word's old format. Save a copy as .docx without a "
            "password, and pass that."
        )
    try:
        _check_size(ZipFile(io.BytesIO(content)), len(content), source)
        document = docx.Document(io.BytesIO(content))
        relations = (each for each in document.part.rels.values() if each.reltype.endswith(_NOTES))
        notes = [parse_xml(each.target_part.blob) for each in relations]
        return [document.element, *notes], document.styles.element
    except LexrelError:
        raise
    except (
        *(BadZipFile, zlib.error, EOFError, RuntimeError),
        *(OpcError, SyntaxError, AttributeError, KeyError, ValueError),
    ) as error:
        is_deep = "depth" in str(error)
        fault = (
            "is nested past the limit of 256 levels" if is_deep else "is damaged, or is no .docx"
        )
        raise LexrelError(
            f"{source.name} {fault}. Open it in Word, and save it again as a Word Document."
        ) from error


def _check_size(archive: ZipFile, packed: int, source: Source) -> None:
    """Go by the sizes that the archive states, past which it gives no byte."""
    members = archive.infolist()
    unpacked = sum(each.file_size for each in members)
    check_unpacked(source.name, packed, unpacked)
    xml = sum(each.file_size for each in members if each.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML_BYTES or unpacked > 2 * MAX_BYTES:
        raise LexrelError(
            f"{source.name} unpacks past the limit of {MAX_XML_BYTES >> 20} MiB of XML, or "
            f"{MAX_BYTES >> 19:,} MiB in all. Split it."
        )


class _Look(NamedTuple):
    """What the styles and a run's own properties say of its text.

    ``unseen_by`` has the properties that hide it or strike it out. Each is switched by itself.
    """

    unseen_by: frozenset[str] = frozenset()
    has_fixed_pitch: bool = False

    def apply(self, properties: Element | None) -> "_Look":
        """Return this look as the ``rPr`` of a style or a run changes it."""
        unseen_by, has_fixed_pitch = self
        for each in () if properties is None else properties:
            if each.tag in _UNSEEN:
                is_off = each.get(_VALUE) in ("0", "false", "off")
                unseen_by = unseen_by - {each.tag} if is_off else unseen_by | {each.tag}
            elif each.tag == f"{_W}rFonts" and (font := each.get(f"{_W}ascii")):
                has_fixed_pitch = bool(_FIXED_PITCH_FONT.search(font))
        return _Look(unseen_by, has_fixed_pitch)


_Run = tuple[str, _Look]


class _Reader:
    """Reads the text that Word would print once all changes were accepted."""

    def __init__(self, source: Source, styles: Element, body: Element) -> None:
        self._dropped = source.dropped
        self._styles = {each.get(f"{_W}styleId"): each for each in styles.iter(f"{_W}style")}
        self._apply_style = cache(self._apply_any_style)
        sample = islice(body.iter(_PARAGRAPH), _PARAGRAPHS_SAMPLED)
        self._sampled = {each: self._read_runs(each) for each in sample}
        looks = [look for runs, _ in self._sampled.values() for _, look in runs]
        self._is_typewritten = sum(each.has_fixed_pitch for each in looks) > 0.8 * len(looks)

    def read_blocks(self, parent: Element) -> Iterator[str]:
        """Yield the blocks under an element."""
        joined = ""
        for element in filter(_is_printed, parent):
            if element.tag == _PARAGRAPH:
                runs, boxes = self._sampled.get(element) or self._read_runs(element)
                text = joined + self._join_runs(runs, element)
                # A paragraph whose mark is deleted runs on into the next.
                joined = text if _is_deleted(_find(element, "pPr", "rPr")) else ""
                if text.strip() and not joined:
                    yield text.strip()
                yield from (block for box in boxes for block in self.read_blocks(box))
            elif element.tag == _ROW:
                cells = ("\f".join(self.read_blocks(cell)) for cell in element)
                row = "\t".join(filter(None, cells))
                if row and not _is_deleted(_find(element, "trPr")):
                    yield row
            else:
                yield from self.read_blocks(element)
        if joined.strip():
            yield joined.strip()

    def _join_runs(self, runs: Sequence[_Run], paragraph: Element) -> str:
        """Return a paragraph's text, unless it is code or an entry of a table of contents."""
        text = "".join([text for text, _ in runs])
        if not text.strip():
            return ""
        identifier = _find_value(paragraph, "pPr", "pStyle")
        name = _find_value(self._styles.get(identifier), "name") or identifier
        fields = (each.text or "" for each in paragraph.iter(f"{_W}instrText"))
        is_entry = text.rstrip()[-1].isdigit() and any(map(_CONTENTS_FIELD.match, fields))
        is_typed = all(look.has_fixed_pitch for text, look in runs if text.strip())
        if is_entry or _CONTENTS_STYLE.match(name):
            self._dropped["lines: a table of contents"] += 1
        elif _CODE_STYLE.fullmatch(name) or (is_typed and not self._is_typewritten):
            self._dropped["lines: code"] += 1
        else:
            return text
        return ""

    def _read_runs(self, paragraph: Element) -> tuple[list[_Run], list[Element]]:
        """Return the runs that are seen, without the typed marks of notes, and any text boxes."""
        base = self._apply_style(_Look(), _find_value(paragraph, "pPr", "pStyle"))
        runs: list[_Run] = []
        boxes: list[Element] = []
        for run in _list_runs(paragraph):
            properties = _find(run, "rPr")
            look = self._apply_style(base, _find_value(properties, "rStyle")).apply(properties)
            text = "" if look.unseen_by else _read_run(run, boxes)
            is_raised = _find_value(properties, "vertAlign") == "superscript"
            follows_a_word = is_raised and runs and _BEFORE_A_NOTE.search(runs[-1][0])
            if text and not (follows_a_word and _NOTE_MARK.fullmatch(text)):
                runs.append((text, look))
        return runs, boxes

    def _apply_any_style(self, look: _Look, identifier: str) -> _Look:
        """Apply a style, after those that it is based on."""
        chain: dict[str, Element] = {}
        while identifier in self._styles and identifier not in chain:
            chain[identifier] = self._styles[identifier]
            identifier = _find_value(chain[identifier], "basedOn")
        for style in reversed(chain.values()):
            look = look.apply(_find(style, "rPr"))
        return look


def _find(element: Element | None, *path: str) -> Element | None:
    """Follow a path of children, several times as fast as lxml's own ``find``."""
    for name in path:
        if element is not None:
            element = next(element.iterchildren(_W + name), None)
    return element


def _find_value(element: Element | None, *path: str) -> str:
    found = _find(element, *path)
    return "" if found is None else found.get(_VALUE, "")


def _is_printed(element: Element) -> bool:
    """Tell what is neither deleted, nor a second copy, nor the prompt of an empty field."""
    if element.tag == _FIELD:
        return _find(element, "sdtPr", "showingPlcHdr") is None
    return element.tag not in _UNPRINTED


def _is_deleted(properties: Element | None) -> bool:
    return properties is not None and any(each.tag in _DELETED for each in properties)


def _list_runs(parent: Element) -> Iterator[Element]:
    """Yield the runs, also those in links, fields and tracked insertions."""
    for element in filter(_is_printed, parent):
        yield from [element] if element.tag == _RUN else _list_runs(element)


def _read_run(run: Element, boxes: list[Element]) -> str:
    texts = []
    for element in run:
        if element.tag == f"{_W}t":
            texts.append((element.text or "").replace("\n", " "))
        elif element.tag in _CHARACTERS:
            texts.append(_CHARACTERS[element.tag])
        elif element.tag == f"{_W}sym":
            code = re.fullmatch("(?i)..([0-9a-f]{2})", element.get(f"{_W}char", ""))
            is_known = code and element.get(f"{_W}font") == "Symbol"
            texts.append(chr(int(code[1], 16)).translate(_SYMBOLS) if code and is_known else " ")
        elif element.tag != f"{_W}rPr":
            boxes += _list_boxes(element)
    return "".join(texts)


def _list_boxes(parent: Element) -> Iterator[Element]:
    for element in filter(_is_printed, parent):
        yield from [element] if element.tag == f"{_W}txbxContent" else _list_boxes(element)
