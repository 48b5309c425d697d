"""One ranking of candidate hypernyms, from the near head, spelling and Hearst counts.

Discovery, growing a taxonomy and checking one all rest on a ``Search``.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from scipy.special import expit
from torch import Tensor

from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.discovery.term_vectors import TermVectors
from lexrel_dist.hypernymy.learned.near.clues import Clue, Clues, look_up_entries, make_sparse
from lexrel_dist.hypernymy.learned.near.head import Queries
from lexrel_dist.hypernymy.learned.weights import Weights
from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.terms import term_key
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.text.word_lists import commonest_words

# The mix, and the curve from its logit to the chance that a pair is true, were chosen by
# benchmarks/choose_mix.py.
HEAD_BONUS = 1.0
HEARST_WEIGHT = 1.0
_SLOPE, _INTERCEPT = 1.0, 1.0

_CLUE_NAMES = {Clue.HEAD_WORD: "head word", Clue.HEAD_PHRASE: "head phrase", Clue.ENDING: "ending"}
# The model counts as evidence if, with no help, it gives a pair at least this chance.
_MODEL_AGREES = 0.1
_COMMON_WORDS = 10_000
_TERMS_AT_ONCE = 512
_SCORES_AT_ONCE = 2**25
_PAIRS_AT_ONCE = 8192


def probability_of(logits: Floats) -> Floats:
    """Return the chance that each candidate is a hypernym, from its logit for the ``NEAR`` goal."""
    return expit(_SLOPE * logits + _INTERCEPT)


class Ranker:
    """Holds the evidence of one run. Terms are as ``term_key`` gives them.

    Attributes:
        hearst: For each hyponym, how often the corpus gave it each hypernym.
    """

    def __init__(
        self,
        language: HypernymyConfig,
        weights: Weights,
        vectors: TermVectors,
        counts: pa.Table | None,
    ) -> None:
        self.language = language
        self.rules = language.phrase_rules()
        self.head = weights.near_head
        self.vectors = vectors
        self.hearst: dict[str, Counter[str]] = {}
        self._weights = weights
        columns = (counts[name].to_pylist() for name in ("hyponym", "hypernym", "count") if counts)
        for hyponym, hypernym, count in zip(*columns, strict=True):
            self.hearst.setdefault(term_key(hyponym), Counter())[term_key(hypernym)] += count

    def settings(self) -> dict[str, Any]:
        """Return what the ranking depends on, to show beside it."""
        encoder = self._weights.encoder
        return {
            "weights": self._weights.near_checksum,
            "encoder": f"{encoder.name}, layer {encoder.layer}",
        }

    def list_general_words(self) -> list[str]:
        """Return the language's nouns and noun phrases that are known to have hyponyms.

        For a language that the head was not trained on, its commonest words stand in.
        """
        code = self.language.code
        if code in self.head.hypernyms:
            return self.head.hypernyms[code]
        common = commonest_words(code, _COMMON_WORDS)
        return sorted({term_key(word) for word in common if word.isalpha()})

    def propose_words(self, term: str, known: Collection[str]) -> Iterator[str]:
        """Yield what the term's own head and the corpus propose, whether it is ``known`` or not."""
        head = self.rules.find_head_word(term)
        if head != term and head.isalpha() and len(head) > 1:
            yield self.rules.find_singular(head, known) or head
        yield from self.hearst.get(term, ())

    @torch.no_grad()
    def search(
        self,
        terms: Sequence[str],
        candidates: Sequence[str],
        directness: float,
        variants: Mapping[str, Sequence[str]] | None = None,
    ) -> "Search":
        """Prepare to score terms against candidates. Neither list is empty or has a repeat.

        The Hearst counts of a term's ``variants`` are added to its own.
        """
        self.vectors.fetch([*terms, *candidates])
        queries = [
            self.head.make_queries(*described, directness) for _, described in self._describe(terms)
        ]
        keys = [
            self.head.make_keys(*described, self.head.find_rows(block))
            for block, described in self._describe(candidates)
        ]
        vectors, clue_weights = map(torch.cat, zip(*queries, strict=True))
        return Search(
            Queries(vectors, clue_weights),
            torch.cat(keys),
            Clues.between(terms, candidates, self.rules),
            self._count_matches(terms, candidates, variants or {}),
            self._count_matches(candidates, terms, {}).T.tocsr(),
        )

    def _describe(
        self, terms: Sequence[str]
    ) -> Iterator[tuple[Sequence[str], tuple[Tensor, Tensor]]]:
        for start in range(0, len(terms), _TERMS_AT_ONCE):
            block = terms[start : start + _TERMS_AT_ONCE]
            yield block, self.head.describe(self.vectors.stack(block))

    def _count_matches(
        self, terms: Sequence[str], candidates: Sequence[str], variants: Mapping[str, Sequence[str]]
    ) -> csr_array:
        column_of = {candidate: column for column, candidate in enumerate(candidates)}
        matches: Counter[tuple[int, int]] = Counter()
        for row, term in enumerate(terms):
            for spelling in {term, *variants.get(term, ())}:
                for hypernym, count in self.hearst.get(spelling, {}).items():
                    if hypernym in column_of:
                        matches[row, column_of[hypernym]] += count
        return make_sparse(matches, (len(terms), len(candidates)), np.int64)


