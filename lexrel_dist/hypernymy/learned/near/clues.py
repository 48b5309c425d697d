"""What the spelling of two terms says about them, as that an *oak tree* is a *tree*."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from lexrel_dist.hypernymy.phrases import PhraseRules, split_words

_SHORTEST_ENDING = 4
_SHORTEST_PREFIX = 2


class Clue(IntEnum):
    """How a candidate hypernym is spelt within a term, or the term within it."""

    NONE = 0
    HEAD_WORD = 1  # oak tree, tree
    HEAD_PHRASE = 2  # red oak tree, oak tree
    ENDING = 3  # astrophysics, physics
    MODIFIER = 4  # oak tree, oak
    HAS_TERM_AS_HEAD = 5  # tree, oak tree
    HAS_TERM_AS_ENDING = 6  # physics, astrophysics
    SAME_HEAD = 7  # oak tree, pine tree


@dataclass(frozen=True)
class Clues:
    """The clue of each of some terms with each of some candidates.

    ``parts`` is sparse. A shared head is too common for that, so each side has its heads' numbers.
    """

    parts: csr_array
    term_heads: np.ndarray
    candidate_heads: np.ndarray

    @classmethod
    def between(
        cls, terms: Sequence[str], candidates: Sequence[str], rules: PhraseRules
    ) -> "Clues":
        """Find the clues, in time that is linear in the two lists. Each list is distinct."""
        row_of = {term: row for row, term in enumerate(terms)}
        column_of = {term: column for column, term in enumerate(candidates)}
        reverse = {
            Clue.HEAD_WORD: Clue.HAS_TERM_AS_HEAD,
            Clue.HEAD_PHRASE: Clue.HAS_TERM_AS_HEAD,
            Clue.ENDING: Clue.HAS_TERM_AS_ENDING,
        }
        found: dict[tuple[int, int], Clue] = {}
        for candidate, column in column_of.items():
            for part, clue in _find_parts(candidate, row_of, rules):
                if clue in reverse:
                    found[row_of[part], column] = reverse[clue]
        for term, row in row_of.items():
            for part, clue in _find_parts(term, column_of, rules):
                found[row, column_of[part]] = clue
        numbers: dict[str, int] = {}
        term_heads, candidate_heads = (
            np.array([numbers.setdefault(rules.find_head_word(t), len(numbers)) for t in side])
            for side in (terms, candidates)
        )
        parts = make_sparse(found, (len(terms), len(candidates)), np.int8)
        return cls(parts, term_heads, candidate_heads)

    def of_block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the clue of each of the rows with each of the columns."""
        parts = self.parts[rows][:, columns].toarray()
        shares_head = self.term_heads[rows, None] == self.candidate_heads[columns]
        return np.where(shares_head & (parts == Clue.NONE), np.int8(Clue.SAME_HEAD), parts)

    def of_pairs(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the clue of each row with the column beside it."""
        parts = look_up_entries(self.parts, rows, columns)
        shares_head = self.term_heads[rows] == self.candidate_heads[columns]
        return np.where(shares_head & (parts == Clue.NONE), np.int8(Clue.SAME_HEAD), parts)


def _find_parts(
    term: str, known: Collection[str], rules: PhraseRules
) -> Iterator[tuple[str, Clue]]:
    """Yield the known terms that are spelt within this one, the weaker clues first."""
    heads = rules.list_heads(term) or [""]
    for word in split_words(term):
        if word in known and word != term:
            yield word, Clue.MODIFIER
    for start in range(_SHORTEST_PREFIX, len(heads[0]) - _SHORTEST_ENDING + 1):
        if heads[0][start:] in known:
            yield heads[0][start:], Clue.ENDING
    for length, head in enumerate(heads):
        if head != term and (found := rules.find_singular(head, known)):
            yield found, Clue.HEAD_PHRASE if length else Clue.HEAD_WORD


def make_sparse(
    entries: Mapping[tuple[int, int], float], shape: tuple[int, int], dtype: type
) -> csr_array:
    """Return a matrix that has these values at these places."""
    rows, columns = np.array(list(entries), np.int64).reshape(-1, 2).T
    return csr_array((np.array(list(entries.values()), dtype), (rows, columns)), shape=shape)


def look_up_entries(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return the entry at each row and the column beside it."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)
