"""From the rows of decision files to one decision on each entry."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.decisions.reading import Statement, Verdict
from lexrel_dist.mwe.terms.spelling import make_spelling_key
from lexrel_dist.review.decisions import ACCEPTED, CHOSEN, REJECTED, Ledger

_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Decision:
    """All that people have decided about one entry. What they have left open is empty."""

    status: str = ""
    headword: str = ""
    translations: tuple[Verdict, ...] = ()

    def as_rows(self, expression: str) -> list[dict[str, str]]:
        """Return the cells that would say the same in a file of decisions."""
        entry = {"expression": expression, "status": self.status, "headword": self.headword}
        translations = [
            {
                "translation": verdict.text,
                "translation_status": verdict.status,
                "translation_lemmas": verdict.lemmas,
            }
            for verdict in self.translations
        ]
        return [entry | translation for translation in translations] or [entry]


def resolve_statements(
    statements: Sequence[Statement], candidates: pa.Table, lexicon: pa.Table | None, language: str
) -> dict[str, Decision]:
    """Return the decisions by expression, or refuse them if they conflict.

    A decision on an entry that is not among the candidates is kept, under the name that it gave.
    """
    statements = [statement for statement in statements if not statement.links]
    if not statements:
        return {}
    printed = {}
    if lexicon is not None:
        rows = _list_columns(lexicon, "expression", "translation_lemmas", "translation")
        printed = {(expression, lemmas): text for expression, lemmas, text in rows}
    expressions = _find_expressions(statements, candidates, language)
    by_expression = defaultdict(list)
    for statement in statements:
        for expression in expressions[statement.name]:
            verdicts = tuple(
                replace(each, text=each.text or printed.get((expression, each.lemmas), ""))
                for each in statement.verdicts
            )
            by_expression[expression].append(replace(statement, verdicts=verdicts))
    _check_agreement(by_expression)
    return {expression: _merge(group) for expression, group in by_expression.items()}


def find_present(names: list[str], candidates: pa.Table) -> set[str]:
    """Return the names that are expressions of the candidates, of which there may be millions."""
    expressions = candidates["expression"]
    return set(expressions.filter(pc.is_in(expressions, pa.array(names, pa.string()))).to_pylist())


def _find_expressions(
    statements: Sequence[Statement], candidates: pa.Table, language: str
) -> dict[str, list[str]]:
    """Return the expressions that each name stands for: itself, or else those so printed.

    A larger corpus may make a term's entry one with another's. A decision then follows its entry to
    another spelling. Only an acceptance follows an acronym to its term, since people reject an
    acronym for being a duplicate.
    """
    names = {statement.name for statement in statements}
    keys = find_present(list(names), candidates)
    if keys == names:
        return {name: [name] for name in names}
    rejected = {statement.name for statement in statements if statement.status == REJECTED}
    by_form, by_spelling, by_variant = defaultdict(list), defaultdict(list), defaultdict(list)
    wanted_forms = {name.casefold() for name in names}
    for expression, headword in _list_columns(candidates, "expression", "headword"):
        for form in {expression.casefold(), headword.casefold()} & wanted_forms:
            by_form[form].append(expression)
    for statement in statements:
        if statement.headword and statement.name in keys:
            by_form.setdefault(statement.headword.casefold(), [statement.name])
    if "variants" in candidates.column_names:
        for expression, variants in _list_columns(candidates, "expression", "variants"):
            # A variant may have been an entry of its own. Its status must not overrule the entry's.
            if variants and expression not in names:
                by_spelling[make_spelling_key(expression, language)].append(expression)
                for variant in variants.casefold().split("; "):
                    by_variant[variant].append(expression)

    def look_up(name: str) -> list[str]:
        if name in keys:
            return [name]
        found = by_form.get(name.casefold()) or by_spelling.get(make_spelling_key(name, language))
        if not found and name not in rejected:
            found = by_variant.get(name.casefold())
        return found or [name]

    return {name: look_up(name) for name in names}


def _check_agreement(by_expression: dict[str, list[Statement]]) -> None:
    ledger = Ledger()
    for expression, statements in by_expression.items():
        for statement in statements:
            for question, answer in _list_answers(expression, statement):
                ledger.record(question, answer, statement.where)
    ledger.check()


def _list_answers(expression: str, statement: Statement) -> Iterator[tuple[str, str]]:
    """Yield each question that a row answers, with its answer."""
    if statement.status:
        yield f"'{expression}'", statement.status
    if statement.headword:
        yield f"The headword of '{expression}'", f"'{statement.headword}'"
    for verdict in statement.verdicts:
        status = REJECTED if verdict.status == REJECTED else ACCEPTED
        yield f"'{expression} → {_identify(verdict)}'", status
        if verdict.status == CHOSEN:
            yield f"The first translation of '{expression}'", f"'{verdict.text or verdict.lemmas}'"


def _merge(statements: Sequence[Statement]) -> Decision:
    """Return the decision that rows make together, given that they agree."""
    implied = ACCEPTED if any(each.implies_acceptance for each in statements) else ""
    status = next((each.status for each in statements if each.status), implied)
    headword = next((each.headword for each in statements if each.headword), "")
    verdicts = [verdict for each in statements for verdict in each.verdicts]
    distinct: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: verdict.status != CHOSEN):
        distinct.setdefault(_identify(verdict), verdict)
    return Decision(status, headword, tuple(distinct.values()))


def _identify(verdict: Verdict) -> str:
    return verdict.text.lower() or f"{verdict.lemmas} (lemmas)"


def _list_columns(table: pa.Table, *names: str) -> Iterator[tuple[str, ...]]:
    for batch in table.select(names).to_batches(_ROWS_AT_ONCE):
        yield from zip(*batch.to_pydict().values(), strict=True)
