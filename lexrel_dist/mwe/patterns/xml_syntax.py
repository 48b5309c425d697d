"""mwetoolkit's XML patterns."""

import unicodedata
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element

from lexrel_dist.mwe.patterns.model import (
    ATTRIBUTES,
    Condition,
    Edge,
    Group,
    Node,
    PatternError,
    Word,
    repetitions,
    truth,
)


def pattern_from(element: Element) -> Group:
    node = _node(element)
    return node if isinstance(node, Group) else Group(((node,),))


def _node(element: Element) -> Node:
    if element.tag == "w":
        return _word(element)
    if element.tag not in ("pat", "either"):
        raise PatternError.unsupported(element.tag)
    _allow(element, ("id", "repeat", "ignore", "first", "anchor_start", "anchor_end"))
    if not (nodes := tuple(map(_node, element))):
        raise PatternError(f"a <{element.tag}> is empty")

    def flag(name: str) -> bool:
        return truth(name, element.get(name, "false"))

    options = (nodes,) if element.tag == "pat" else tuple((node,) for node in nodes)
    least, most = repetitions(element.get("repeat", "{1}"))
    group = Group(options, least, most, flag("ignore"), flag("first"))
    start, end = (Edge("^"),) * flag("anchor_start"), (Edge("$"),) * flag("anchor_end")
    return Group(((*start, group, *end),)) if start or end else group


def _word(element: Element) -> Word:
    _allow(element, ("id", "neg", *ATTRIBUTES))
    negated = element.get("neg", "").replace(":", " ").split()
    if absent := [name for name in negated if name not in element.attrib]:
        raise PatternError(f"a <w> negates {absent[0]}, which it does not have")
    conditions = list(_conditions(element, negated))
    for child in element:
        if child.tag != "neg":
            raise PatternError.unsupported(child.tag)
        _allow(child, ATTRIBUTES)
        conditions += _conditions(child, negated=ATTRIBUTES)
    return Word(tuple(conditions))


def _conditions(element: Element, negated: Collection[str]) -> Iterator[Condition]:
    for name in ATTRIBUTES:
        if value := unicodedata.normalize("NFC", element.get(name, "")):
            yield Condition.literal(name, value, name in negated)


def _allow(element: Element, names: Collection[str]) -> None:
    if others := [name for name in element.attrib if name not in names]:
        raise PatternError.unsupported(others[0])
