"""Reading decisions from sheets and tables, and applying them to a result."""

import random

import openpyxl
import pyarrow as pa
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.review.judgements import read_sheet
from tests.support.review import TERMS, build_result, list_statuses, list_translations


@pytest.fixture
def table(tmp_path):
    def write(text, name="decisions.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def read_workbook(file):
    header, *rows = openpyxl.load_workbook(file).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill_in(file, answers):
    """Give the row of each translation, or headword if it has none, these cells by heading."""
    book = openpyxl.load_workbook(file)
    header, *rows = book.active
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(header, row, strict=True)}
        shown = cells.get("translation", row[0]).value or row[0].value
        for heading, value in answers.get(shown, {}).items():
            cells[heading].value = value
    book.save(file)
    return file


@pytest.mark.parametrize(
    "text",
    [
        "expression,status\nano passado,reject\nfebre aftoso,accept\n",
        "Headword;Status\nAno passado;NO\nfebre aftosa;yes\nbanco de dado;\n",
        "Revisão\n\nDecisão\tTermo\nRejeitado\tano passado\nsim\tfebre aftosa\n",
        "expressão,estado,nota\nano passado,não,comum\nfebre aftoso,aceita,\n",
    ],
)
@pytest.mark.parametrize("is_bilingual", [True, False])
def test_a_plain_table(text, is_bilingual, table):
    reviewed = build_result(is_bilingual=is_bilingual).review(table(text))
    assert list(list_statuses(reviewed).values()) == ["new", "new", "accepted", "new"]
    for each in filter(None, [reviewed.candidates, reviewed.occurrences, reviewed.lexicon]):
        assert "ano passado" not in each["expression"].to_pylist()


def test_a_plain_table_corrects_chooses_and_rejects_translations(table):
    file = table(
        "expression,headword,translation,status\n"
        "banco de dado,banco de dados,database,accept\nbanco de dado,,DB,accept\n"
        "artéria coronário,,coronary artery,reject\nóculos especial,,special glasses,\n"
    )
    found = list_translations(build_result().review(file))
    assert found["banco de dados"] == ["database", "DB", "data bank"]
    assert found["artéria coronária"] == ["artery"]
    assert found["óculos especiais"] == ["special glasses"]


@pytest.mark.parametrize("name", ["candidates.tsv", "lexicon.tsv"])
def test_an_edited_copy_of_a_result_decides_only_its_edited_rows(name, table, tmp_path):
    text = (build_result().write(tmp_path / "out") / name).read_text()
    lines = [
        line.replace("\tnew", "\treject", 1) if line.startswith("ano") else line
        for line in text.splitlines(keepends=True)
    ]
    reviewed = build_result().review(table("".join(lines), name))
    assert {key: each.status for key, each in reviewed.decisions.items()} == {
        "ano passado": "rejected"
    }


def test_a_judged_sheet_is_applied_and_evaluated_and_the_next_lists_what_is_left(tmp_path):
    result = build_result()
    answers = {
        "coronary arteries": {"translation is": "correct", "translation": "coronary artery"},
        "artery": {"translation is": "wrong"},
        "last year": {"is an expression": "no", "translation is": "correct"},
        "data bank": {"corrected headword": "banco de dados", "translation is": "partial"},
        "database": {"translation is": "correct"},
        "disease": {"is an expression": "yes", "corrected translation": "foot and mouth disease"},
    }
    sheet = fill_in(result.write(tmp_path / "first") / "judging.xlsx", answers)
    assert list_translations(result.review(sheet)) == {
        "artéria coronária": ["coronary artery", "coronary arteries"],
        "banco de dados": ["database", "data bank"],
        "febre aftosa": ["foot and mouth disease"],
    }
    judge = read_sheet(Location.parse(str(sheet)), "utf-8")
    assert judge.translations["banco de dado", "datum bank"] == "partial"
    (left,) = read_workbook(result.write(tmp_path / "next", sheet) / "judging.xlsx")
    assert (left["headword"], left["sentence"]) == ("óculos especiais", "Eis óculos especiais")


def test_a_headword_that_is_typed_over_is_a_correction(tmp_path):
    result = build_result(is_bilingual=False)
    sheet = result.write(tmp_path / "out") / "judging.xlsx"
    fill_in(sheet, {"banco de dado": {"headword": "banco de dados"}})
    assert list_statuses(result.review(sheet))["banco de dados"] == "accepted"


