"""Corpora in each format, and the plainest possible way to count them."""

import bz2
import io
import json
import random
from collections import Counter
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq

DUMP_OPENS = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n'
DUMP_CLOSES = "</mediawiki>\n"


def random_documents(count, seed=0, words=60):
    draw = random.Random(seed)
    vocabulary = [a + b + c for a in "bçdfgjlmnp" for b in "aéiõ" for c in "rstv"][:words]
    weights = [1 / rank for rank in range(1, words + 1)]
    return [
        " ".join(draw.choices(vocabulary, weights, k=draw.randint(8, 40))) for _ in range(count)
    ]


def page(text, namespace=0, redirect=False):
    return (
        f"  <page>\n    <title>T</title>\n    <ns>{namespace}</ns>\n"
        + ('    <redirect title="U" />\n' if redirect else "")
        + f"    <revision><text>{escape(text)}</text></revision>\n  </page>\n"
    )


def multistream(documents):
    pages = ["".join(map(page, documents[at : at + 5])) for at in range(0, len(documents), 5)]
    return b"".join(bz2.compress(text.encode()) for text in (DUMP_OPENS, *pages, DUMP_CLOSES))


def parquet(documents):
    sink = io.BytesIO()
    pq.write_table(pa.table({"id": range(len(documents)), "text": documents}), sink, 7)
    return sink.getvalue()


WRITERS = {
    "plain.txt": lambda documents: "".join(f"{text}\n" for text in documents).encode(),
    "lines.jsonl": lambda documents: "\n".join(json.dumps({"text": t}) for t in documents).encode(),
    "wiki_00": lambda documents: "".join(
        f'<doc id="1" url="u" title="A &amp; B">\nA &amp; B\n\n{text}\n</doc>\n'
        for text in documents
    ).encode(),
    "wiki_01": lambda documents: "".join(
        json.dumps({"id": "1", "title": "T", "text": f"T\n\n{text}"}) + "\n" for text in documents
    ).encode(),
    "dump.xml": lambda documents: (
        DUMP_OPENS + "".join(map(page, documents)) + DUMP_CLOSES
    ).encode(),
    "multistream.xml.bz2": multistream,
    "table.parquet": parquet,
}


def brute_force(documents, window):
    return Counter(
        (word, context)
        for words in documents
        for i, word in enumerate(words)
        for j, context in enumerate(words)
        if 0 < abs(i - j) <= window
    )


def read_cells(folder):
    rows = pq.read_table(folder / "cooccurrences").to_pylist()
    cells = {(row["word"], row["context"]): row["count"] for row in rows}
    assert len(cells) == len(rows)
    return cells
