"""Scoring the result of ``extract_mwe`` or ``translate_mwe``."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.delimited import unescape_cell
from lexrel_dist.files.locations import Location
from lexrel_dist.files.tables import is_text
from lexrel_dist.files.text import read_lines
from lexrel_dist.keys import report_idle_keys
from lexrel_dist.mwe.evaluation.agreement import evaluate_judgements
from lexrel_dist.mwe.evaluation.gold_lexicon import (
    comparable,
    evaluate_against_lexicon,
    read_gold_lexicon,
)
from lexrel_dist.mwe.evaluation.marked_text import MarkedText, evaluate_against_marked_text
from lexrel_dist.mwe.evaluation.word_links import LINKS, evaluate_against_links, read_links
from lexrel_dist.mwe.extraction.measures import MEASURES
from lexrel_dist.mwe.patterns.text_syntax import parse_pattern
from lexrel_dist.mwe.reports.result_files import CANDIDATES, LEXICON, OCCURRENCES, REPORT
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.review_files import list_sheets
from lexrel_dist.review.judgements import Judge, read_sheet
from lexrel_dist.review.page import render
from lexrel_dist.settings.expressions import EvaluationSettings
from lexrel_dist.store.results import RUN_RECORD, JobRecord, json_bytes, read_records
from lexrel_dist.text.glossaries import is_glossary
from lexrel_dist.text.splits import read_numbered_lines
from lexrel_dist.text.tagged.columns import detect_tagged_format

Sections = dict[str, dict[str, Any]]

_METRICS = "metrics.json"
_LINES_SAMPLED = 100
_BELOW_ANY_SCORE = -1e300


@dataclass(frozen=True)
class _Result:
    folder: Location

    @cached_property
    def record(self) -> JobRecord:
        for job, record in reversed(read_records(self.folder).items()):
            if job in ("extract_mwe", "translate_mwe") and record.settings:
                return record
        raise LexrelError(
            f"{self.folder} is not the out folder of extract_mwe or translate_mwe: it has no "
            f"{RUN_RECORD} of theirs. Pass that folder as result=."
        )

    @property
    def settings(self) -> dict[str, Any]:
        return self.record.settings

    @property
    def is_bilingual(self) -> bool:
        return "method" in self.settings

    @property
    def codes(self) -> list[str]:
        """The languages of the expressions and of any translations."""
        return [
            self.settings[key] for key in ("language", "target_language") if key in self.settings
        ]

    def rows(self, name: str) -> list[dict[str, str]]:
        """Read one of the job's tables, with each cell exactly as the job had it."""
        header, *rows = (line.rstrip("\n").split("\t") for line in read_lines(self.folder / name))
        if self.record.quotes_tables:
            rows = [list(map(unescape_cell, row)) for row in rows]
        return [dict(zip(header, row, strict=False)) for row in rows]

    def expressions(self) -> list[str]:
        return [row["expression"] for row in self.rows(CANDIDATES)]

    def figures(self) -> dict[str, Mapping[str, float | None]]:
        """Return each candidate's figures. An empty measure is the lowest, as in the ranking."""
        always = ["count", *MEASURES, *["bilingual"] * self.is_bilingual]

        def read_figures(row: dict[str, str]) -> Mapping[str, float | None]:
            names = [*always, *filter(row.get, ("termhood", "probability"))]
            return {name: float(row[name] or _BELOW_ANY_SCORE) for name in names}

        try:
            return {row["expression"]: read_figures(row) for row in self.rows(CANDIDATES)}
        except (KeyError, ValueError) as error:
            raise LexrelError(
                f"{self.folder / CANDIDATES} is not as its job wrote it ({error}), as happens when "
                "a spreadsheet saves it. Run that job again."
            ) from error

    def lemma_pairs(self) -> list[tuple[str, str]]:
        """Return each expression with each of its translations, both as lemmas."""
        rows = self.rows(LEXICON) if self.is_bilingual else []
        # In a result of release 0.2.0, the translation itself is lemmas.
        return [
            (row["expression"], row.get("translation_lemmas") or row["translation"]) for row in rows
        ]

    def spell_as(self, gold: Mapping[str, set[str]]) -> tuple[list[str], list[tuple[str, str]]]:
        """Return the expressions and the pairs, as lemmas or as printed, as ``gold`` has each."""

        def choose(listed: Collection[str], *spellings: str | None) -> str:
            given = [each for each in spellings if each]
            return next((each for each in given if comparable(each) in listed), given[0])

        entries = {}
        for row in self.rows(CANDIDATES):
            variants = row.get("variants", "").split("; ")
            expression = row["expression"]
            entries[expression] = choose(gold, expression, row.get("headword"), *variants)
        pairs = []
        for row in self.rows(LEXICON) if self.is_bilingual else []:
            entry = entries[row["expression"]]
            listed = gold.get(comparable(entry), ())
            pairs.append((entry, choose(listed, row["translation"], row.get("translation_lemmas"))))
        return list(entries.values()), pairs