def test_a_sheet_that_shows_lemmas_is_read_by_them(table):
    sheet = table(
        "expression,translation,is an expression,translation is,sentence,translated sentence\n"
        "artéria coronário,coronary artery,yes,correct,,\nartéria coronário,artery,,wrong,,\n"
        "banco de dado,datum bank,yes,wrong,,\nbanco de dado,bank of datum,,correct,,\n"
    )
    found = list_translations(build_result().review(sheet))
    assert found["artéria coronária"] == ["coronary arteries"]
    assert found["banco de dado"] == ["database"]
    judge = read_sheet(Location.parse(str(sheet)), "utf-8")
    assert judge.translations["banco de dado", "datum bank"] == "wrong"


def test_decisions_survive_a_corpus_with_other_forms_and_entries(tmp_path, caplog):
    answers = {
        "data bank": {"is an expression": "yes", "translation is": "wrong"},
        "database": {"translation is": "correct"},
        "last year": {"is an expression": "no"},
    }
    sheet = fill_in(build_result().write(tmp_path / "out") / "judging.xlsx", answers)
    others = [("data banks", "datum bank", 0.9), ("store", "store", 0.5)]
    reviewed = build_result({"banco de dado": ("banco de dados", others)}).review(sheet)
    assert list_translations(reviewed) == {"banco de dados": ["database", "store"]}
    assert reviewed.counts["decided entries not met"] == 1
    assert "1 of the 2 decided entries are not among" in caplog.text
    assert reviewed.decisions["ano passado"].status == "rejected"


def test_a_decision_follows_an_entry_that_has_become_a_variant(table):
    result = build_result({"sistema imune": ("sistema imune", [])})
    result.candidates = result.candidates.append_column("variants", pa.array(["SI; sist. imune"]))
    assert list_statuses(result.review(table("term,status\nSI,yes\n"))) == {
        "sistema imune": "accepted"
    }
    assert list_statuses(result.review(table("term,status\nSI,no\n"))) == {"sistema imune": "new"}
    both = table("term,status\nSI,no\nsistema imune,yes\n")
    assert list_statuses(result.review(both)) == {"sistema imune": "accepted"}


def test_every_conflict_is_named_with_its_files_and_lines(table):
    header = "expression,status,headword,translation\n"
    first = table(header + "febre aftoso,yes,,\nbanco de dado,yes,BD,database\n", "a.csv")
    rows = "banco de dado,,B.D.,data bank\nfebre aftosa,no,,\nbanco de dado,no,,database\n"
    with pytest.raises(LexrelError, match="4 conflict") as refusal:
        build_result().review(first, table(header + rows, "b.csv"))
    for pattern in (
        r"'febre aftoso' is accepted in \S+a.csv, line 2, but rejected in \S+b.csv, line 3",
        r"headword of 'banco de dado' is 'BD' in \S+a.csv, line 3, but 'B.D.' in \S+b.csv, line 2",
        r"first translation of 'banco de dado' is 'database' in .* but 'data bank'",
        r"'banco de dado → database' is accepted in .* but rejected in \S+b.csv, line 4",
    ):
        refusal.match(pattern)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("expression,status\nano passado,yes?\n", r"line 2: 'yes\?' is no answer"),
        ("expression,status\n,yes\n", "line 2: the decision names no entry"),
        ("ano passado\nfebre aftoso\n", "line 1: no header"),
        ("expression,headword,keep?\nano passado,ano passado,no\n", "no column of answers"),
    ],
)
def test_an_unclear_table_is_refused(text, message, table):
    with pytest.raises(LexrelError, match=message):
        build_result().review(table(text))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_and_the_division_of_rows_change_nothing(seed, table):
    chance = random.Random(seed)
    rows = [f"{key},{chance.choice(['yes', 'no', ''])},\n" for key in TERMS]
    rows += [
        f"{key},no,{text}\n"
        for key, (_, translations) in TERMS.items()
        for text, _, _ in translations
        if chance.random() < 0.5
    ]
    header = "expression,status,translation\n"
    whole = build_result().review(table(header + "".join(rows)))
    chance.shuffle(rows)
    parts = table(header + "".join(rows[:4]), "a.csv"), table(header + "".join(rows[2:]), "b.csv")
    divided = build_result().review(*parts)
    assert (divided.candidates, divided.lexicon) == (whole.candidates, whole.lexicon)
