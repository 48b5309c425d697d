"""Measuring a lexicon against a published one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows, split_header
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.evaluation.retrieval import measure_judged_list, measure_ranked_lists

_DEPTH = 10
_EXPRESSION_HEADINGS = {"expression", "expressao", "mwe"}
_TRANSLATION_HEADINGS = {"translation", "translations", "traducao", "traducoes"}
# Dictionaries write "tomar uma decisão" and "to make a decision", and our entries have no gaps.
_ARTICLES = re.compile(r"^to |(?<= )(an?|the|[oa]s?|um|uma|one's) ")


def read_gold_lexicon(file: Location, encoding: str) -> dict[str, set[str]]:
    """Read a table of expressions, and return the translations of each.

    Unless a header names other columns, expressions are in the first and any translations are in
    the last, between semicolons. A CSV file with no semicolons may give each translation a column.
    """
    table = list(read_rows(file, encoding))
    # The semicolons between translations can outnumber the commas between columns.
    if 2 * sum("," in row.cells[0] for row in table) > len(table):
        table = list(read_rows(file, encoding, delimiter=","))
    header, rows = split_header(table, _named_columns)
    is_spread = is_csv(file) and not any(";" in "".join(row.cells) for row in table)
    gold: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if header:
            first, last = header.columns
        else:
            first = 0
            last = 1 if is_spread else len(row.cells) - 1
        if last == first:
            cells = []
        elif not header or last == len(header.row.cells) - 1:
            cells = list(row.cells[last:])
        else:
            cells = list(row.cells[last : last + 1])
        translations = map(comparable, ";".join(cells).split(";"))
        gold[comparable(row.cell(first))].update(filter(None, translations))
    return dict(gold)


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    """Return the columns of expressions and translations, if these cells are a header."""
    expression = [i for i, cell in enumerate(cells) if fold(cell) in _EXPRESSION_HEADINGS]
    translation = [i for i, cell in enumerate(cells) if fold(cell) in _TRANSLATION_HEADINGS]
    if not expression:
        return None
    return expression[0], translation[0] if translation else len(cells) - 1


def comparable(entry: str) -> str:
    """Return an entry in lower case and without articles, the form in which it is compared."""
    return _ARTICLES.sub("", normalise_term(entry).lower())


def evaluate_against_lexicon(
    gold: dict[str, set[str]], expressions: Sequence[str], pairs: Iterable[tuple[str, str]]
) -> dict[str, dict[str, Any]]:
    """Measure a result's expressions and translations against a gold lexicon.

    Translations are judged only for the candidates that the gold lexicon translates.
    """
    candidates = list(dict.fromkeys(map(comparable, expressions)))
    shared = [each for each in candidates if each in gold]
    if not shared:
        raise LexrelError("The gold lexicon has none of the result's expressions. Check gold=.")
    recall = {"recall": 100 * len(shared) / len(gold)}
    hits = [each in gold for each in candidates]
    sections = {"expressions": measure_judged_list(hits) | recall}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for expression, translation in pairs:
        found[comparable(expression)][comparable(translation)] = None
    wanted: dict[str, Collection[str]] = {each: gold[each] for each in shared if gold[each]}
    if found and wanted:
        lists = {each: list(found[each]) for each in wanted}

        def percent_right_within(depth: int) -> float:
            is_right = [not gold[each].isdisjoint(lists[each][:depth]) for each in wanted]
            return 100 * fmean(is_right)

        sections["translations"] = {
            "judged": len(wanted),
            "first_translation_right": percent_right_within(1),
            "right_within_5": percent_right_within(5),
        } | measure_ranked_lists(lists, wanted, _DEPTH)
    return sections
