"""Finding patterns in tagged sentences, in time linear in their length whatever the gaps."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Literal

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.mwe.patterns.automaton import Automaton
from lexrel_dist.mwe.patterns.model import Condition, Edge, Group, Word
from lexrel_dist.text.tagged.sentences import Sentences

Extent = Literal["shortest", "longest"]
Flags = NDArray[np.bool_]

MOST_WORDS = 32
MATCHES = pa.schema({"row": pa.int64(), "expression": pa.string(), "words": pa.list_(pa.int32())})


def find_matches(sentences: Sentences, patterns: Sequence[Group], extent: Extent) -> pa.Table:
    """Return the matches that count as occurrences: those of ``find_all_matches``, less repeats."""
    return drop_repeats(find_all_matches(sentences, patterns, extent))


def find_all_matches(sentences: Sentences, patterns: Sequence[Group], extent: Extent) -> pa.Table:
    """Return each pattern's match from each start, in the order of the text.

    A match must keep from one to ``MOST_WORDS`` words.

    ``words`` are indices into the sentence at ``row``, in the order of the expression. Words
    that several patterns or starts find count once.
    """
    text = _Text(sentences)
    found: dict[tuple[int, ...], list[int]] = {}
    for pattern in patterns:
        for tokens in text.matches(Automaton.of(pattern), extent):
            found.setdefault(tuple(sorted(tokens)), tokens)
    tokens = pa.array([found[key] for key in sorted(found)], pa.list_(pa.int64()))
    flat = tokens.flatten().to_numpy()
    offsets = tokens.offsets
    rows = np.searchsorted(sentences.starts, flat, "right") - 1
    lemmas = pa.ListArray.from_arrays(offsets, sentences.column("lemma").take(flat))
    words = pa.ListArray.from_arrays(offsets, (flat - sentences.starts[rows]).astype(np.int32))
    match_rows = rows[offsets.to_numpy()[:-1]]
    return pa.table([match_rows, pc.binary_join(lemmas, " "), words], MATCHES)


def drop_repeats(matches: pa.Table) -> pa.Table:
    """Drop each match that uses a token as a closer match of the same expression does.

    *Fez e fará a entrega* has one *entrega*, and so one *fazer entrega*. No expression then occurs
    more often than one of its words. A token may still be the last word of one occurrence and the
    first of the next, since *a a a* has the bigram *a a* twice.
    """
    if not len(matches):
        return matches
    words = matches["words"].combine_chunks()
    starts = words.offsets.to_numpy()
    positions = words.flatten().to_numpy()
    match_of = pc.list_parent_indices(words).to_numpy()
    expressions = matches["expression"].combine_chunks().dictionary_encode().indices.to_numpy()

    # A use is one token as the first, the second or a later word of one expression.
    slots = np.arange(len(positions)) - starts[match_of]
    tokens = matches["row"].to_numpy()[match_of] * (int(positions.max()) + 1) + positions
    roles = expressions[match_of].astype(np.int64) * MOST_WORDS + slots
    token_ids = pa.array(tokens).dictionary_encode().indices.to_numpy()
    uses = pa.array(roles * len(tokens) + token_ids).dictionary_encode().indices.to_numpy()
    rivals = np.unique(match_of[np.bincount(uses)[uses] > 1])

    leftmost = np.minimum.reduceat(positions, starts[:-1])
    spans = np.maximum.reduceat(positions, starts[:-1]) - leftmost
    is_kept = np.ones(len(matches), bool)
    taken: set[int] = set()
    for match in rivals[np.argsort(spans[rivals], kind="stable")]:
        own_uses = uses[starts[match] : starts[match + 1]].tolist()
        if taken.isdisjoint(own_uses):
            taken.update(own_uses)
        else:
            is_kept[match] = False
    return matches.filter(is_kept)


class _Text:
    """The tokens end to end, with a mark before and after each sentence."""

    def __init__(self, sentences: Sentences) -> None:
        self._bounds = sentences.starts + 2 * np.arange(len(sentences) + 1)
        self._edges = {"^": self._bounds[:-1], "$": self._bounds[1:] - 1}
        self._is_word = np.ones(self._bounds[-1], bool)
        self._is_word[np.concatenate(list(self._edges.values()))] = False
        self._token_at = np.cumsum(self._is_word) - 1
        self._encoded = cache(lambda name: sentences.column(name).dictionary_encode())
        self._satisfying = cache(self._find_satisfying)

    def matches(self, automaton: Automaton, extent: Extent) -> Iterator[list[int]]:
        """Return the tokens that each match keeps, in the order of the expression."""
        nodes, is_kept, goes_first = zip(*automaton.states, strict=True)
        is_end = [state in automaton.ends for state in range(len(nodes))]
        distinct = list(dict.fromkeys(nodes))
        following = [sorted(each) for each in automaton.following]

        accepted = np.stack([self._accepted_by(node) for node in distinct])
        node_of = np.array([distinct.index(node) for node in nodes])
        flags = np.array([is_kept, goes_first, is_end])
        starts = np.array(sorted(automaton.starts))
        moves = np.array([state for each in following for state in each], np.int64)
        first_move = np.cumsum([0, *map(len, following)])
        places, ends = _scan(
            accepted, node_of, flags, starts, moves, first_move, self._bounds, extent == "longest"
        )
        tokens = self._token_at[places].tolist()
        return (tokens[start:stop] for start, stop in pairwise(ends.tolist()))

    def _accepted_by(self, node: Word | Edge) -> Flags:
        """Tell, for each place in the text, whether the node matches there."""
        accepted = np.zeros(len(self._is_word), bool)
        if isinstance(node, Edge):
            accepted[self._edges[node.mark]] = True
        else:
            accepted[self._is_word] = np.all([*map(self._satisfying, node.conditions)], axis=0)
        return accepted

    def _find_satisfying(self, condition: Condition) -> Flags:
        """Tell, for each token, whether it meets the condition."""
        column = self._encoded("form" if condition.attribute == "surface" else condition.attribute)
        matches = map(re.compile(condition.regex).fullmatch, column.dictionary.to_pylist())
        # The regular expression runs once for each distinct value, not once for each token.
        is_satisfied = np.fromiter(map(bool, matches), bool) != condition.negated
        return is_satisfied[column.indices]


@numba.njit(cache=True)
def _scan(
    accepted: Any,
    node_of: Any,
    flags: Any,
    starts: Any,
    moves: Any,
    first_move: Any,
    bounds: Any,
    longest: bool,
) -> tuple[Any, Any]:
    """Return the kept places of all matches end to end, and where each match ends among them.

    ``accepted[node_of[state], place]`` tells whether a state matches at a place. The states that
    may follow it are ``moves[first_move[state]:first_move[state + 1]]``.

    Going backwards, each pair of a place and a state learns the best end that it can reach and
    the next kept word on the way there. So no start scans forward, and no gap is walked twice.
    """
    is_kept, goes_first, is_end = flags[0], flags[1], flags[2]
    size = len(node_of)
    # A match costs the place of its end, negated if the longest is wanted. The lowest cost wins.
    sign = -1 if longest else 1
    never = len(accepted[0]) + 1
    places = [0][:0]  # An empty list whose type numba can infer.
    ends = [0]
    for sentence in range(len(bounds) - 1):
        opening = bounds[sentence]
        length = bounds[sentence + 1] - opening
        cost, cost_after = np.full(size, never), np.full(size, never)
        # Kept words form chains: a link is a place, its state, and the number of the next link.
        links = [(0, 0, 0)][:0]
        link, link_after = np.full(size, -1), np.full(size, -1)
        for place in range(opening + length - 1, opening - 1, -1):
            cost, cost_after = cost_after, cost
            link, link_after = link_after, link
            for state in range(size):
                cost[state], link[state] = never, -1
                if not accepted[node_of[state], place]:
                    continue
                if is_end[state]:
                    cost[state] = sign * place
                for move in range(first_move[state], first_move[state + 1]):
                    successor = moves[move]
                    if cost_after[successor] < cost[state]:
                        cost[state] = cost_after[successor]
                        link[state] = link_after[successor]
                if is_kept[state] and cost[state] != never:
                    links.append((place, state, link[state]))
                    link[state] = len(links) - 1
            # Follow the chain of the best match that starts here.
            best = starts[0]
            for state in starts:
                best = state if cost[state] < cost[best] else best
            at = link[best] if cost[best] != never else -1
            front = len(places)
            while at >= 0 and len(places) - ends[-1] <= MOST_WORDS:
                kept, state, at = links[at]
                places.insert(front if goes_first[state] else len(places), kept)
                front += goes_first[state]
            if 1 <= len(places) - ends[-1] <= MOST_WORDS:
                ends.append(len(places))
            while len(places) > ends[-1]:  # Discard a match with too many words.
                places.pop()
    return np.array(places), np.array(ends)
