"""mwetoolkit's textual patterns: ``[lemma=dar] []{repeat=* ignore=true} [pos~/N.*/]``."""

import re
from dataclasses import replace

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

_MAX_NESTING = 50
_CONDITION = r"""(\w+)\s*(!?)(?:~\s*/((?:\\.|[^\\/])*)/|=\s*("[^"]*"|'[^']*'|[^\s\]]+))"""
_FLAG = r"""(\w+)\s*=\s*["']?(\{[^{}]*\}|[^\s{}"']+)["']?"""


def parse_pattern(text: str) -> Group:
    reader = _Reader(text)
    pattern = reader.options(depth=0)
    reader.expect("$", "'[' or '('")
    return pattern


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def options(self, depth: int) -> Group:
        if depth > _MAX_NESTING:
            raise PatternError(f"parentheses are nested past the limit of {_MAX_NESTING}")
        options = [self._sequence(depth)]
        while self._take(r"\|"):
            options.append(self._sequence(depth))
        only, *others = (node for option in options for node in option)
        return only if isinstance(only, Group) and not others else Group(tuple(options))

    def expect(self, regex: str, wanted: str) -> re.Match[str]:
        if found := self._take(regex):
            return found
        rest = self._text[self._at :].strip()
        raise PatternError(f"expected {wanted} at " + (f"'{rest[:30]}'" if rest else "the end"))

    def _sequence(self, depth: int) -> tuple[Node, ...]:
        nodes: list[Node] = []
        opening: re.Match[str] | None = self.expect(r"[\[(^$]", "'[' or '('")
        while opening:
            if opening[0] == "[":
                nodes.append(self._with_flags(self._word()))
            elif opening[0] == "(":
                group = self.options(depth + 1)
                self.expect(r"\)", "')'")
                nodes.append(self._with_flags(group))
            else:
                nodes.append(Edge("^" if opening[0] == "^" else "$"))
            opening = self._take(r"[\[(^$]")
        return tuple(nodes)

    def _word(self) -> Word:
        conditions = []
        while not self._take(r"\]"):
            name, negation, regex, value = self.expect(_CONDITION, "lemma=… or ']'").groups()
            if not (attribute := next((each for each in ATTRIBUTES if each == name), None)):
                raise PatternError.unsupported(name)
            if regex is None:
                value = re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
                conditions.append(Condition.literal(attribute, value, bool(negation)))
            else:
                conditions.append(Condition(attribute, regex, bool(negation)))
        return Word(tuple(conditions))

    def _with_flags(self, node: Node) -> Node:
        is_plain = isinstance(node, Group) and node == Group(node.options)
        group = node if isinstance(node, Group) and is_plain else Group(((node,),))
        if shorthand := self._take(r"[*+?]|\{[\d, ]+\}"):
            return Group(group.options, *repetitions(shorthand[0]))
        if not self._take(r"\{"):
            return node
        while not self._take(r"\}"):
            name, value = self.expect(_FLAG, "repeat=…, ignore=true or '}'").groups()
            if name == "repeat":
                group = Group(group.options, *repetitions(value), group.ignore, group.first)
            elif name == "ignore":
                group = replace(group, ignore=truth(name, value))
            elif name == "first":
                group = replace(group, first=truth(name, value))
            elif name != "id":  # A name is harmless, since nothing can refer to it.
                raise PatternError.unsupported(name)
        return group

    def _take(self, regex: str) -> re.Match[str] | None:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        if found := re.compile(regex).match(self._text, self._at):
            self._at = found.end()
        return found
