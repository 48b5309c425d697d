"""A lexicon to browse: expressions, their translations, and sentences that show them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pyarrow as pa

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.review.page import render, script_of
from lexrel_dist.text.tagged.sentences import Sentence

EXAMPLES = 3
_TRANSLATIONS = 10
_CONTEXT_WORDS = 25

# Plain and highlighted text in turn, starting with plain.
Marked = list[str]


@dataclass(frozen=True)
class Example:
    number: int
    source: Marked
    target: Marked


@dataclass(frozen=True)
class Sense:
    """A translation, or with an empty one the occurrences that have none."""

    translation: str
    count: int
    score: float | None
    examples: list[Example]


@dataclass(frozen=True)
class Entry:
    expression: str
    figures: dict[str, Any]
    senses: list[Sense]


def entries_of(
    candidates: pa.Table,
    instances: Sequence[Occurrence],
    lexicon: pa.Table | None = None,
    spare_examples: Sequence[Occurrence] = (),
) -> list[Entry]:
    """A spare example shows a translation that no instance has."""
    showing = defaultdict(list)
    for each in instances:
        showing[each.expression, each.translation].append(each)
    for each in spare_examples:
        showing.setdefault((each.expression, each.translation), [each])
    translations = defaultdict(list)
    for row in lexicon.to_pylist() if lexicon is not None else ():
        translations[row["expression"]].append((row["translation"], row["count"], row["score"]))

    def entry(figures: dict[str, Any]) -> Entry:
        expression = figures.pop("expression")
        rows = translations[expression][:_TRANSLATIONS]
        if silent := showing[expression, ""]:
            rows.append(("", len(silent), None))
        senses = [
            # Later translations get one example each, to keep the page small.
            Sense(*row, _examples(showing[expression, row[0]], 1 if rank else EXAMPLES))
            for rank, row in enumerate(rows)
        ]
        return Entry(expression, figures, senses)

    return list(map(entry, candidates.to_pylist()))


def lexicon_report(
    title: str, entries: Sequence[Entry], total: int, codes: Sequence[str], method: str = ""
) -> bytes:
    """The rows are data that a script shows a page at a time, so that size costs little."""

    def compact(sense: Sense) -> list[Any]:
        examples = [[each.number, each.source, each.target] for each in sense.examples]
        return [sense.translation, sense.count, _rounded(sense.score), examples]

    rows = [
        [each.expression, list(map(_rounded, each.figures.values())), [*map(compact, each.senses)]]
        for each in entries
    ]
    columns = list(entries[0].figures) if entries else []
    return render(
        "mwe/reports/lexicon.html",
        title=title,
        total=total,
        method=method,
        data={"columns": columns, "codes": codes, "rows": rows},
        **script_of("mwe/reports/lexicon.js"),
    )


def _examples(instances: list[Occurrence], count: int) -> list[Example]:
    """The surest first."""
    return [
        Example(
            each.number, marked(each.source, each.words), marked(each.target, each.translated_by)
        )
        for each in sorted(instances, key=lambda each: -each.strength)[:count]
    ]


def marked(sentence: Sentence, words: Collection[int]) -> Marked:
    """Far from the words, a long sentence is cut."""
    start = max(min(words, default=0) - _CONTEXT_WORDS, 0)
    stop = min(max(words, default=_CONTEXT_WORDS) + _CONTEXT_WORDS + 1, len(sentence))
    # A contraction is printed by its first word.
    lit = {next((i for i in range(at, 0, -1) if sentence[i].text), 0) for at in words}
    pieces = ["… " * bool(start)]
    for is_lit, run in groupby(range(start, stop), lit.__contains__):
        text = "".join(sentence[at].text for at in run)
        if is_lit:
            pieces += [text.rstrip(), text[len(text.rstrip()) :]]
        else:
            pieces[-1] += text
    pieces[-1] = pieces[-1].rstrip() + " …" * (stop < len(sentence))
    return pieces


def _rounded(value: float | None) -> float | None:
    return float(f"{value:.6g}") if isinstance(value, float) else value
