"""One ranking of candidate hypernyms, from the near head, spelling, counts and a wordnet.

Discovery, growing a taxonomy and checking one all rest on a ``Search``. The *near head* is the
trained network (``learned/near``), and a term's *head word* is its syntactic head.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

from lexrel_dist.definitions.genus import Genus
from lexrel_dist.definitions.reader import DefinitionReader
from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.discovery.mix import (
    FILE,
    Features,
    Matrix,
    Mix,
    load_shipped_mix,
    weigh_features,
)
from lexrel_dist.hypernymy.discovery.wordnet import NO_WORDNET, Wordnet, load_shipped_wordnet
from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.learned.near.head import Goal, Queries
from lexrel_dist.hypernymy.learned.near.spelling import SpellingFeature, SpellingFeatures
from lexrel_dist.hypernymy.learned.sparse import look_up_entries, make_sparse, multiply_pairs
from lexrel_dist.hypernymy.learned.term_vectors import TermVectors
from lexrel_dist.hypernymy.learned.weights import Weights, select_shipped
from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.inference import copy_to
from lexrel_dist.models.runtime import Device
from lexrel_dist.models.terms import term_key, term_keys
from lexrel_dist.models.tokenizer import Ints
from lexrel_dist.store.versions import library_version
from lexrel_dist.text.frequencies import commonest_words, is_unheard_of
from lexrel_dist.text.morphology import is_compound

SPELLING_EVIDENCE = {
    SpellingFeature.HEAD_WORD: "head word",
    SpellingFeature.HEAD_PHRASE: "head phrase",
    SpellingFeature.ENDING: "ending",
}
MODEL, WEAK_MODEL = "model", "model (weak)"
# A source is named as evidence if it alone gives a pair at least this probability, or this share.
SUPPORT = 0.125
LOGIT = "logit"
# The second encoders that the mix was fitted with, each at its revision.
_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_MULTILINGUAL_ENCODER = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
_WORDNET_DECAY = 0.7
_COMMON_WORDS = 10_000
_TERMS_AT_ONCE = {"cpu": 512, "cuda": 16_384}
_SCORES_AT_ONCE = 2**25


def name_second_encoder(code: str) -> str:
    """Return the model that tells by default how alike the terms of a language are."""
    return _ENGLISH_ENCODER if code == "en" else _MULTILINGUAL_ENCODER


class Ranker:
    """Holds the evidence of one run. Terms are as ``term_key`` gives them.

    Attributes:
        hearst: For each hyponym, how often the corpus gave it each hypernym.
        meanings: The vectors of a second encoder, which is better at what terms are about.
        reader: What finds the genus of a definition.
    """

    def __init__(
        self,
        language: HypernymyConfig,
        weights: Weights,
        vectors: TermVectors,
        counts: pa.Table | None,
        *,
        wordnet: Wordnet = NO_WORDNET,
        meanings: TermVectors | None = None,
        reader: DefinitionReader | None = None,
        mix: Mix | None = None,
    ) -> None:
        self.wordnet = wordnet
        self.meanings = meanings or vectors
        self.reader = reader
        self.mix = mix or load_shipped_mix()
        self.language = language
        self.morphology = language.morphology
        self.head = weights.near_head
        self.vectors = vectors
        self.device = vectors.device
        self._head_on_device = copy_to(self.head, self.device)
        self.hearst = index_counts(counts)
        self._weights = weights

    def settings(self) -> dict[str, Any]:
        """Return what the ranking depends on, to show beside it."""
        encoder = self._weights.encoder
        second = (
            {} if self.meanings is self.vectors else {"second_encoder": self.meanings.encoder.name}
        )
        return second | {
            "weights": self._weights.near_checksum,
            "encoder": f"{encoder.name}, layer {encoder.layer}",
            "ranker": library_version(f"conf/{FILE}")[:32],
        }

    def probability_of_logits(self, logits: np.ndarray) -> Floats:
        """Return the chance of a hypernym, from the near head's ``NEAR`` logit and nothing else."""
        return expit(self.mix.hypernym[LOGIT] * logits + self.mix.hypernym["constant"])

    def encode_meanings(self, texts: Sequence[str]) -> Matrix:
        """Return a row for each text, which is zero if the encoder cannot read it."""
        self.meanings.fetch(texts)
        return self.meanings.stack(texts).float().numpy()

    def find_genera(self, definitions: Sequence[str]) -> list[Genus]:
        """Return each definition's genus, which is empty in a language that has no tagger."""
        return self.reader.find_genera(definitions) if self.reader else [Genus()] * len(definitions)

    @cached_property
    def general_words(self) -> dict[str, str]:
        """The language's nouns and noun phrases that have hyponyms, each with its singular.

        For a language that the head was not trained on, they are those of its shipped wordnet,
        or else its commonest words. The vectors of those that ship are fetched, all at once.
        """
        code = self.language.code
        words = self.head.hypernyms.get(code)
        if words is None:
            words = load_shipped_wordnet(code).list_hypernyms() or None
        if words is None:
            common = commonest_words(code, _COMMON_WORDS)
            words = sorted({term_key(word) for word in common if word.isalpha()})
        is_of_head = code in self.head.hypernyms
        self.vectors.fetch_general(select_shipped(words, code) if is_of_head else words)
        singulars = {}
        for word in words:
            head = self.morphology.find_head_word(word)
            singular = self.morphology.make_singular(head)
            # A wordnet lists some words only in the plural. A single word is made singular, but a
            # plural phrase is left out, since its other words may have to agree.
            is_one_word = head == word or not is_compound(word)
            if is_one_word or head == singular:
                singulars[word] = self.morphology.make_singular(word) if is_one_word else word
        return singulars

    def propose_words(self, term: str, known: Collection[str]) -> Iterator[str]:
        """Yield the term's head word, as ``known`` spells it, and its hypernyms in the corpus."""
        head = self.morphology.find_head_word(term)
        if head != term and head.isalpha() and len(head) > 1:
            yield head if head in known else self.morphology.make_singular(head)
        yield from self.hearst.get(term, ())

    @torch.no_grad()
    def search(
        self,
        terms: Sequence[str],
        candidates: Sequence[str],
        goals: Sequence[Goal] = (Goal.NEAR,),
    ) -> "Search":
        """Prepare to score terms against candidates. Neither list is empty or has a repeat."""
        self.vectors.fetch([*terms, *candidates])
        head = self._head_on_device
        queries: dict[Goal, list[Queries]] = {goal: [] for goal in goals}
        for _, described in self._describe(terms):
            for goal in goals:
                vectors, spelling_weights = head.make_queries(*described, goal)
                queries[goal].append(Queries(vectors.cpu(), spelling_weights.cpu()))
        keys = [
            head.make_keys(*described, head.find_rows(block)).cpu()
            for block, described in self._describe(candidates)
        ]
        return Search(
            self,
            terms,
            candidates,
            {goal: Queries.join(blocks) for goal, blocks in queries.items()},
            torch.cat(keys),
            SpellingFeatures.between(terms, candidates, self.morphology),
            self._count_matches(terms, candidates),
            self._count_matches(candidates, terms).T.tocsr(),
            self.device,
        )

    def _describe(
        self, terms: Sequence[str]
    ) -> Iterator[tuple[Sequence[str], tuple[Tensor, Tensor]]]:
        size = _TERMS_AT_ONCE[self.device]
        for start in range(0, len(terms), size):
            block = terms[start : start + size]
            yield block, self._head_on_device.describe(self.vectors.stack(block).to(self.device))

    def _count_matches(self, terms: Sequence[str], candidates: Sequence[str]) -> csr_array:
        column_of = {candidate: column for column, candidate in enumerate(candidates)}
        matches: Counter[tuple[int, int]] = Counter()
        for row, term in enumerate(terms):
            for hypernym, count in self.hearst.get(term, {}).items():
                if hypernym in column_of:
                    matches[row, column_of[hypernym]] += count
        return make_sparse(matches, (len(terms), len(candidates)), np.int64)


