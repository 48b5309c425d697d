"""Finding Hearst pairs in a part of the corpus, and adding them up."""

import zlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.hypernymy.hearst.grammar import Grammar
from lexrel_dist.hypernymy.hearst.tagging import tag
from lexrel_dist.store.stages import Draft, Part, Stored
from lexrel_dist.tasks.reading import texts_of
from lexrel_dist.tasks.selecting import Block

_TEXTS = ("hyponym", "hypernym", "pattern", "sentence")
_MATCHES = pa.schema({"row": pa.int64(), "hash": pa.int64()} | dict.fromkeys(_TEXTS, pa.string()))


def find_matches(part: Part, grammar: Grammar, model: str, draft: Draft) -> None:
    """In every document, duplicate or not, so that the result depends on this part alone."""
    found = [(row, s) for row, text in enumerate(texts_of(part)) for s in grammar.sentences(text)]
    tagged = tag(model, (sentence for _, sentence in found))
    rows = [
        {"row": row, "hash": zlib.crc32(match.hyponym.encode()), "sentence": sentence}
        | match._asdict()
        for (row, sentence), tokens in zip(found, tagged, strict=True)
        for match in grammar.matches(tokens)
    ]
    draft.add(pa.Table.from_pylist(rows, _MATCHES))
    draft.totals.update(sentences=len(found), matches=len(rows))


def keep_matches(block: Block, matches: Sequence[Stored], draft: Draft) -> None:
    """Those in the documents that the corpus keeps."""
    tables = []
    for (_, lengths), stored in zip(block.kept_lengths(), matches, strict=True):
        table = stored.read()
        tables.append(table.filter(lengths[table["row"].to_numpy()] > 0))
        draft.dropped["matches: in a duplicate, or past max_words"] += len(table) - len(tables[-1])
    draft.add(pa.concat_tables(tables))


def sum_matches(
    kept: Sequence[Stored], owner: int, owners: int, samples: int, draft: Draft
) -> None:
    """The pairs whose hyponym this task owns, commonest first, and their first sentences."""
    tables = (stored.read() for stored in kept)
    ours = pa.concat_tables(t.filter(t["hash"].to_numpy() % owners == owner) for t in tables)
    numbered = ours.select(["hyponym", "hypernym"]).append_column("row", [np.arange(len(ours))])
    pairs = numbered.group_by(["hyponym", "hypernym"], use_threads=False).aggregate(
        [("row", "count"), ("row", "list")]
    )
    pairs = pairs.rename_columns({"row_count": "count"}).sort_by(
        [("count", "descending"), ("hyponym", "ascending"), ("hypernym", "ascending")]
    )
    first_rows = pc.list_flatten(pc.list_slice(pairs["row_list"], 0, samples))
    draft.add(pairs.select(["hyponym", "hypernym", "count"]), "counts")
    draft.add(ours.select(_TEXTS).take(first_rows), "examples")
    draft.totals.update(pairs=len(pairs), matches=len(ours))
