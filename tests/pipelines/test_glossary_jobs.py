"""From a parallel text to a reviewed glossary, by the jobs, in nightly and in Python."""

import pandas as pd
import pytest

from lexrel_dist import Expressions, LexrelError
from tests.support.jobs import call_job, read_tsv, write_tsv

PAIRS = [
    (
        "A insuficiência cardíaca é comum entre idosos.",
        "Heart failure is common among the elderly.",
    ),
    ("Ele morreu de insuficiência cardíaca.", "He died of heart failure."),
    ("Os bancos de dados guardam os resultados.", "The databases store the results."),
    ("O banco de dados tem mil registros.", "The database has a thousand records."),
    ("As plantas absorvem dióxido de carbono.", "Plants absorb carbon dioxide."),
    ("O dióxido de carbono aquece o planeta.", "Carbon dioxide warms the planet."),
    ("O governo tomou uma decisão ontem.", "The government made a decision yesterday."),
    ("Ela vai tomar uma decisão.", "She will make a decision."),
]
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
GLOSSARY = {
    "insuficiência cardíaca": "heart failure",
    "banco de dados": "database",
    "dióxido de carbono": "carbon dioxide",
    "tomar decisão": "make a decision",
}
KEYS = {"patterns": "compounds,light_verbs"}


@pytest.fixture(autouse=True)
def text(tasks_run, tmp_path):
    (tmp_path / "a.pt").write_text("\n".join(SOURCES))
    (tmp_path / "a.en").write_text("\n".join(TARGETS))


@pytest.fixture(scope="module")
def portuguese():
    return Expressions("pt", "en", device="cpu")


def first_translations(rows):
    return {row["headword"]: row["translation"] for row in rows if int(row["rank"]) == 1}


def test_the_job_and_the_api_give_the_same_glossary(portuguese, tmp_path):
    call_job("translate_mwe", source="a.pt", target="a.en", **KEYS, device="cpu", out="out")
    written = read_tsv(tmp_path / "out/lexicon.tsv")
    assert first_translations(written) == GLOSSARY
    lines = (tmp_path / "out/glossary.tsv").read_text().splitlines()
    assert dict(line.split("\t") for line in lines) == GLOSSARY
    frame = pd.DataFrame({"en": TARGETS, "id": range(len(PAIRS)), "pt": SOURCES})
    for given in ([SOURCES, TARGETS], [frame], [PAIRS]):
        lexicon = portuguese.translate(*given, **KEYS)
        assert lexicon.column_names == list(written[0])
        assert lexicon["translation"].to_pylist() == [row["translation"] for row in written]
    write_tsv(tmp_path / "gold.tsv", GLOSSARY.items())
    assert "first_translation_right 100" in call_job("evaluate_mwe", result="out", gold="gold.tsv")


def test_the_other_direction():
    lexicon = Expressions("en", "pt", device="cpu").translate(TARGETS, SOURCES, **KEYS)
    expected = {"carbon dioxide": "dióxido de carbono", "heart failure": "insuficiência cardíaca"}
    assert first_translations(lexicon.to_pylist()).items() >= expected.items()


def test_decisions_hold_in_the_job_in_nightly_and_in_the_api(portuguese, tmp_path):
    rows = [("dióxido de carbono", "reject", ""), ("banco de dado", "accept", "base de dados")]
    decisions = write_tsv(tmp_path / "decisions.tsv", [("expression", "status", "headword"), *rows])
    keys = {**KEYS, "decisions": decisions}
    call_job("extract_mwe", corpus="a.pt", language="pt", **keys, accepted_only="true", out="out")
    written = {row["headword"]: row["status"] for row in read_tsv(tmp_path / "out/candidates.tsv")}
    new = dict.fromkeys(["insuficiência cardíaca", "tomar decisão"], "new")
    assert written == new | {"base de dados": "accepted"}
    termbase = (tmp_path / "out/lexicon.tbx").read_text()
    assert (termbase.count("<term>"), "<term>base de dados" in termbase) == (1, True)
    assert portuguese.extract(SOURCES, **keys)["headword"].to_pylist() == list(written)

    extraction = "job: extract_mwe, corpus: a.pt, language: pt, patterns: compounds"
    target = f"{{{extraction}, decisions: decisions.tsv}}"
    (tmp_path / "plan.yaml").write_text(f"gates: {{max_row_loss: 1}}\ntargets: {{terms: {target}}}")
    call_job("nightly", config="plan.yaml", out="releases")
    write_tsv(decisions, [("expression", "status"), ("banco de dado", "reject")])
    assert "Built: terms" in call_job("nightly", config="plan.yaml", out="releases")
    newest = max(tmp_path.glob("releases/*/terms/candidates.tsv"))
    assert {row["headword"] for row in read_tsv(newest)} == set(GLOSSARY) - {
        "banco de dados",
        "tomar decisão",
    }


