"""Reading decisions from the report's file, a judged sheet or a plain table."""

import codecs
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns
from lexrel_dist.files.header_search import split_header
from lexrel_dist.files.headers import Layout, unclear_header
from lexrel_dist.files.headings import names
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import read_rows
from lexrel_dist.review.decisions import ACCEPTED, CHOSEN, NEW, REJECTED, parse_status
from lexrel_dist.review.judgements import (
    IS_EXPRESSION,
    IS_RIGHT,
    QUESTIONS,
    TRANSLATION_COLUMNS,
    parse_answer,
)
from lexrel_dist.review.links import (
    LINK_COLUMNS,
    LINK_CONVENTIONS,
    LINK_QUESTIONS,
    LinkDecision,
    is_about_a_link,
    read_link_row,
)

log = logging.getLogger(__name__)

_NAMES = {
    "expression": names("expression expressao expresion"),
    "headword": names("headword verbete entrada"),
    "term": names("term termo termino entry"),
}
_ANSWERS = {
    "status": names("status decision estado situacao decisao"),
    **QUESTIONS,
    **LINK_QUESTIONS,
    "translation_status": names("translationstatus"),
    "corrected_headword": names("correctedheadword correction correcao verbetecorrigido"),
    "corrected_translation": names("correctedtranslation traducaocorrigida"),
}
_ENTRY_CONVENTIONS = [
    {name: _NAMES[name], role: headings}
    for name in _NAMES
    for role, headings in (_ANSWERS | TRANSLATION_COLUMNS | _NAMES).items()
    if role != name
]
_TABLE = Layout(
    conventions=[*LINK_CONVENTIONS, *_ENTRY_CONVENTIONS],
    positions=("expression", "status"),
    optional={
        **_ANSWERS,
        **TRANSLATION_COLUMNS,
        **_NAMES,
        **LINK_COLUMNS,
        "proposed_headword": names("proposedheadword"),
        "proposed_translation": names("proposedtranslation"),
    },
    needs_header=True,
)
# A translation that is partly right is neither approved nor left out.
_STATUS_OF_ANSWER = {"yes": ACCEPTED, "no": REJECTED, "correct": ACCEPTED, "wrong": REJECTED}


@dataclass(frozen=True)
class Verdict:
    """What a person says of one translation, which is known by its text, its lemmas or both."""

    text: str
    lemmas: str
    status: str


@dataclass(frozen=True)
class Statement:
    """What one row says of the entry that it names.

    Attributes:
        where: The file and the line.
        name: The entry's expression or, failing that, its headword.
        status: Accepted or rejected, or "" if the row does not say.
        headword: The headword to print, or "" to leave it to the corpus.
        verdicts: What the row says of translations.
        implies_acceptance: Whether the entry counts as accepted if no row gives it a status.
        links: What the row says of links in a taxonomy. Such a statement names no entry.
    """

    where: str
    name: str
    status: str = ""
    headword: str = ""
    verdicts: tuple[Verdict, ...] = ()
    implies_acceptance: bool = False
    links: tuple[LinkDecision, ...] = ()


def read_decisions(
    files: Iterable[Location], encoding: str, columns: Mapping[Location, Columns] | None = None
) -> list[Statement]:
    """Return what the files say. ``columns`` has the user's choice of columns for any of them."""
    statements = []
    for file in dict.fromkeys(files):
        file.require_file()
        rows = _read_file(file, encoding, (columns or {}).get(file, NOT_GIVEN))
        found = list(_keep_first_choices(rows))
        if not found:
            log.warning("%s has no decisions. Check that it was saved after the review.", file)
        _report_rejections(file, found)
        statements += found
    return statements


def list_link_decisions(statements: Iterable[Statement]) -> list[LinkDecision]:
    """Return all that the rows say of links in a taxonomy."""
    return [link for statement in statements for link in statement.links]


def _report_rejections(file: Location, statements: Sequence[Statement]) -> None:
    """Say how many rows reject a translation alone, in case the whole entry was meant."""
    decided = {each.name for each in statements if each.status}
    count = sum(
        each.name not in decided and any(verdict.status == REJECTED for verdict in each.verdicts)
        for each in statements
    )
    if count:
        log.info("%s: %d row(s) reject a translation, and not its entry.", file.name, count)


