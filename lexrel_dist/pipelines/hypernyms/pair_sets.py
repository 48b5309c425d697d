"""From the name of a set of pairs to its rows."""

from collections.abc import Iterable

import pyarrow as pa

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.pairs import PairFile
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS, TEST_SETS, find_pair_set
from lexrel_dist.hypernymy.datasets.variants import with_negatives
from lexrel_dist.pipelines.settings import JobSettings


def load_pairs(name: str, settings: JobSettings) -> pa.Table:
    """Return all the rows of ``open_pairs`` in one table."""
    return pa.concat_tables(open_pairs(name, settings))


def open_pairs(name: str, settings: JobSettings) -> Iterable[pa.Table]:
    """Open a file's pairs; or else a published set; or else, for ``SET@KIND``, a harder version."""
    source = Location.parse(name)
    if source.is_file():
        return PairFile(*settings.with_encoding(name))
    if published := find_pair_set(name):
        if published.language != settings.language.code:
            raise LexrelError(
                f"The set {name} is not in {settings.language.code}. "
                f"Add language={published.language}."
            )
        return [published.load(settings.downloads())]
    base, _, kind = name.rpartition("@")
    if base and (find_pair_set(base) or Location.parse(base).is_file()):
        return [with_negatives(load_labelled(base, settings), kind, settings.seed)]
    if "." in name or "/" in name:
        source.require_file()
    raise LexrelError(
        f"'{name}' is neither a file nor a published set.{did_you_mean(name, PAIR_SETS)} "
        f"The sets are {', '.join(PAIR_SETS)}."
    )


def load_labelled(name: str, settings: JobSettings) -> pa.Table:
    if "label" not in (rows := load_pairs(name, settings)).column_names:
        raise LexrelError(f"{name} has no labels. Add a label column of True and False.")
    return rows


def set_names(names: tuple[str, ...], settings: JobSettings) -> list[str]:
    """The names, with ``test_sets`` spelt out as the language's published test sets."""
    expanded = []
    for name in names:
        base, at, kind = name.partition("@")
        if base != "test_sets":
            expanded.append(name)
        elif published := TEST_SETS.get(settings.language.code):
            expanded += [f"{each}{at}{kind}" for each in published]
        else:
            raise LexrelError(f"'{settings.language.code}' has no published test sets. Name files.")
    return list(dict.fromkeys(expanded))