def evaluate_mwe(context: RunContext[EvaluationSettings]) -> tuple[Sections, Location]:
    """Write the measures and their report. Return the measures, and where the report is."""
    settings = context.settings
    result = _Result(Location.parse(settings.result))
    if bool(settings.gold) == bool(settings.sheets):
        raise LexrelError("Pass either gold=FILE or sheets=FILE,FILE. --help has an example.")
    record = {key: getattr(settings, key) for key in ("result", "gold", "sheets", "categories")}
    record["method"] = result.settings.get("method")
    context.check_out([_METRICS, REPORT], [result.folder / REPORT])
    if settings.gold:
        sections = _against_gold(result, Location.parse(settings.gold), context)
    else:
        report_idle_keys(settings, ["categories"], "sheets=")
        sections = _against_judges(result, _judges(context))
    report = render(
        "mwe/reports/measures.html",
        title=f"Evaluation of {result.folder.name}",
        sections=sections,
        settings=record,
    )
    files = {_METRICS: json_bytes(sections | {"settings": record}), REPORT: report}
    context.write_results(files, record)
    return sections, context.out / REPORT


def _against_gold(
    result: _Result, gold: Location, context: RunContext[EvaluationSettings]
) -> Sections:
    settings = context.settings
    gold.require_file()
    lines = read_numbered_lines(gold, settings.encoding)
    is_plain = is_text(gold) and not is_glossary(gold)
    top = list(islice(read_lines(gold, settings.encoding), _LINES_SAMPLED)) if is_plain else []
    if detect_tagged_format(gold.name, "".join(top)) == "conllu":
        text = MarkedText.read(str(gold), lines, settings.categories)
        patterns = list(map(parse_pattern, result.settings["patterns_run"]))
        return evaluate_against_marked_text(
            text, patterns, result.settings["match"], result.figures()
        )
    if not any(LINKS.fullmatch(line.rpartition("\t")[2]) for line in top):
        columns = context.choose_columns(gold, is_main=True)
        lexicon = read_gold_lexicon(gold, settings.encoding, columns, result.codes)
        return evaluate_against_lexicon(lexicon, *result.spell_as(lexicon))
    if not result.is_bilingual:
        raise LexrelError(f"{gold} has word links, which judge a result of translate_mwe only.")
    # As written, since the links count even a token that cleaning removes.
    links = read_links(str(gold), enumerate(read_lines(gold, settings.encoding, "\n"), 1))
    return evaluate_against_links(result.rows(OCCURRENCES), links, result.settings["particles"])


def _judges(context: RunContext[EvaluationSettings]) -> list[Judge]:
    settings = context.settings
    return [
        read_sheet(file, settings.encoding, context.choose_columns(file, is_main=True))
        for file in list_sheets(settings.sheets or ())
    ]


def _against_judges(result: _Result, judges: list[Judge]) -> Sections:
    expressions, pairs = result.expressions(), result.lemma_pairs()
    known = {*expressions, *pairs}
    for judge in judges:
        if others := [x for x in (*judge.expressions, *judge.translations) if x not in known]:
            raise LexrelError(
                f"{judge.name} judges {others[0]!r}, which is not in {result.folder}. Pass the "
                "result that the sheet came from, and leave its lemmas as they were."
            )
    return evaluate_judgements(judges, expressions, pairs)
