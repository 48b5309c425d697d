"""The value of ``patterns=``: presets, n-grams, patterns as typed, or files of them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.files.headings import fold
from lexrel_dist.files.locations import Location, chunks_of
from lexrel_dist.files.tables import read_rows
from lexrel_dist.files.xml import records
from lexrel_dist.mwe.patterns.automaton import Automaton
from lexrel_dist.mwe.patterns.model import Group, PatternError
from lexrel_dist.mwe.patterns.text_syntax import parse_pattern
from lexrel_dist.mwe.patterns.xml_syntax import parse_xml_pattern
from lexrel_dist.text.word_lists import PATTERN_HEADINGS

_NGRAMS: dict[str, tuple[str, ...]] = {f"{n}grams": (f"[]{{{n}}}",) for n in range(2, 6)}
_NGRAMS["ngrams"] = tuple(text for (text,) in _NGRAMS.values())
_STARTS_A_PATTERN = tuple("[(^")


def load_patterns(
    given: str | Sequence[str], presets: Mapping[str, Sequence[str]], encoding: str
) -> list[Group]:
    """Return the patterns given as names of presets, as patterns or as files of them."""
    named = {**_NGRAMS, **presets}
    if isinstance(given, str):
        given = given.split(",") if set(given.split(",")) <= named.keys() else [given]
    patterns: list[Group] = []
    for item in given:
        if item in named:
            patterns += [_parse_text(f"The preset {item}", text) for text in named[item]]
        elif item.startswith(_STARTS_A_PATTERN) and not item.lower().endswith((".txt", ".xml")):
            patterns.append(_parse_text(f"The pattern {item[:80]}", item))
        elif (file := Location.parse(item)).is_file():
            patterns += _read_file(file, encoding)
        else:
            raise LexrelError(
                f"'{item}' is not a preset, a file or a pattern such as '[lemma=dar] [pos=NOUN]'."
                f"{did_you_mean(item, named)} The presets are {', '.join(named)}."
            )
    return patterns


def _read_file(file: Location, encoding: str) -> list[Group]:
    with file.open() as stream:
        is_xml = stream.read(1000).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    patterns = list(_read_xml(file) if is_xml else _read_lines(file, encoding))
    if not patterns:
        raise LexrelError(
            f"{file} has no patterns. docs/reference/patterns.md shows both syntaxes."
        )
    return patterns


def _read_xml(file: Location) -> Iterator[Group]:
    with file.open() as stream:
        for root in records(str(file), chunks_of(stream), "patterns"):
            for number, element in enumerate(root, 1):
                yield _parse_and_check(
                    f"{file}, pattern {number}", partial(parse_xml_pattern, element)
                )


def _read_lines(file: Location, encoding: str) -> Iterator[Group]:
    """Yield the pattern on each line, without comments, headings or trailing separators."""
    for line, cells in read_rows(file, encoding, delimiter="\t"):
        text = re.sub(r"(^|\s)#(\s.*|$)|^#.*|[,;]+$", "", " ".join(cells)).strip()
        if text and fold(text) not in PATTERN_HEADINGS:
            yield _parse_text(f"{file}, line {line}", text)


def _parse_text(where: str, text: str) -> Group:
    return _parse_and_check(where, partial(parse_pattern, unicodedata.normalize("NFC", text)))


def _parse_and_check(where: str, read: Callable[[], Group]) -> Group:
    """Call ``read`` and check that its pattern compiles. An error names ``where``."""
    try:
        pattern = read()
        Automaton.of(pattern)
    except PatternError as error:
        raise LexrelError(
            f"{where}: {error}. docs/reference/patterns.md has the syntax."
        ) from error
    return pattern
