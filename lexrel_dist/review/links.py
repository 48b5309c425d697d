"""Decisions on the links of a taxonomy, which share their files with those on a glossary."""

from collections.abc import Mapping
from dataclasses import dataclass

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.headings import fold, names
from lexrel_dist.review.decisions import ACCEPTED, NEW, REJECTED, parse_status
from lexrel_dist.review.judgements import ANSWERS, IS_EXPRESSION, parse_answer

# The status of a base's link that nobody has decided, and of a link that replaces the others.
IN_BASE, MOVED = "base", "moved"
IS_LINK = "link is right"
LINK_ANSWERS = ANSWERS[IS_EXPRESSION]

_HYPERNYM = names("hypernym hyperonym hiperonimo parent broader pai padre")
# The hyponym may also be named as an entry of a glossary is.
_HYPONYMS = {
    "hyponym": names("hyponym hiponimo child narrower filho hijo"),
    "term": names("term termo termino"),
    "expression": names("expression expressao expresion"),
    "headword": names("headword verbete entrada"),
}
LINK_CONVENTIONS = [{role: each, "hypernym": _HYPERNYM} for role, each in _HYPONYMS.items()]
LINK_QUESTIONS = {
    "is_link": names("linkisright"),
    "corrected_hypernym": names(
        "correctedhypernym newhypernym newparent moveto hiperonimocorrigido"
    ),
}
LINK_COLUMNS = {
    "hyponym_id": names("hyponymid"),
    "hypernym_id": names("hypernymid"),
    "proposed_hypernym": names("proposedhypernym"),
}
_MOVES = names("move moved mover movido movida")


@dataclass(frozen=True)
class LinkDecision:
    """What one row says of a link. The identifiers, which may be empty, tell senses apart."""

    where: str
    hyponym: str
    hypernym: str
    status: str
    hyponym_id: str = ""
    hypernym_id: str = ""

    def as_row(self) -> dict[str, str]:
        """Return the cells that would say the same in a file of decisions."""
        return {column: cell for column, cell in vars(self).items() if column != "where"}


def is_about_a_link(cells: Mapping[str, str]) -> bool:
    """Tell whether a row, given by the roles of its cells, is about a link and not an entry."""
    return any(cells.get(role) for role in ("hyponym", "hypernym", "corrected_hypernym"))


def read_link_row(where: str, name: str, cells: Mapping[str, str]) -> tuple[LinkDecision, ...]:
    """Return what a row decides. A correction rejects the row's own link, unless that is right.

    ``name`` is the hyponym of a row that names it as an entry.
    """
    hyponym = cells.get("hyponym") or name
    shown = cells.get("hypernym", "")
    proposed = cells.get("proposed_hypernym", shown)
    correction = cells.get("corrected_hypernym") or (shown if shown != proposed else "")
    status = _read_status(where, cells)
    if correction.casefold() == proposed.casefold() != "":
        status, correction = ACCEPTED, ""
    elif correction and (status != ACCEPTED or shown != proposed):
        status = REJECTED
    if not (status or correction):
        return ()
    if not (hyponym and (proposed or correction)):
        raise LexrelError(f"{where}: a decision on a link needs a hyponym and a hypernym.")

    ids = cells.get("hyponym_id", ""), cells.get("hypernym_id", "")
    own = [LinkDecision(where, hyponym, proposed, status, *ids)] if proposed else []
    corrected = [LinkDecision(where, hyponym, correction, ACCEPTED, ids[0])] if correction else []
    return (*own, *corrected)


def _read_status(where: str, cells: Mapping[str, str]) -> str:
    if cells.keys().isdisjoint(["status", *LINK_QUESTIONS]):
        return ACCEPTED  # A table that only lists links asks for them.
    if answer := cells.get("is_link"):
        is_right = parse_answer(where, IS_LINK, answer, LINK_ANSWERS) == "yes"
        return ACCEPTED if is_right else REJECTED
    cell = cells.get("status", "")
    if fold(cell) in _MOVES:
        return REJECTED if cells.get("corrected_hypernym") else MOVED
    status = "" if cell == IN_BASE else parse_status(where, cell)
    return "" if status == NEW else status