@dataclass(frozen=True)
class Search:
    """Scores pairs of a term, which is a row, and a candidate, which is a column.

    ``matches`` counts the Hearst matches of each pair, and ``reversed_matches`` of its reverse.
    """

    queries: Queries
    keys: Tensor
    clues: Clues
    matches: csr_array
    reversed_matches: csr_array

    def shortlist(self, size: int, among: int | None = None) -> tuple[Ints, Ints]:
        """Return the rows and columns of the pairs that are worth scoring, in order of row.

        They are the head's ``size`` favourites ``among`` so many first candidates, and any
        candidate that the term's spelling or the corpus supports. No table of all pairs is made.
        """
        keys = self.keys[:among]
        blocks = self.queries.vectors.split(max(1, _SCORES_AT_ONCE // len(keys)))
        size = min(size, len(keys))
        best = torch.cat([(block @ keys.T).topk(size, sorted=False).indices for block in blocks])
        favourites = np.arange(len(best)).repeat(size), best.numpy().ravel()
        parts = self.clues.parts.tocoo()
        is_spelt = np.isin(parts.data, list(_CLUE_NAMES))
        spelt = parts.row[is_spelt], parts.col[is_spelt]
        rows, columns = np.hstack([favourites, spelt, self.matches.nonzero()]).astype(np.int64)
        rows, columns = np.divmod(np.unique(rows * len(self.keys) + columns), len(self.keys))
        return rows, columns

    def score(self, rows: Ints, columns: Ints) -> Floats:
        """Return the logit of each pair, with all its evidence."""
        clues = self.clues.of_pairs(rows, columns)
        is_head = np.isin(clues, [Clue.HEAD_WORD, Clue.HEAD_PHRASE])
        support = np.log1p(look_up_entries(self.matches, rows, columns))
        doubt = np.log1p(look_up_entries(self.reversed_matches, rows, columns))
        logits = self._ask_head(rows, columns, clues)
        return logits + HEAD_BONUS * is_head + HEARST_WEIGHT * (support - doubt)

    def explain(self, rows: Ints, columns: Ints) -> list[list[str]]:
        """Name each pair's evidence, as in "head word", "3 Hearst matches" and "model"."""
        clues = self.clues.of_pairs(rows, columns)
        matches = look_up_entries(self.matches, rows, columns)
        unaided = probability_of(self._ask_head(rows, columns, np.zeros_like(clues)))
        explanations = []
        for clue, count, chance in zip(clues.tolist(), matches.tolist(), unaided, strict=True):
            evidence = [_CLUE_NAMES[clue]] if clue in _CLUE_NAMES else []
            if count:
                evidence.append("1 Hearst match" if count == 1 else f"{count} Hearst matches")
            if chance >= _MODEL_AGREES:
                evidence.append("model")
            explanations.append(evidence or ["model (weak)"])
        return explanations

    def _ask_head(self, rows: Ints, columns: Ints, clues: np.ndarray) -> Floats:
        logits = np.zeros(len(rows))
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            block = slice(start, start + _PAIRS_AT_ONCE)
            queries, keys = self.queries.take(rows[block]), self.keys[columns[block]]
            logits[block] = queries.score_pairs(keys, torch.from_numpy(clues[block])).numpy()
        return logits


def sort_best_first(rows: Ints, scores: Floats) -> Ints:
    """Return the order that sorts pairs by row, and those of one row by falling score."""
    return np.lexsort([-scores, rows])


def split_by_row(rows: Ints, row_count: int) -> list[range]:
    """Return the places of each row's pairs. ``rows`` is sorted."""
    bounds = np.searchsorted(rows, np.arange(row_count + 1)).tolist()
    return list(map(range, bounds, bounds[1:]))
