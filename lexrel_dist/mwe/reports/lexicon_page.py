"""A lexicon to browse: expressions, their translations, and sentences that show them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pyarrow as pa

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.review.page import load_script, render
from lexrel_dist.text.tagged.sentences import Sentence

EXAMPLES = 3
_TRANSLATIONS = 10
_CONTEXT_WORDS = 25

# Plain and highlighted text in turn, starting with plain.
Marked = list[str]


@dataclass(frozen=True)
class Example:
    """A numbered sentence and its translation, with the expression highlighted in each."""

    number: int
    source: Marked
    target: Marked


@dataclass(frozen=True)
class Sense:
    """One translation of an expression. An empty one stands for untranslated occurrences."""

    translation: str
    count: int
    score: float | None
    examples: list[Example]


@dataclass(frozen=True)
class Entry:
    """An expression with its count and measures (``figures``) and its translations."""

    expression: str
    figures: dict[str, Any]
    senses: list[Sense]


def build_entries(
    candidates: pa.Table,
    instances: Sequence[Occurrence],
    lexicon: pa.Table | None = None,
    spare_examples: Sequence[Occurrence] = (),
) -> list[Entry]:
    """Return an entry for each candidate, with its translations and example sentences.

    ``spare_examples`` are used for the translations that none of ``instances`` has.
    """
    by_translation = defaultdict(list)
    for each in instances:
        by_translation[each.expression, each.translation].append(each)
    for each in spare_examples:
        by_translation.setdefault((each.expression, each.translation), [each])
    translations = defaultdict(list)
    for row in lexicon.to_pylist() if lexicon is not None else ():
        translations[row["expression"]].append((row["translation"], row["count"], row["score"]))

    def entry(figures: dict[str, Any]) -> Entry:
        expression = figures.pop("expression")
        rows = translations[expression][:_TRANSLATIONS]
        if untranslated := by_translation[expression, ""]:
            rows.append(("", len(untranslated), None))
        senses = []
        for rank, (translation, count, score) in enumerate(rows):
            # Later translations get one example each, to keep the page small.
            example_count = EXAMPLES if rank == 0 else 1
            examples = _choose_examples(by_translation[expression, translation], example_count)
            senses.append(Sense(translation, count, score, examples))
        return Entry(expression, figures, senses)

    return list(map(entry, candidates.to_pylist()))


def render_lexicon_report(
    title: str, entries: Sequence[Entry], total: int, codes: Sequence[str], method: str = ""
) -> bytes:
    """Render the lexicon as an HTML page.

    The entries are embedded as data that a script shows a page at a time, so that a large lexicon
    stays quick to browse.
    """

    def compact(sense: Sense) -> list[Any]:
        examples = [[each.number, each.source, each.target] for each in sense.examples]
        return [sense.translation, sense.count, _round_figure(sense.score), examples]

    rows = []
    for entry in entries:
        figures = [_round_figure(value) for value in entry.figures.values()]
        senses = [compact(sense) for sense in entry.senses]
        rows.append([entry.expression, figures, senses])
    columns = list(entries[0].figures) if entries else []
    return render(
        "mwe/reports/lexicon.html",
        title=title,
        total=total,
        method=method,
        data={"columns": columns, "codes": codes, "rows": rows},
        **load_script("mwe/reports/lexicon.js"),
    )


def _choose_examples(instances: list[Occurrence], count: int) -> list[Example]:
    """Return the ``count`` occurrences with the surest translations, as examples."""
    return [
        Example(
            each.number, marked(each.source, each.words), marked(each.target, each.translated_by)
        )
        for each in sorted(instances, key=lambda each: -each.strength)[:count]
    ]


def marked(sentence: Sentence, words: Collection[int]) -> Marked:
    """Return a sentence with ``words`` highlighted, cut short where it runs far from them."""
    start = max(min(words, default=0) - _CONTEXT_WORDS, 0)
    stop = min(max(words, default=_CONTEXT_WORDS) + _CONTEXT_WORDS + 1, len(sentence))
    highlighted = {_printed_by(sentence, at) for at in words}
    pieces = ["… " if start else ""]
    for is_highlighted, run in groupby(range(start, stop), highlighted.__contains__):
        text = "".join(sentence[at].text for at in run)
        if is_highlighted:
            pieces += [text.rstrip(), text[len(text.rstrip()) :]]
        else:
            pieces[-1] += text
    pieces[-1] = pieces[-1].rstrip()
    if stop < len(sentence):
        pieces[-1] += " …"
    return pieces


def _printed_by(sentence: Sentence, word: int) -> int:
    """Return the token that prints a word: the word itself, or the first of its contraction."""
    return next((at for at in range(word, 0, -1) if sentence[at].text), 0)


def _round_figure(value: float | None) -> float | None:
    return float(f"{value:.6g}") if isinstance(value, float) else value
