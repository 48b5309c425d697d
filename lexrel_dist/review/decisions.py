"""What all tables of decisions share: the statuses, and the naming of conflicts."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from lexrel_dist.errors import LexrelError
from lexrel_dist.review.judgements import Spellings, parse_answer

NEW, ACCEPTED, REJECTED, CHOSEN = "new", "accepted", "rejected", "chosen"
_STATUSES: Spellings = {
    ACCEPTED: (
        "accept approve approved keep ok yes y true 1 correct aceitar aceito aceita aceite "
        "aprovar aprovado aprovada manter sim s verdadeiro correto correta aceptar aceptado si"
    ),
    REJECTED: (
        "reject no n false 0 -1 wrong rejeitar rejeitado rejeitada rejeito rejeita rejeite recusar "
        "recusado recusada reprovado reprovada nao falso errado errada rechazar rechazado"
    ),
    NEW: "pending unreviewed undecided candidate novo nova pendente",
}
_CHOICE: Spellings = {CHOSEN: "choose preferred escolhido escolhida preferido preferida"}
_CONFLICTS_NAMED = 50


def parse_status(where: str, cell: str, may_be_chosen: bool = False) -> str:
    """Return the status that a cell spells, or "" for an empty cell.

    >>> parse_status("a.tsv, line 2", "Não")
    'rejected'
    """
    spellings = _STATUSES | _CHOICE if may_be_chosen else _STATUSES
    return parse_answer(where, "status", cell, spellings) if cell else ""


@dataclass
class Ledger:
    """The answers that files give, gathered so that all conflicts are named at once."""

    _answers: dict[Hashable, tuple[str, str]] = field(default_factory=dict)
    _conflicts: dict[Hashable, str] = field(default_factory=dict)

    def record(self, question: str, answer: str, where: str) -> None:
        """Note an answer. ``question`` is worded to stand before "is", as in a message."""
        first, first_where = self._answers.setdefault(question, (answer, where))
        if answer != first:
            conflict = f"{question} is {first} in {first_where}, but {answer} in {where}."
            self._conflicts.setdefault((question, answer), conflict)

    def check(self) -> None:
        """Refuse the answers if any two conflict."""
        conflicts = list(self._conflicts.values())
        if not conflicts:
            return
        lines = conflicts[:_CONFLICTS_NAMED]
        if len(conflicts) > len(lines):
            lines.append(f"And {len(conflicts) - len(lines):,} more.")
        raise LexrelError(
            f"The decisions have {len(conflicts):,} conflict(s):\n  " + "\n  ".join(lines) + "\n"
            "Keep one line of each. A file saved from report.html includes the decisions that its "
            "run was given, so pass it in their place."
        )
