"""From the name of a set of pairs to its rows."""

import pyarrow as pa

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.pairs import PairFile
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS, TEST_SETS, find_pair_set
from lexrel_dist.hypernymy.datasets.unread_labels import Use
from lexrel_dist.hypernymy.datasets.variants import with_negatives
from lexrel_dist.hypernymy.taxonomy.rdf_files import is_linked_data
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.common import JobSettings


def load_pairs(name: str, context: RunContext[JobSettings], use: Use = Use.NEUTRAL) -> pa.Table:
    """Return all the rows of ``open_pairs`` in one table."""
    pairs = open_pairs(name, context, use)
    return pairs.read_whole()[0] if isinstance(pairs, PairFile) else pairs


def open_pairs(
    name: str, context: RunContext[JobSettings], use: Use = Use.NEUTRAL
) -> PairFile | pa.Table:
    """Open a file's pairs; or else a published set; or else, for ``SET@KIND``, a harder version."""
    source = Location.parse(name)
    if source.is_file() and is_linked_data(source):
        from lexrel_dist.hypernymy.taxonomy.reading import read_linked_pairs  # It imports networkx.

        return read_linked_pairs(source, context.settings.language.code)
    if source.is_file():
        return PairFile.open(*context.user_table(name, is_main=True), use)
    if published := find_pair_set(name):
        if published.language != context.settings.language.code:
            raise LexrelError(
                f"The set {name} is not in {context.settings.language.code}. "
                f"Add language={published.language}."
            )
        return published.load(context.downloads)
    base, _, kind = name.rpartition("@")
    if base and (find_pair_set(base) or Location.parse(base).is_file()):
        return with_negatives(load_labelled(base, context), kind, context.settings.seed)
    if "." in name or "/" in name:
        source.require_file()
    raise LexrelError(
        f"'{name}' is neither a file nor a published set.{did_you_mean(name, PAIR_SETS)} "
        f"The sets are {', '.join(PAIR_SETS)}."
    )


def load_labelled(name: str, context: RunContext[JobSettings]) -> pa.Table:
    """Return the rows of a set, which must have labels."""
    if "label" not in (rows := load_pairs(name, context, Use.MEASURE)).column_names:
        raise LexrelError(
            f"{name} has no labels. Add a label column of True and False or, if it has one under "
            "another heading, pass columns=label=HEADING."
        )
    return rows


def set_names(names: tuple[str, ...], context: RunContext[JobSettings]) -> list[str]:
    """The names, with ``test_sets`` spelt out as the language's published test sets."""
    expanded = []
    for name in names:
        base, at, kind = name.partition("@")
        if base != "test_sets":
            expanded.append(name)
        elif published := TEST_SETS.get(context.settings.language.code):
            expanded += [f"{each}{at}{kind}" for each in published]
        else:
            raise LexrelError(
                f"'{context.settings.language.code}' has no published test sets. Name files."
            )
    return list(dict.fromkeys(expanded))
