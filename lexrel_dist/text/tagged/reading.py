"""The sentences of a file, raw or tagged, in an order that nothing in the text can shift."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import MAX_LINE_LENGTH, decode_lines, tidy
from lexrel_dist.text.formats import MAX_DOCUMENT_LENGTH, detect_format
from lexrel_dist.text.markup import strip_markup
from lexrel_dist.text.splits import Reading, Split
from lexrel_dist.text.tagged.columns import Lines, read_conllu, read_treetagger
from lexrel_dist.text.tagged.sentences import Sentence
from lexrel_dist.text.words import split_into_sentences

_TAGGED = {"conllu": read_conllu, "treetagger": read_treetagger}
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_CONLLU_LINE = re.compile(r"\d+(-\d+)?(\t[^\t]*){9}")
_TREETAGGER_LINE = re.compile(r"[^\t]{1,50}\t(([A-Z][\w+:$/-]*|\W+)\t[^\t]{1,50}|[A-Z+:$]+|\W+)")
_BYTES_SAMPLED = 2**14
_LONGEST_UNSPLIT = 10_000


def clean(text: str) -> str:
    """Remove control and invisible characters from a line of raw text, and tidy its spaces."""
    return tidy(_INVISIBLE.sub("", _CONTROL.sub(" ", text)))


def read_numbered_lines(file: Location, encoding: str, longest: int) -> Iterator[tuple[int, str]]:
    """Yield each line of a file with its number, in NFC and without control characters.

    Only a line feed ends a line: a stray carriage return would shift one side of a corpus.
    """
    with Split(file, Reading()).open() as stream:
        lines = decode_lines(stream, str(file), encoding, longest, newline="\n")
        for number, line in enumerate(lines, 1):
            if number == 1 and not line.endswith("\n") and "\r" in line.strip():
                raise LexrelError(
                    f"{file} has carriage returns but no line feeds, so it is one line. Save it "
                    "with Unix or Windows line endings."
                )
            yield number, unicodedata.normalize("NFC", _CONTROL.sub(" ", line))


def read_sentences(
    file: Location, kind: str, encoding: str, text_field: str, is_aligned: bool
) -> Iterator[str | Sentence]:
    """Yield a file's sentences: strings for raw text, and tokens for tagged text.

    In an aligned file of raw text each line is a sentence, even an empty one.
    """
    if kind == "auto":
        with Split(file, Reading()).open() as stream:
            head = stream.read(_BYTES_SAMPLED)
        kind = _detect_tagged_format(file.name, head.decode(encoding, "replace").lstrip("\ufeff"))
        if kind == "text" and not is_aligned:
            kind = detect_format(file.name.replace(".tsv", ""), head, encoding)
    lines = read_numbered_lines(
        file, encoding, MAX_LINE_LENGTH if is_aligned else MAX_DOCUMENT_LENGTH
    )
    if kind == "conllu" or kind == "treetagger":
        checked_lines = _check_even_spacing(file, lines) if is_aligned else lines
        yield from _TAGGED[kind](str(file), checked_lines)
    elif kind == "text":
        for _, line in lines:
            is_a_document = not is_aligned and len(line) > _LONGEST_UNSPLIT
            yield from _split_sentences(line) if is_a_document else [clean(line)]
    else:
        for text, markup in Split(file, Reading(kind, encoding, text_field)).documents(Counter()):
            yield from _split_sentences(strip_markup(text, markup))


def _check_even_spacing(file: Location, lines: Lines) -> Lines:
    """Yield the lines, and fail if the number of empty lines between sentences varies.

    An extra empty line may stand for a sentence with no translation, which would shift the rest.
    """
    usual = 0
    last_word = 0  # The line of the last word, or 0 after a comment or a tag.
    for number, line in lines:
        if line.lstrip().startswith(("#", "<")):
            last_word = 0
        elif line.strip():
            gap = number - last_word - 1 if last_word else 0
            usual = usual or gap
            if gap and gap != usual:
                raise LexrelError(
                    f"{file}, line {number}: {gap} empty line(s) above it, but {usual} between "
                    "earlier sentences. Space them evenly, and mark an empty sentence with <s> "
                    "and </s> or, in CoNLL-U, a sent_id."
                )
            last_word = number
        yield number, line


def _detect_tagged_format(name: str, head: str) -> Literal["conllu", "treetagger", "text"]:
    lines = [line for line in map(str.strip, head.split("\n")) if line and line[0] not in "#<"]
    if re.search(r"\.(conllu|cupt)\b", name.lower()) or any(map(_CONLLU_LINE.match, lines[:1])):
        return "conllu"
    tagged_lines = sum(bool(_TREETAGGER_LINE.fullmatch(line)) for line in lines)
    is_tagged = 2 * tagged_lines > len(lines)
    return "treetagger" if is_tagged else "text"


def _split_sentences(text: str) -> Iterator[str]:
    """Yield the cleaned sentences of a text. A very long one is cut at spaces."""
    for sentence in filter(None, map(clean, split_into_sentences(text))):
        yield from map(str.strip, re.findall(rf".{{1,{_LONGEST_UNSPLIT}}}(?= |$)", sentence))
