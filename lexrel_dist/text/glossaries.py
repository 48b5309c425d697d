"""Translators' glossaries: termbases in TBX, and OmegaT's tab-separated files."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import log10
from statistics import fmean
from xml.etree.ElementTree import Element

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.encodings import choose_encoding
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import MAX_LINE_LENGTH, decode_lines, tidy
from lexrel_dist.files.xml import get_attribute, local_name
from lexrel_dist.text.parallel import Codes
from lexrel_dist.text.parallel.files import (
    format_suffix,
    marked_encoding,
    prefer_declared_encoding,
    read_elements,
    read_head,
    read_root_name,
)
from lexrel_dist.text.parallel.inline_elements import read_segment
from lexrel_dist.text.parallel.languages import base_language, word_frequency, wrong_languages
from lexrel_dist.text.parallel.seams import close_seams
from lexrel_dist.text.splits import Reading, Split

log = logging.getLogger(__name__)

# The terms of one concept, by language.
_Concept = dict[str, list[str]]

# Each has the name of TBX 2008 first, and that of TBX 2019 last.
_TBX_ROOTS = ("martif", "tbx")
_CONCEPTS = ("termEntry", "conceptEntry")
_LANGUAGE_SECTIONS = ("langSet", "langSec")
_TERM_SECTIONS = ("tig", "ntig", "termSec")
_STATUS_FIELDS = {"administrativestatus", "normativeauthorization", "usagestatus", "status"}
_DEPRECATED = re.compile(r"deprecated|superseded|obsolete|not.?recommended|forbidden|rejected")

# The frequency given to a word that is not listed, which is below that of any listed word.
_UNSEEN = 1e-9
_OMEGAT_SUFFIXES = {"txt", "tab", "utf8", "tsv"}
_MAGIC_COMMENT = re.compile(r"#[^\r\n]{0,200}?-\*-\s*coding:\s*([\w.-]+)\s*-\*-")


def is_glossary(file: Location) -> bool:
    """Tell whether a file is a TBX termbase or an OmegaT glossary.

    An OmegaT glossary looks like any table, so it must show its origin. Either its first line is
    the comment with ``-*- coding: utf-8 -*-`` that OmegaT writes, or it lies in the ``glossary``
    folder of an OmegaT project.
    """
    if not file.is_file():
        return False
    if format_suffix(file) not in _OMEGAT_SUFFIXES:
        return _is_tbx(file)
    if file.parent.name == "glossary" and (file.parent.parent / "omegat.project").is_file():
        return True
    head = _decode_head(read_head(file))
    return bool(_MAGIC_COMMENT.match(head)) and "\t" in head


def read_glossary_terms(file: Location, code: str | None, encoding: str) -> list[str]:
    """Return the distinct terms of one language or, with no ``code``, of the source language."""
    language = base_language(code or "")
    if _is_tbx(file):
        terms = _read_tbx_terms(file, language)
    else:
        rows = _read_omegat_rows(file, encoding)
        column = 1 if language and _is_reversed(rows, [language]) else 0
        terms = [row[column] for row in rows if row[column]]
    if not terms:
        raise LexrelError(f"{file} has no terms. Check the file, or export it again.")
    return list(dict.fromkeys(terms))


def read_glossary_pairs(file: Location, codes: Codes, encoding: str) -> list[tuple[str, str]]:
    """Return each distinct term with each of its translations, in the order of ``codes``."""
    languages = base_language(codes[0]), base_language(codes[1])
    if _is_tbx(file):
        pairs = _read_tbx_pairs(file, languages)
    else:
        pairs = _read_omegat_pairs(file, languages, encoding)
    if not pairs:
        raise LexrelError(f"{file} has no translated terms. Check the file, or export it again.")
    return list(dict.fromkeys(pairs))


def _is_tbx(file: Location) -> bool:
    suffix = format_suffix(file)
    return suffix in ("tbx", "tbxm") or (suffix == "xml" and read_root_name(file) in _TBX_ROOTS)


def _read_tbx_terms(file: Location, language: str) -> list[str]:
    concepts, main_language = _read_tbx(file)
    terms = [term for concept in concepts for term in concept.get(language or main_language, ())]
    if concepts and not terms:
        raise wrong_languages(file, [language], set().union(*concepts))
    return terms


def _read_tbx_pairs(file: Location, codes: Codes) -> list[tuple[str, str]]:
    concepts, _ = _read_tbx(file)
    sides = [(concept.get(codes[0], []), concept.get(codes[1], [])) for concept in concepts]
    pairs = [pair for sources, targets in sides for pair in product(sources, targets)]
    if concepts and not pairs:
        raise wrong_languages(file, codes, set().union(*concepts))
    if untranslated := sum(not all(each) for each in sides):
        log.info("%s: left out %d concept(s) that lack a language.", file, untranslated)
    return pairs


def _read_tbx(file: Location) -> tuple[list[_Concept], str]:
    """Return the concepts that have terms in use, and the termbase's main language."""
    concepts = []
    stated_language = ""
    deprecated = 0
    for entry, ancestors in read_elements(file, _CONCEPTS):
        stated_language = base_language(get_attribute((*ancestors, entry)[0], "lang"))
        concept: _Concept = {}
        for language, term, status in _read_concept(entry):
            if _DEPRECATED.search(status):
                deprecated += 1
            elif term:
                concept.setdefault(language, []).append(term)
        if concept:
            concepts.append(concept)
    if deprecated:
        log.info("%s: left out %d deprecated term(s), in all languages.", file, deprecated)
    languages = [language for concept in concepts for language in concept]
    if stated_language in languages or not languages:
        return concepts, stated_language
    return concepts, languages[0]


