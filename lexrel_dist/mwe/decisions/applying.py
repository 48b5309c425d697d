"""Making a result follow what people have decided."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.decisions.reading import Statement, Verdict, list_link_decisions
from lexrel_dist.mwe.decisions.resolving import Decision, find_present, resolve_statements
from lexrel_dist.review.decisions import ACCEPTED, NEW, REJECTED
from lexrel_dist.review.links import LinkDecision

log = logging.getLogger(__name__)

_Row = dict[str, Any]
_UNDECIDED = Decision()
_ABSENT_SHOWN = 5


@dataclass(frozen=True)
class Reviewed:
    """A result's final tables, with every decision by its expression, and counts for the record.

    ``links`` are the decisions on a taxonomy that came in the same files.
    """

    candidates: pa.Table
    occurrences: pa.Table
    lexicon: pa.Table | None
    decisions: dict[str, Decision]
    counts: dict[str, int]
    links: Sequence[LinkDecision] = ()


def apply_decisions(
    statements: Sequence[Statement],
    candidates: pa.Table,
    occurrences: pa.Table,
    lexicon: pa.Table | None = None,
    *,
    language: str = "",
) -> Reviewed:
    """Leave out what was rejected, print what was corrected, and give each entry its status.

    The tables must have their dictionary forms already. Their order is kept, but an entry's
    chosen and accepted translations come before its others. ``language`` is the code by whose
    rules two spellings are one term.
    """
    decisions = resolve_statements(statements, candidates, lexicon, language)
    counts = _count_decisions(decisions, candidates) if decisions else {}
    rejected = [key for key, decision in decisions.items() if decision.status == REJECTED]
    is_kept = ~pc.field("expression").isin(pa.array(rejected, pa.string()))
    candidates = _review_candidates(
        candidates.filter(is_kept) if rejected else candidates, decisions
    )
    if lexicon is not None:
        lexicon = _review_lexicon(lexicon, candidates, decisions)
    links = list_link_decisions(statements)
    return Reviewed(candidates, occurrences.filter(is_kept), lexicon, decisions, counts, links)


def _count_decisions(decisions: Mapping[str, Decision], candidates: pa.Table) -> dict[str, int]:
    """Count the decisions by their effect, and tell the user of those that met no entry."""
    expressions = find_present(list(decisions), candidates)
    statuses = [decision.status for key, decision in decisions.items() if key in expressions]
    absent = [key for key in decisions if key not in expressions]
    if absent:
        log.warning(
            "%d of the %d decided entries are not among this run's candidates, such as %s. The "
            "report keeps their decisions in the file that it saves.",
            *(len(absent), len(decisions), ", ".join(map(repr, absent[:_ABSENT_SHOWN]))),
        )
    return {
        "entries accepted": statuses.count(ACCEPTED),
        "entries rejected": statuses.count(REJECTED),
        "decided entries not met": len(absent),
    }


def _review_candidates(candidates: pa.Table, decisions: Mapping[str, Decision]) -> pa.Table:
    rows = pc.index_in(candidates["expression"], pa.array(list(decisions), pa.string()))
    corrections = pa.array([each.headword or None for each in decisions.values()], pa.string())
    statuses = pa.array([each.status or NEW for each in decisions.values()], pa.string())
    headwords = pc.coalesce(corrections.take(rows), candidates["headword"])
    place = candidates.column_names.index("headword")
    reviewed = candidates.set_column(place, "headword", headwords)
    return reviewed.append_column("status", statuses.take(rows).fill_null(NEW))


def _review_lexicon(
    lexicon: pa.Table, candidates: pa.Table, decisions: Mapping[str, Decision]
) -> pa.Table:
    by_expression = defaultdict(list)
    for row in lexicon.to_pylist():
        by_expression[row["expression"]].append(row)
    rows = []
    for entry in candidates.select(["expression", "headword", "status"]).to_pylist():
        verdicts = decisions.get(entry["expression"], _UNDECIDED).translations
        translations = _review_translations(by_expression[entry["expression"]], verdicts)
        rows += [row | entry | {"rank": rank} for rank, row in enumerate(translations, 1)]
    added = [pa.field(name, pa.string()) for name in ("status", "translation_status")]
    return pa.Table.from_pylist(rows, pa.schema([*lexicon.schema, *added]))


def _review_translations(rows: list[_Row], verdicts: Sequence[Verdict]) -> list[_Row]:
    """Return one entry's approved translations, and then those that nobody has judged."""
    approved = []
    for verdict in verdicts:
        if verdict.status == REJECTED or not verdict.text:
            continue
        matching = _find_rows(rows, verdict)
        # A translation that this corpus lacks has no evidence, but it holds all the same.
        evidence = matching[0] if matching else {"count": 0}
        approved.append(
            evidence | {"translation": verdict.text, "translation_status": verdict.status}
        )
        rows = [row for row in rows if row not in matching]
    for verdict in verdicts:
        if verdict.status == REJECTED:
            # A plain table may name a translation by its lemmas.
            by_lemmas = Verdict("", verdict.lemmas or verdict.text, REJECTED)
            matching = _find_rows(rows, verdict) or _find_rows(rows, by_lemmas)
            rows = [row for row in rows if row not in matching]
    return approved + [row | {"translation_status": NEW} for row in rows]


def _find_rows(rows: Sequence[_Row], verdict: Verdict) -> list[_Row]:
    """Return the rows with the verdict's text, or with its lemmas, which outlast a printed form."""
    return [
        row
        for row in rows
        if row["translation_lemmas"] == verdict.lemmas
        or row["translation"].lower() == verdict.text.lower()
    ]
