"""Dictionary forms for the tables of candidates and of translations."""

from collections import Counter, defaultdict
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
from lexrel_dist.text.tagged.tags import VERBS

HEADWORD_COLUMNS = ["headword", "part_of_speech", "gender"]
_SENTENCES_AT_ONCE = 2000
_Row = dict[str, Any]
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
) -> pa.Table:
    """Put each translation in its dictionary form, and add the headwords and the grammar.

    ``language`` is that of the translations, and ``occurrences`` must include any spare examples.
    Translations of an expression that get the same form become one row, with the lemmas of the
    better one. Their counts add up. Where there is a ``confidence``, the scores are shares and add
    up too. The dissertation's methods have none, and keep their scores and their order.
    """
    entries = choose_translations(occurrences, load_form_rules(language.code))
    headwords = dict(
        zip(candidates["expression"].to_pylist(), candidates["headword"].to_pylist(), strict=True)
    )
    by_expression: dict[str, dict[str, list[_Row]]] = defaultdict(lambda: defaultdict(list))
    for row in lexicon.to_pylist():
        expression, lemmas = row["expression"], row["translation"]
        entry = entries.get((expression, lemmas), Entry(lemmas, "other"))
        added = [headwords[expression], lemmas, entry.part_of_speech, entry.gender]
        row |= dict(zip(_LEXICON_COLUMNS, added, strict=True), translation=entry.form)
        by_expression[expression][entry.form.casefold()].append(row)

    rows = []
    for by_form in by_expression.values():
        merged = [_merge_rows(alike) for alike in by_form.values()]
        has_merged = any(len(alike) > 1 for alike in by_form.values())
        if has_merged and merged[0].get("confidence") is not None:
            merged.sort(key=lambda row: -row["score"])
        rows += [row | {"rank": rank} for rank, row in enumerate(merged, 1)]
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
            "words": [_leave_out_articles(each, rules) for each in sample],
        }
    )
    starts = range(0, len(sample), _SENTENCES_AT_ONCE)
    batches = (sample[start : start + _SENTENCES_AT_ONCE] for start in starts)
    parts = (Sentences.of(each.target for each in batch) for batch in batches)
    entries = choose_entries(table, parts, rules)
    return {pair: entries[key] for pair, key in keys.items()}


def _choose_entry(sightings: Sightings | str, rules: FormRules) -> Entry:
    if isinstance(sightings, str):
        return Entry(sightings, "other")
    verbal = [each for each in sightings if is_verbal(each[0], rules)]
    if verbal and 2 * sum(n for _, n in verbal) > sum(n for _, n in sightings):
        return choose_verb_phrase(verbal, rules)
    return choose_noun_phrase(sightings, rules)


def _leave_out_articles(occurrence: Occurrence, rules: FormRules) -> list[int]:
    """Return a translation's positions, less any article after its verb: that is voted on anew."""
    target, positions = occurrence.target, list(occurrence.translated_by)
    if target[positions[0]].upos not in VERBS:
        return positions
    articles = [
        at
        for at in positions[1:-1]
        if target[at].upos == "DET" and target[at].form.lower() in rules.articles
    ]
    return [at for at in positions if at not in articles]


def _merge_rows(alike: Sequence[_Row]) -> _Row:
    """Make one row of those that have the same form, the best of which comes first."""
    merged = alike[0] | {"count": sum(row["count"] for row in alike)}
    if merged.get("confidence") is not None:
        merged["score"] = round(sum(row["score"] for row in alike), 6)
        merged["confidence"] = max(row["confidence"] for row in alike)
    return merged
