"""A lexicon for translators' tools: a termbase in TBX-Basic, and a glossary of two columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lexrel_dist.files.delimited import escape_cell
from lexrel_dist.files.text import tidy
from lexrel_dist.mwe.reports.entries import Entry, Sense, Term, mark_words
from lexrel_dist.review.decisions import ACCEPTED, NEW
from lexrel_dist.review.sheets import Marked

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PREFERRED, _ADMITTED = "preferredTerm-admn-sts", "admittedTerm-admn-sts"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Only a line that is far longer than a sentence is cut.
_CONTEXT_WORDS = 80


def select_for_export(
    entries: Sequence[Entry], is_bilingual: bool, weak_confidence: float, accepted_only: bool
) -> list[Entry]:
    """Return the entries to hand to a translator, each with the translations that are fit for it.

    A translation is fit if a person approved it or its evidence is not weak. An entry that is
    left with none is dropped, unless a person accepted it.
    """
    selected = []
    for entry in entries:
        approved = [sense for sense in entry.senses if sense.status != NEW]
        unreviewed = [
            sense
            for sense in entry.senses
            if sense.status == NEW
            and (sense.confidence is None or sense.confidence >= weak_confidence)
        ]
        senses = approved if accepted_only and approved else approved + unreviewed
        is_usable = bool(senses) or not is_bilingual
        if entry.status == ACCEPTED or (is_usable and not accepted_only):
            selected.append(replace(entry, senses=senses))
    return selected


def render_glossary(entries: Sequence[Entry]) -> bytes:
    """Return a line for each headword and translation, with a tab between them."""
    lines = [
        f"{escape_cell(_clean(entry.term.text))}\t{escape_cell(_clean(sense.term.text))}\n"
        for entry in entries
        for sense in entry.senses
    ]
    return "".join(dict.fromkeys(lines)).encode()


def render_tbx(title: str, entries: Sequence[Entry], codes: Sequence[str]) -> bytes:
    """Return a termbase in the TBX-Basic of ISO 30042:2008, in one language or two."""
    root = Element("martif", {"type": "TBX-Basic", _LANGUAGE: codes[0]})
    header = SubElement(root, "martifHeader")
    description = SubElement(header, "fileDesc")
    _add_text(SubElement(description, "titleStmt"), "title", title)
    _add_text(SubElement(description, "sourceDesc"), "p", "Extracted from a text by lexrel-dist.")
    _add_text(SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body = SubElement(SubElement(root, "text"), "body")
    for number, entry in enumerate(entries, 1):
        concept = SubElement(body, "termEntry", id=f"e{number}")
        _add_text(concept, "note", "Accepted." if entry.status == ACCEPTED else "Not reviewed.")
        _add_headword(SubElement(concept, "langSet", {_LANGUAGE: codes[0]}), entry)
        if entry.senses:
            _add_translations(SubElement(concept, "langSet", {_LANGUAGE: codes[1]}), entry)
    indent(root)
    # Asked for bytes, ElementTree would encode each tag on its own.
    document = f"<?xml version='1.0' encoding='utf-8'?>\n{tostring(root, 'unicode')}\n"
    return document.encode(errors="xmlcharrefreplace")


def _add_headword(language: Element, entry: Entry) -> None:
    # Where it can, the context is the sentence whose translation shows the first target term.
    examples = [sense.examples[0] for sense in entry.senses if sense.examples]
    example = examples[0] if examples else entry.first_occurrence
    context = mark_words(example.source, example.words, _CONTEXT_WORDS) if example else []
    _add_term(language, entry.term, _PREFERRED if entry.status == ACCEPTED else _ADMITTED, context)
    for variant in entry.variants:
        if variant != entry.term.text:
            _add_term(language, Term(variant, entry.term.part_of_speech), _ADMITTED, [])


def _add_translations(language: Element, entry: Entry) -> None:
    for index, sense in enumerate(entry.senses):
        context = []
        if sense.examples:
            example = sense.examples[0]
            context = mark_words(example.target, example.translated_by, _CONTEXT_WORDS)
        # No tagger has seen a translation that a person typed.
        part_of_speech = sense.term.part_of_speech or entry.term.part_of_speech
        term = replace(sense.term, part_of_speech=part_of_speech)
        status = _PREFERRED if index == 0 and sense.status != NEW else _ADMITTED
        group = _add_term(language, term, status, context)
        _add_text(group, "note", _describe_evidence(sense))


def _add_term(language: Element, term: Term, status: str, context: Marked) -> Element:
    group = SubElement(language, "tig")
    _add_text(group, "term", term.text)
    _add_text(group, "termNote", term.part_of_speech or "other", type="partOfSpeech")
    if term.gender:
        _add_text(group, "termNote", term.gender, type="grammaticalGender")
    _add_text(group, "termNote", status, type="administrativeStatus")
    if context:
        _add_text(group, "descrip", "".join(context), type="context")
    return group


def _describe_evidence(sense: Sense) -> str:
    parts = ["Not reviewed" if sense.status == NEW else "Accepted", f"count {sense.count}"]
    if sense.confidence is not None:
        parts.append(f"confidence {sense.confidence:.2f}")
    elif sense.score is not None:
        parts.append(f"score {sense.score}")
    return ", ".join(parts) + "."


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = _clean(text)


def _clean(text: str) -> str:
    return tidy(_NOT_IN_XML.sub(" ", text))
