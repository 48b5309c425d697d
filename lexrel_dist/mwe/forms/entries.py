"""Dictionary forms for the tables of candidates and of translations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import pyarrow as pa

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.forms.noun_phrases import choose_noun_phrase
from lexrel_dist.mwe.forms.printing import Entry
from lexrel_dist.mwe.forms.rules import FormRules, load_form_rules
from lexrel_dist.mwe.forms.sightings import SAMPLE_SIZE, Sightings, collect_sightings
from lexrel_dist.mwe.forms.verb_phrases import choose_verb_phrase, is_verbal
from lexrel_dist.text.tagged.sentences import Sentences

HEADWORD_COLUMNS = ["headword", "part_of_speech", "gender"]
_SENTENCES_AT_ONCE = 2000
_LEXICON_COLUMNS = [
    "headword",
    "translation_lemmas",
    "translation_part_of_speech",
    "translation_gender",
]


class HasCode(Protocol):
    """A language, of which only the code matters here."""

    @property
    def code(self) -> str: ...


def add_headwords(
    candidates: pa.Table, occurrences: pa.Table, parts: Iterable[Sentences], rules: FormRules
) -> pa.Table:
    """Add ``HEADWORD_COLUMNS`` to the candidates, from their occurrences in the text's parts."""
    entries = choose_entries(occurrences, parts, rules)
    rows = [entries[expression] for expression in candidates["expression"].to_pylist()]
    for at, name in enumerate(HEADWORD_COLUMNS):
        column = pa.array([row[at] for row in rows], pa.string())
        candidates = candidates.append_column(name, column)
    return candidates


def choose_entries(
    occurrences: pa.Table, parts: Iterable[Sentences], rules: FormRules
) -> dict[str, Entry]:
    """Return the entry of each expression. The arguments are those of ``collect_sightings``."""
    return {
        expression: _choose_entry(sightings, rules)
        for expression, sightings in collect_sightings(occurrences, parts)
    }


def add_dictionary_forms(
    lexicon: pa.Table,
    candidates: pa.Table,
    occurrences: Iterable[Occurrence],
    language: HasCode,
    sums_scores: bool = True,
) -> pa.Table:
    """Put each translation in its dictionary form, and add the headwords and the grammar.

    ``language`` is that of the translations, and ``occurrences`` must include any spare examples.
    Translations of an expression that get the same form become one row, with the lemmas of the
    better one. Their counts add up, and so do their scores if ``sums_scores``, which suits shares.
    """
    entries = choose_translations(occurrences, load_form_rules(language.code))
    headwords = dict(
        zip(candidates["expression"].to_pylist(), candidates["headword"].to_pylist(), strict=True)
    )
    by_expression: dict[str, dict[str, dict[str, Any]]] = {}
    for row in lexicon.to_pylist():
        expression, lemmas = row["expression"], row["translation"]
        entry = entries.get((expression, lemmas), Entry(lemmas, "other"))
        added = [headwords[expression], lemmas, entry.part_of_speech, entry.gender]
        row |= dict(zip(_LEXICON_COLUMNS, added, strict=True), translation=entry.form)
        better = by_expression.setdefault(expression, {}).setdefault(entry.form.casefold(), row)
        if better is not row:
            _merge_into(better, row, sums_scores)

    rows = []
    for translations in by_expression.values():
        rows += _rank(list(translations.values()))
    schema = pa.schema([*lexicon.schema, *(pa.field(n, pa.string()) for n in _LEXICON_COLUMNS)])
    return pa.Table.from_pylist(rows, schema)


def choose_translations(
    occurrences: Iterable[Occurrence], rules: FormRules
) -> dict[tuple[str, str], Entry]:
    """Return the entry for each pair of an expression and the lemmas of a translation."""
    seen: Counter[tuple[str, str]] = Counter()
    keys: dict[tuple[str, str], str] = {}
    sample: list[Occurrence] = []
    names = []
    for each in occurrences:
        pair = (each.expression, each.translation)
        if each.translated_by and seen[pair] < SAMPLE_SIZE:
            seen[pair] += 1
            sample.append(each)
            names.append(keys.setdefault(pair, str(len(keys))))
    table = pa.table(
        {
            "expression": names,
            "sentence": range(1, len(sample) + 1),
            "words": [list(each.translated_by) for each in sample],
        }
    )
    starts = range(0, len(sample), _SENTENCES_AT_ONCE)
    batches = (sample[start : start + _SENTENCES_AT_ONCE] for start in starts)
    parts = (Sentences.of(each.target for each in batch) for batch in batches)
    entries = choose_entries(table, parts, rules)
    return {pair: entries[key] for pair, key in keys.items()}


def _choose_entry(sightings: Sightings, rules: FormRules) -> Entry:
    verbal = [each for each in sightings if is_verbal(each[0], rules)]
    if verbal and 2 * sum(n for _, n in verbal) > sum(n for _, n in sightings):
        return choose_verb_phrase(verbal, rules)
    return choose_noun_phrase(sightings, rules)


def _merge_into(better: dict[str, Any], other: dict[str, Any], sums_scores: bool) -> None:
    """Add a row's evidence to a better row that has the same form."""
    better["count"] += other["count"]
    if sums_scores:
        better["score"] = round(better["score"] + other["score"], 6)
        better["has_grown"] = True
    if better.get("confidence") is not None:
        better["confidence"] = max(better["confidence"], other["confidence"])


def _rank(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Number an expression's translations, in their old order unless a score has grown."""
    if any(row.get("has_grown") for row in rows):
        rows = sorted(rows, key=lambda row: -row["score"])
    return [row | {"rank": rank} for rank, row in enumerate(rows, 1)]