def _read_concept(entry: Element) -> Iterator[tuple[str, str, str]]:
    """Yield the language, the text and the status of each term of a concept."""
    for section in _find_children(entry, _LANGUAGE_SECTIONS):
        language = base_language(get_attribute(section, "lang"))
        for group in _find_children(section, _TERM_SECTIONS):
            term = group.find(".//{*}term")
            if term is not None:
                text = tidy(close_seams(read_segment(term), language))
                yield language, text, _read_status(group)


def _find_children(parent: Element, names: Sequence[str]) -> list[Element]:
    return [child for child in parent if local_name(child.tag) in names]


def _read_status(group: Element) -> str:
    """Return a term's status, whose field is named by a ``type`` or by the element itself."""
    return " ".join(
        (note.text or "").lower()
        for note in group.iter()
        if note.get("type", local_name(note.tag)).lower() in _STATUS_FIELDS
    )


def _decode_head(head: bytes) -> str:
    return head.decode(marked_encoding(head) or "utf-8", "replace").removeprefix("\ufeff")


def _read_omegat_rows(file: Location, encoding: str) -> list[tuple[str, str]]:
    """Return the first two columns. The third is a comment, and quotes mean nothing."""
    head = read_head(file)
    comment = _MAGIC_COMMENT.match(_decode_head(head))
    declared = comment[1] if comment else None
    given = choose_encoding(encoding, file)
    encoding = marked_encoding(head) or prefer_declared_encoding(file, declared, given)
    rows = []
    with Split(file, Reading()).open() as stream:
        for line in decode_lines(stream, file, encoding, MAX_LINE_LENGTH):
            if line.strip() and not line.startswith("#"):
                source, target, *_ = [*line.split("\t"), ""]
                rows.append((tidy(source), tidy(target)))
    return rows


def _read_omegat_pairs(file: Location, codes: Codes, encoding: str) -> list[tuple[str, str]]:
    rows = _read_omegat_rows(file, encoding)
    pairs = [row for row in rows if all(row)]
    if len(pairs) < len(rows):
        log.info("%s: left out %d term(s) with no translation.", file, len(rows) - len(pairs))
    if _is_reversed(pairs, codes):
        log.info("%s: its words show that the column in '%s' is the second.", file, codes[0])
        return [(target, source) for source, target in pairs]
    return pairs


def _is_reversed(rows: list[tuple[str, str]], languages: Sequence[str]) -> bool:
    """Tell whether the second column is clearly the one in the first of ``languages``.

    An OmegaT glossary does not state its languages. Each row votes for the order in which its
    words are more common, and it takes two votes to one to overrule the file's own order.
    """
    votes_to_keep = votes_to_reverse = 0
    for row in filter(all, rows):
        as_written = _measure_fit(row, languages)
        as_reversed = _measure_fit(row[::-1], languages)
        votes_to_keep += as_written > as_reversed
        votes_to_reverse += as_reversed > as_written
    return votes_to_reverse > 2 * votes_to_keep


def _measure_fit(terms: Sequence[str], languages: Sequence[str]) -> float:
    """Return how common the terms' words are in these languages, as a sum of mean logarithms."""
    return sum(
        fmean(log10(word_frequency(word, language) + _UNSEEN) for word in re.split(r"[ -]", term))
        for term, language in zip(terms, languages, strict=False)
    )