def _read_file(file: Location, encoding: str, columns: Columns) -> Iterator[Statement]:
    with file.open() as stream:
        # The report marks its file as UTF-8, which holds whatever the corpus is in.
        if stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
            encoding = "utf-8"
    header, rows = split_header(file, read_rows(file, encoding), _TABLE, columns)
    is_sheet = any(question in header.roles for question in QUESTIONS)
    has_answers = any(role in _ANSWERS for role in header.roles)
    if header.row and not has_answers and header.row.filled > len(header.roles):
        # The column that is not known may hold the answers, under a heading of the user's own.
        raise unclear_header(file, header.row, _TABLE, "no column of answers")
    undecided = 0
    for row in rows:
        cells = {role: row.cell(column) for role, column in header.roles.items()}
        where = f"{file}, line {row.line}"
        name = cells.get("expression") or cells.get("term") or cells.get("headword", "")
        links: tuple[LinkDecision, ...] = ()
        if is_about_a_link(cells):
            links = read_link_row(where, name, cells)
            # As beside a translation, a rejection is the link's, and an acceptance the entry's too.
            is_accepted = name and cells.get("status") and links and links[0].status == ACCEPTED
            cells["status"] = ACCEPTED if is_accepted else ""
        if links:
            yield Statement(where, "", links=links)
        read_row = _read_sheet_row if is_sheet else _read_plain_row
        statement = read_row(Statement(where, name), cells)
        if not (statement.status or statement.headword or statement.verdicts):
            undecided += not links
        elif not name:
            raise LexrelError(f"{where}: the decision names no entry. Fill in its expression.")
        else:
            yield statement
    if undecided:
        log.info("%s: %d row(s) decide nothing.", file.name, undecided)


def _read_sheet_row(blank: Statement, cells: dict[str, str]) -> Statement:
    status = _read_answer(blank.where, IS_EXPRESSION, cells.get("is_expression", ""))
    status = parse_status(blank.where, cells.get("status", "")).replace(NEW, "") or status
    rating = _read_answer(blank.where, IS_RIGHT, cells.get("verdict", ""))
    if "translation_lemmas" in cells:
        shown = cells.get("proposed_translation", cells.get("translation", ""))
        verdict = Verdict(shown, cells["translation_lemmas"], rating)
    else:
        # A sheet that has no column of lemmas shows the lemmas as the translation.
        verdict = Verdict("", cells.get("translation", ""), rating)
    verdicts = _add_correction(verdict, _read_correction(cells, "translation"))
    headword = _read_correction(cells, "headword")
    is_wanted = bool(headword) or any(each.status != REJECTED for each in verdicts)
    return Statement(blank.where, blank.name, status, headword, verdicts, is_wanted)


def _read_plain_row(blank: Statement, cells: dict[str, str]) -> Statement:
    status = parse_status(blank.where, cells.get("status", ""))
    is_new = status == NEW
    status = "" if is_new else status
    text, lemmas = cells.get("translation", ""), cells.get("translation_lemmas", "")
    if "translation_status" in cells:
        rating = parse_status(blank.where, cells["translation_status"], may_be_chosen=True)
    elif status == REJECTED and (text or lemmas):
        # The row is about the pair, so the entry's other translations stand.
        status, rating = "", REJECTED
    else:
        rating = NEW if is_new else CHOSEN
    verdict = Verdict(text, lemmas, "" if rating == NEW else rating)
    verdicts = _add_correction(verdict, cells.get("corrected_translation", ""))

    # Beside an expression, a headword is the form to print, unless nobody has reviewed the row.
    has_own_key = bool(cells.get("expression") or cells.get("term"))
    is_printed = has_own_key and not is_new and "corrected_headword" not in cells
    headword = cells.get("headword" if is_printed else "corrected_headword", "")
    return Statement(blank.where, blank.name, status, headword, verdicts)


def _read_answer(where: str, question: str, cell: str) -> str:
    return _STATUS_OF_ANSWER.get(parse_answer(where, question, cell), "") if cell else ""


def _read_correction(cells: dict[str, str], column: str) -> str:
    """Return a correction from its own column, or one that was typed over the proposal."""
    shown = cells.get(column, "")
    is_typed_over = shown != cells.get(f"proposed_{column}", shown)
    return cells.get(f"corrected_{column}") or (shown if is_typed_over else "")


def _add_correction(verdict: Verdict, correction: str) -> tuple[Verdict, ...]:
    """Return a row's verdicts. A correction replaces its translation, unless that is right too."""
    has_translation = bool(verdict.text or verdict.lemmas)
    if not correction:
        return (verdict,) if has_translation and verdict.status else ()
    if not has_translation or correction.casefold() == verdict.text.casefold():
        return (Verdict(correction, verdict.lemmas, CHOSEN),)
    status = ACCEPTED if verdict.status == ACCEPTED else REJECTED
    return Verdict(correction, "", CHOSEN), replace(verdict, status=status)


def _keep_first_choices(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Where one file gives an entry several translations, make the later ones its synonyms."""
    has_choice = set()
    for statement in statements:
        verdicts = []
        for verdict in statement.verdicts:
            is_later = verdict.status == CHOSEN and statement.name in has_choice
            verdicts.append(replace(verdict, status=ACCEPTED) if is_later else verdict)
            if verdict.status == CHOSEN:
                has_choice.add(statement.name)
        yield replace(statement, verdicts=tuple(verdicts))
