"""A lexicon as a termbase, in TBX (ISO 30042:2008)."""

from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pyarrow as pa

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def render_tbx(lexicon: pa.Table, codes: Sequence[str]) -> bytes:
    """Return a termbase with an entry for each expression, and its translations best first."""
    root = Element("martif", {"type": "TBX", _LANGUAGE: codes[0]})
    header = SubElement(root, "martifHeader")
    origin = SubElement(SubElement(header, "fileDesc"), "sourceDesc")
    SubElement(origin, "p").text = "Extracted from a parallel text by lexrel-dist. Not reviewed."
    body = SubElement(SubElement(root, "text"), "body")
    by_expression = groupby(lexicon.to_pylist(), lambda row: row["expression"])
    for number, (expression, rows) in enumerate(by_expression, 1):
        entry = SubElement(body, "termEntry", id=f"e{number}")
        source, target = (SubElement(entry, "langSet", {_LANGUAGE: code}) for code in codes)
        SubElement(SubElement(source, "tig"), "term").text = expression
        for row in rows:
            term = SubElement(target, "tig")
            SubElement(term, "term").text = row["translation"]
            note = f"rank {row['rank']}, count {row['count']}, score {row['score']}"
            SubElement(term, "note").text = note
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
