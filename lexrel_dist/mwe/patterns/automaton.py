"""A pattern as Glushkov's automaton: a state for each word of the pattern, and no empty moves."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lexrel_dist.mwe.patterns.model import Edge, Group, Node, PatternError, Word

MAX_STATES = 2000


class State(NamedTuple):
    accepts: Word | Edge
    is_kept: bool
    goes_first: bool


class _Stretch(NamedTuple):
    """The states at which part of a pattern may start and end, and whether it may be skipped."""

    starts: frozenset[int] = frozenset()
    ends: frozenset[int] = frozenset()
    is_optional: bool = True


@dataclass
class Automaton:
    states: list[State] = field(default_factory=list)
    following: list[set[int]] = field(default_factory=list)
    starts: frozenset[int] = frozenset()
    ends: frozenset[int] = frozenset()

    @classmethod
    def of(cls, pattern: Group) -> "Automaton":
        automaton = cls()
        automaton.starts, automaton.ends, _ = automaton._add(pattern, False, False)
        if not any(state.is_kept for state in automaton.states):
            raise PatternError("it keeps no word")
        return automaton

    def _add(self, node: Node, ignore: bool, first: bool) -> _Stretch:
        if not isinstance(node, Group):
            self.states.append(State(node, isinstance(node, Word) and not ignore, first))
            self.following.append(set())
            state = frozenset([len(self.states) - 1])
            return _Stretch(state, state, False)
        copies = []
        for _ in range(max(node.least, 1) if node.most is None else node.most):
            copies.append(self._add_options(node, ignore or node.ignore, first or node.first))
            if max(len(self.states), len(copies)) > MAX_STATES:
                raise PatternError(f"with its repeats it is past the limit of {MAX_STATES} words")
        if node.most is None:
            self._join(copies[-1], copies[-1])
        # x{1,3} is x (x x?)?, which has fewer moves than x x? x?.
        rest = _Stretch()
        for index, copy in reversed(list(enumerate(copies))):
            rest = self._join(copy, rest)
            rest = rest._replace(is_optional=rest.is_optional or index >= node.least)
        return rest

    def _add_options(self, group: Group, ignore: bool, first: bool) -> _Stretch:
        either = _Stretch(is_optional=False)
        for option in group.options:
            sequence = _Stretch()
            for node in option:
                sequence = self._join(sequence, self._add(node, ignore, first))
            either = _Stretch(*(a | b for a, b in zip(either, sequence, strict=True)))  # type: ignore[operator]
        return either

    def _join(self, left: _Stretch, right: _Stretch) -> _Stretch:
        for state in left.ends:
            self.following[state] |= right.starts
        return _Stretch(
            left.starts | right.starts if left.is_optional else left.starts,
            left.ends | right.ends if right.is_optional else right.ends,
            left.is_optional and right.is_optional,
        )
