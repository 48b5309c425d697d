"""A lexicon against a published one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, is_csv, read_rows, split_header
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.evaluation.retrieval import judged_list_measures, ranked_list_measures

_DEPTH = 10
_EXPRESSION_HEADINGS = {"expression", "expressao", "mwe"}
_TRANSLATION_HEADINGS = {"translation", "translations", "traducao", "traducoes"}
# Dictionaries write "tomar uma decisão" and "to make a decision", and our entries have no gaps.
_ARTICLES = re.compile(r"^to |(?<= )(an?|the|[oa]s?|um|uma|one's) ")


def read_gold_lexicon(file: Location, encoding: str) -> dict[str, set[str]]:
    """Expressions in the first column, and any translations in the last, between semicolons."""
    table = list(read_rows(file, encoding))
    # The semicolons between translations can outnumber the commas between columns.
    if 2 * sum("," in row.cells[0] for row in table) > len(table):
        table = list(read_rows(file, encoding, delimiter=","))
    header, rows = split_header(table, _named_columns)
    is_spread = is_csv(file) and not any(";" in "".join(row.cells) for row in table)
    gold: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        first, last = header.columns if header else (0, 1 if is_spread else len(row.cells) - 1)
        is_last = not header or last == len(header.row.cells) - 1
        given = ";".join(row.cells[last : None if is_last else last + 1] if last != first else [])
        gold[comparable(row.cell(first))].update(filter(None, map(comparable, given.split(";"))))
    return dict(gold)


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    expression, translation = (
        [i for i, cell in enumerate(cells) if fold(cell) in names]
        for names in (_EXPRESSION_HEADINGS, _TRANSLATION_HEADINGS)
    )
    return (expression[0], [*translation, len(cells) - 1][0]) if expression else None


def comparable(entry: str) -> str:
    return _ARTICLES.sub("", normalise_term(entry).lower())


def gold_lexicon_measures(
    gold: dict[str, set[str]], expressions: Sequence[str], pairs: Iterable[tuple[str, str]]
) -> dict[str, dict[str, Any]]:
    """Translations are judged only for the candidates that the gold lexicon translates."""
    ours = list(dict.fromkeys(map(comparable, expressions)))
    if not (shared := [each for each in ours if each in gold]):
        raise LexrelError("The gold lexicon has none of the result's expressions. Check gold=.")
    recall = {"recall": 100 * len(shared) / len(gold)}
    sections = {"expressions": judged_list_measures([each in gold for each in ours]) | recall}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for expression, translation in pairs:
        found[comparable(expression)][comparable(translation)] = None
    wanted: dict[str, Collection[str]] = {each: gold[each] for each in shared if gold[each]}
    if found and wanted:
        lists = {each: list(found[each]) for each in wanted}

        def within(depth: int) -> float:
            return 100 * fmean(bool(gold[e].intersection(lists[e][:depth])) for e in wanted)

        sections["translations"] = {
            "judged": len(wanted),
            "first_translation_right": within(1),
            "right_within_5": within(5),
        } | ranked_list_measures(lists, wanted, _DEPTH)
    return sections
