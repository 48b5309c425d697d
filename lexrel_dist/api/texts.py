"""Texts that a program hands over in memory: a string, a list, a DataFrame or an Arrow table."""

from collections.abc import Iterable
from typing import Any

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.headers import match_headings
from lexrel_dist.hypernymy.datasets.frames import TABLES, convert_to_text, split_table
from lexrel_dist.text.parallel import Codes
from lexrel_dist.text.parallel.two_columns import make_parallel_layout

_TEXT_HEADINGS = ("text", "sentence")


def convert_texts(given: Any, key: str) -> list[str]:
    """Return the strings of a list, or of a table's only column or the one named ``text``."""
    if isinstance(given, TABLES):
        headings, columns = split_table(given)
        named = [at for at, heading in enumerate(headings) if heading.lower() in _TEXT_HEADINGS]
        if len(named) != 1 and len(headings) != 1:
            raise LexrelError(
                f"{key}: cannot tell which column holds the text ({', '.join(headings)}). Name it "
                "text, or pass that column alone."
            )
        given = columns[named[0] if named else 0]
    if not isinstance(given, Iterable):
        raise LexrelError(f"{key}={given} is not valid. Pass a list of strings.")
    return convert_to_text([given] if isinstance(given, str) else given, key).to_pylist()


def convert_sides(source: Any, target: Any, codes: Codes) -> tuple[list[str], list[str]]:
    """Return both sides, which come apart, as a table that names them, or as a list of pairs."""
    if target is None:
        source, target = _split_sides(source, codes)
    sources, targets = convert_texts(source, "source"), convert_texts(target, "target")
    if len(sources) != len(targets):
        raise LexrelError(
            f"source has {len(sources):,} sentences and target has {len(targets):,}. Pass an "
            "empty string where a sentence has no translation."
        )
    return sources, targets


def _split_sides(both: Any, codes: Codes) -> tuple[Any, Any]:
    if isinstance(both, TABLES):
        headings, columns = split_table(both)
        roles = match_headings(headings, make_parallel_layout(codes))
        if not roles:
            raise LexrelError(
                f"source: cannot tell the sentence from its translation ({', '.join(headings)}). "
                f"Name the columns {codes[0]} and {codes[1]}, or pass the two columns apart."
            )
        return columns[roles["source"]], columns[roles["target"]]
    pairs = list(both) if isinstance(both, Iterable) else [both]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise LexrelError("source is one side of a parallel text. Pass its translation as target.")
    return [first for first, _ in pairs], [second for _, second in pairs]
