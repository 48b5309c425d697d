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
    header, rows = split_header(read_rows(file, encoding), _named_columns, _LINES_BEFORE_HEADER)
    if not header:
        raise LexrelError(
            f"{file} has no header with '{EXPRESSION}' and '{IS_EXPRESSION}'. Fill in a copy of "
            "judging.xlsx, and keep its first row."
        )
    judge = Judge(str(file))
    for each in rows:
        row = dict.fromkeys(_HEADINGS, "") | {n: each.cell(i) for n, i in header.columns.items()}
        where, pair = f"{file}, line {each.line}", (row[EXPRESSION], row[TRANSLATION])
        if row[IS_EXPRESSION]:
            answer = _answer(where, IS_EXPRESSION, row[IS_EXPRESSION])
            _agree(where, pair[0], judge.expressions.setdefault(pair[0], answer), answer)
        if row[IS_RIGHT] and row[TRANSLATION]:
            answer = _answer(where, IS_RIGHT, row[IS_RIGHT])
            _agree(where, " → ".join(pair), judge.translations.setdefault(pair, answer), answer)
    if not (judge.expressions or judge.translations):
        raise LexrelError(f"{file} has no answers. Fill in '{IS_EXPRESSION}' or '{IS_RIGHT}'.")
    return judge


def _meaning(cell: str, spellings: dict[str, str]) -> str | None:
    known = (name for name, more in spellings.items() if fold(cell) in (fold(name), *more.split()))
    return next(known, None)


def _answer(where: str, question: str, cell: str) -> str:
    if not (answer := _meaning(cell, ANSWERS[question])):
        choices = ", ".join(ANSWERS[question])
        raise LexrelError(f"{where}: '{cell}' is no answer to '{question}'. Use one of {choices}.")
    return answer


def _agree(where: str, item: str, earlier: str, answer: str) -> None:
    if earlier != answer:
        raise LexrelError(
            f"{where}: '{item}' is judged {answer} here and {earlier} above. Keep one answer."
        )


def _named_columns(cells: list[str]) -> dict[str, int]:
    columns = {name: i for i, cell in enumerate(cells) if (name := _meaning(cell, _HEADINGS))}
    return columns if EXPRESSION in columns and columns.keys() & ANSWERS else {}
