"""Reading judging sheets that people have filled in."""

from dataclasses import dataclass, field

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import fold, read_rows, split_header

EXPRESSION, TRANSLATION = "expression", "translation"
IS_EXPRESSION, IS_RIGHT = "is an expression", "translation is"
# Each answer, and the other ways in which people type it.
ANSWERS = {
    IS_EXPRESSION: {
        "yes": "y sim s true verdadeiro 1",
        "no": "n nao false falso 0",
    },
    IS_RIGHT: {
        "correct": "c right yes y sim s correta correto certa certo true verdadeiro",
        "partial": "p partly parcial",
        "wrong": "w incorrect no n nao errada errado incorreta incorreto false falso",
    },
}
_HEADINGS = {
    EXPRESSION: "expressao",
    TRANSLATION: "traducao",
    IS_EXPRESSION: "isexpression isitanexpression eexpressao eumaexpressao",
    IS_RIGHT: "verdict judgement atraducaoe traducaoe avaliacao",
}
_LINES_BEFORE_HEADER = 20


@dataclass(frozen=True)
class Judge:
    """One person's answers. An expression or a pair that the sheet repeats counts once."""

    name: str
    expressions: dict[str, str] = field(default_factory=dict)
    translations: dict[tuple[str, str], str] = field(default_factory=dict)


def read_sheet(file: Location, encoding: str) -> Judge:
    """Read one person's answers from a filled-in copy of the judging sheet."""
    header, rows = split_header(read_rows(file, encoding), _named_columns, _LINES_BEFORE_HEADER)
    if not header:
        raise LexrelError(
            f"{file} has no header with '{EXPRESSION}' and '{IS_EXPRESSION}'. Fill in a copy of "
            "judging.xlsx, and keep its first row."
        )
    judge = Judge(str(file))
    for each in rows:
        row = dict.fromkeys(_HEADINGS, "")
        for name, column in header.columns.items():
            row[name] = each.cell(column)
        where = f"{file}, line {each.line}"
        expression = row[EXPRESSION]
        if row[IS_EXPRESSION]:
            answer = _parse_answer(where, IS_EXPRESSION, row[IS_EXPRESSION])
            earlier = judge.expressions.setdefault(expression, answer)
            _check_same_answer(where, expression, earlier, answer)
        if row[IS_RIGHT] and row[TRANSLATION]:
            pair = (expression, row[TRANSLATION])
            answer = _parse_answer(where, IS_RIGHT, row[IS_RIGHT])
            earlier = judge.translations.setdefault(pair, answer)
            _check_same_answer(where, " → ".join(pair), earlier, answer)
    if not (judge.expressions or judge.translations):
        raise LexrelError(f"{file} has no answers. Fill in '{IS_EXPRESSION}' or '{IS_RIGHT}'.")
    return judge


def _standard_spelling(cell: str, spellings: dict[str, str]) -> str | None:
    """Return the key of ``spellings`` that a cell spells in any of its ways, or ``None``."""
    for name, variants in spellings.items():
        if fold(cell) in (fold(name), *variants.split()):
            return name
    return None


def _parse_answer(where: str, question: str, cell: str) -> str:
    answer = _standard_spelling(cell, ANSWERS[question])
    if not answer:
        choices = ", ".join(ANSWERS[question])
        raise LexrelError(f"{where}: '{cell}' is no answer to '{question}'. Use one of {choices}.")
    return answer


def _check_same_answer(where: str, item: str, earlier: str, answer: str) -> None:
    if earlier != answer:
        raise LexrelError(
            f"{where}: '{item}' is judged {answer} here and {earlier} above. Keep one answer."
        )


def _named_columns(cells: list[str]) -> dict[str, int]:
    """Return the column of each known heading, or nothing if these cells are not the header."""
    columns = {}
    for column, cell in enumerate(cells):
        if name := _standard_spelling(cell, _HEADINGS):
            columns[name] = column
    is_header = EXPRESSION in columns and any(question in columns for question in ANSWERS)
    return columns if is_header else {}