@pytest.mark.parametrize(
    ("keys", "column"),
    [
        ({}, "probability"),
        ({"patterns": "terms"}, "termhood"),
        ({"patterns": "compounds"}, "t"),
        ({"patterns": "terms", "rank_by": "count"}, "count"),
    ],
)
def test_the_ranking_follows_the_patterns(keys, column, portuguese):
    values = portuguese.extract(pd.DataFrame({"text": SOURCES}), min_count=1, **keys)[column]
    assert len(set(values.to_pylist())) > 1
    assert values.to_pylist() == sorted(values.to_pylist(), reverse=True)


def test_a_term_may_start_with_a_participle():
    texts = ["Ice forms on the leading edge of the blade.", "The leading edges were repaired."]
    assert (
        "leading edge" in Expressions("en").extract(texts, patterns="terms")["headword"].to_pylist()
    )


@pytest.mark.parametrize("patterns", ["terms", "light_verbs"])
def test_no_candidate_gives_empty_tables(patterns, portuguese, tmp_path):
    keys = {"patterns": patterns, "min_count": 50}
    assert len(portuguese.translate(PAIRS, **keys)) == len(portuguese.extract([], **keys)) == 0
    call_job("translate_mwe", source="a.pt", target="a.en", **keys, out="out")
    assert read_tsv(tmp_path / "out/lexicon.tsv") == []


def test_a_decision_follows_its_term_to_another_spelling(portuguese, tmp_path):
    rows = [("expression", "status"), ("infecção respiratório", "reject")]
    keys = {"patterns": "terms", "decisions": write_tsv(tmp_path / "decisions.tsv", rows)}
    texts = [f"Ela teve uma {noun} respiratória." for noun in ["infecção"] * 2 + ["infeção"] * 3]
    assert (
        "infeção respiratória"
        in portuguese.extract(texts, patterns="terms")["headword"].to_pylist()
    )
    assert "infeção respiratória" not in portuguese.extract(texts, **keys)["headword"].to_pylist()


def test_a_strings_paragraphs_are_not_joined(portuguese):
    assert not len(portuguese.extract(["Como tomar\n\nRemédios caseiros são bons."], min_count=1))


def test_a_side_whose_lines_are_no_sentences_is_refused(tmp_path):
    (tmp_path / "b.pt").write_text('{"text": "Sim."}')
    with pytest.raises(LexrelError, match=r"b\.pt is jsonl"):
        call_job("translate_mwe", source="b.pt", target="a.en")


def test_pairing_takes_single_words(tmp_path):
    keys = {"method": "pairing", "patterns": "terms", "bivec.min_count": 1}
    call_job("translate_mwe", source="a.pt", target="a.en", **keys, out="out")
    rows = read_tsv(tmp_path / "out/lexicon.tsv")
    assert "governo" not in {row["expression"] for row in rows}
    assert all(float(row["score"]) < 100 for row in rows if row["expression"] == "carbono")
    assert "carbono" in {row["expression"] for row in rows}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.extract(SOURCES, rank_by="termhood"), "needs patterns=terms"),
        (lambda it: it.extract(SOURCES, rank_by="bilingual"), "needs translations"),
        (lambda it: it.extract(SOURCES, pattern="terms"), "Did you mean 'patterns'"),
        (lambda it: it.extract(pd.DataFrame({"a": SOURCES, "b": TARGETS})), "which column"),
        (lambda it: it.translate(SOURCES), "one side of a parallel text"),
        (lambda it: it.translate(SOURCES, TARGETS[1:]), "8 sentences and target has 7"),
        (lambda it: it.translate(pd.DataFrame({"a": SOURCES, "b": TARGETS})), "Name the columns"),
        (lambda _: Expressions("en").translate(PAIRS), "Both sides are in 'en'"),
    ],
)
def test_mistakes_are_named(call, message, portuguese):
    with pytest.raises(LexrelError, match=message):
        call(portuguese)
