"""A small bilingual result, as it is before any decision is applied."""

from dataclasses import dataclass, replace

import pyarrow as pa

from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.mwe.decisions.applying import apply_decisions
from lexrel_dist.mwe.decisions.reading import read_decisions
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.reports.result_files import render_review_files
from lexrel_dist.text.tagged.sentences import Token

# Each expression's headword, and its translations with their lemmas and confidence.
TERMS = {
    "artéria coronário": (
        "artéria coronária",
        [("coronary arteries", "coronary artery", 0.9), ("artery", "artery", 0.1)],
    ),
    "ano passado": ("ano passado", [("last year", "last year", 0.8)]),
    "banco de dado": (
        "banco de dado",
        [("data bank", "datum bank", 0.6), ("database", "database", 0.2)],
    ),
    "febre aftoso": ("febre aftosa", [("disease", "disease", 0.1)]),
    "óculos especial": ("óculos especiais", []),
}
_LEXICON = pa.schema(
    dict.fromkeys(["expression", "translation", "headword", "translation_lemmas"], pa.string())
    | dict.fromkeys(["rank", "count"], pa.int64())
    | dict.fromkeys(["score", "confidence"], pa.float64())
    | {"translation_part_of_speech": pa.string()}
)


@dataclass
class Result:
    candidates: pa.Table
    lexicon: pa.Table | None
    instances: list[Occurrence]

    def review(self, *files, encoding="utf-8"):
        statements = read_decisions([Location.parse(str(file)) for file in files], encoding)
        occurrences = pa.table({"expression": [each.expression for each in self.instances]})
        return apply_decisions(statements, self.candidates, occurrences, self.lexicon)

    def write(self, folder, *files, **options):
        codes = ["pt"] if self.lexicon is None else ["pt", "en"]
        sizes = {"report_size": 20_000, "judging_size": 200}
        options = sizes | {"title": "Terms", "codes": codes, "weak_confidence": 0.3} | options
        folder.mkdir(exist_ok=True)
        reviewed = self.review(*files)
        contents = render_review_files(
            reviewed,
            self.instances,
            total=len(reviewed.candidates),
            **options,
        )
        contents["candidates.tsv"] = tsv_bytes(reviewed.candidates)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
        return folder


def build_result(terms=TERMS, is_bilingual=True):
    def sentence(first, text, lemmas):
        return [Token(first, first, "X", f"{first} ", 1), Token(text, lemmas, "NOUN", text, 2)]

    candidates, lexicon, instances = [], [], []
    for number, (expression, (headword, translations)) in enumerate(terms.items(), 1):
        entry = {"expression": expression, "headword": headword}
        grammar = {"part_of_speech": "noun", "gender": "feminine"}
        candidates.append(entry | {"count": number, "t": 1 / number} | grammar)
        found = Occurrence(number, expression, [1], sentence("Eis", headword, expression))
        if not (translations and is_bilingual):
            instances.append(found)
            continue
        for rank, (text, lemmas, confidence) in enumerate(translations, 1):
            forms = {"translation": text, "translation_lemmas": lemmas}
            evidence = {"rank": rank, "count": 2, "score": 0.5, "confidence": confidence}
            lexicon.append(entry | forms | evidence | {"translation_part_of_speech": "noun"})
            target = sentence("See", text, lemmas)
            instances.append(replace(found, target=target, translated_by=[1]))
    table = pa.Table.from_pylist(lexicon, _LEXICON) if is_bilingual else None
    return Result(pa.Table.from_pylist(candidates), table, instances)


def list_translations(reviewed):
    """Return each headword's translations, in their order."""
    found = {}
    for row in reviewed.lexicon.to_pylist():
        found.setdefault(row["headword"], []).append(row["translation"])
        assert row["rank"] == len(found[row["headword"]])
    return found


def list_statuses(reviewed):
    return {row["headword"]: row["status"] for row in reviewed.candidates.to_pylist()}