@dataclass(frozen=True)
class Search:
    """Scores pairs of a term, which is a row, and a candidate, which is a column.

    ``matches`` counts the Hearst matches of each pair, and ``reversed_matches`` of its reverse.
    """

    ranker: Ranker
    terms: Sequence[str]
    candidates: Sequence[str]
    queries: Mapping[Goal, Queries]
    keys: Tensor
    spelling: SpellingFeatures
    matches: csr_array
    reversed_matches: csr_array
    device: Device

    def find_top_keys(
        self, queries: Tensor, count: int, biases: Tensor | None = None, among: int | None = None
    ) -> Ints:
        """Return the ``count`` keys that fit each query best, of all or the first ``among``.

        This is the search's one large matrix product, so it runs on the ``device``, in blocks.
        """
        keys = self.keys[:among].to(self.device)
        biases = None if biases is None else biases.to(self.device)
        top_keys = [
            functional.linear(block, keys, biases).topk(min(count, len(keys))).indices
            for block in queries.to(self.device).split(max(1, _SCORES_AT_ONCE // len(keys)))
        ]
        return torch.cat(top_keys).cpu().numpy()

    def shortlist(self, rows: Ints, top_keys: Ints) -> tuple[Ints, Ints]:
        """Return the rows and columns of the pairs that are worth scoring, in order of row.

        Each of the ``rows`` gets its ``top_keys``, and any candidate that its spelling, the corpus
        or the wordnet supports.
        """
        parts = self.spelling.parts.tocoo()
        is_spelt = np.isin(parts.data, list(SPELLING_EVIDENCE))
        looked_up = (self.matches + self._in_wordnet).nonzero()
        supported = np.hstack([np.stack(parts.coords)[:, is_spelt], looked_up])
        supported = supported[:, np.isin(supported[0], rows)]
        by_model = np.stack([rows.repeat(top_keys.shape[1]), top_keys.ravel()])
        rows, columns = np.hstack([by_model, supported]).astype(np.int64)
        return np.divmod(np.unique(rows * len(self.keys) + columns), len(self.keys))

    def describe(self, rows: Ints, columns: Ints, is_name: Mask | bool = False) -> Features:
        """Return the features by which each candidate is a near hypernym of its term.

        ``is_name`` marks the pairs whose term is a proper name, as its head word may be a surname.
        """
        logits = self.ask_head(rows, columns, Goal.NEAR)
        spelling = self.spelling.of_pairs(rows, columns)
        is_head = np.isin(spelling, [SpellingFeature.HEAD_WORD, SpellingFeature.HEAD_PHRASE])
        matches, reverse = (
            look_up_entries(each, rows, columns) for each in (self.matches, self.reversed_matches)
        )
        is_guess = ~np.isin(spelling, list(SPELLING_EVIDENCE)) & (matches == 0)
        code = self.ranker.language.code
        is_unknown = np.array([is_unheard_of(term, code) for term in self.terms])
        return {
            LOGIT: logits,
            "is the head of a common noun": is_head & ~np.asarray(is_name),
            "logit of such a head": logits * (is_head & ~np.asarray(is_name)),
            "is an ending": spelling == SpellingFeature.ENDING,
            "Hearst matches": np.log1p(matches) - np.log1p(reverse),
            "is a guess at an unknown word": is_guess & is_unknown[rows],
            "above in the wordnet": np.sqrt(look_up_entries(self._in_wordnet, rows, columns)),
            "term is in the wordnet": self._senses.sum(1)[rows],
        }

    def score(self, rows: Ints, columns: Ints, is_name: Mask | bool = False) -> Floats:
        """Return the log odds that each candidate is a near hypernym, with all its evidence."""
        return weigh_features(self.ranker.mix.hypernym, self.describe(rows, columns, is_name))

    def explain(self, rows: Ints, columns: Ints) -> list[list[str]]:
        """Name each pair's evidence."""
        unaided = self.ask_head(rows, columns, Goal.NEAR, sees_spelling=False)
        return name_evidence(
            self.spelling.of_pairs(rows, columns),
            look_up_entries(self.matches, rows, columns),
            {"wordnet": look_up_entries(self._in_wordnet, rows, columns) >= SUPPORT},
            self.ranker.probability_of_logits(unaided),
        )

    @cached_property
    def _senses(self) -> csr_array:
        return self.ranker.wordnet.look_up([[term] for term in self.terms], self.ranker.morphology)

    @cached_property
    def _in_wordnet(self) -> csr_array:
        """How near above each term the wordnet has each candidate, in their common senses."""
        wordnet, senses = self.ranker.wordnet, self._senses
        if self.candidates is not self.terms:
            senses = wordnet.look_up([[each] for each in self.candidates], self.ranker.morphology)
        return wordnet.climb(self._senses, _WORDNET_DECAY) @ senses.T.tocsr()

    def ask_head(self, rows: Ints, columns: Ints, goal: Goal, sees_spelling: bool = True) -> Floats:
        """Return the near head's own logit for each pair."""
        vectors, spelling_weights = (each.numpy() for each in self.queries[goal])
        logits = multiply_pairs(vectors, rows, self.keys.numpy(), columns).astype(np.float64)
        if sees_spelling:
            logits += spelling_weights[rows, self.spelling.of_pairs(rows, columns)]
        return logits


def index_counts(counts: pa.Table | None) -> dict[str, Counter[str]]:
    """Return how often each hyponym has each hypernym, from a table of Hearst counts."""
    if not counts:
        return {}
    sides = (term_keys(counts[name].combine_chunks()) for name in ("hyponym", "hypernym"))
    columns = (column.to_pylist() for column in (*sides, counts["count"]))
    index: dict[str, Counter[str]] = defaultdict(Counter)
    for hyponym, hypernym, count in zip(*columns, strict=True):
        index[hyponym][hypernym] += count
    return dict(index)


def name_evidence(
    spelling: Ints, matches: Ints, others: Mapping[str, Mask], unaided: Floats
) -> list[list[str]]:
    """Name each pair's evidence, as in "head word", "3 Hearst matches", "wordnet" and "model"."""
    explanations = []
    for pair, (feature, count) in enumerate(zip(spelling.tolist(), matches.tolist(), strict=True)):
        evidence = [SPELLING_EVIDENCE[feature]] if feature in SPELLING_EVIDENCE else []
        if count:
            evidence.append("1 Hearst match" if count == 1 else f"{count} Hearst matches")
        evidence += [name for name, holds in others.items() if holds[pair]]
        if unaided[pair] >= SUPPORT:
            evidence.append(MODEL)
        explanations.append(evidence or [WEAK_MODEL])
    return explanations


def sort_best_first(rows: Ints, scores: Floats) -> Ints:
    """Return the order that sorts pairs by row, and those of one row by falling score."""
    return np.lexsort([-scores, rows])


def split_by_row(rows: Ints, row_count: int) -> list[range]:
    """Return, for each row, the range of indices that it has in the sorted ``rows``."""
    bounds = np.searchsorted(rows, np.arange(row_count + 1)).tolist()
    return list(map(range, bounds, bounds[1:]))
