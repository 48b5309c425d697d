"""Discovering a term's hypernyms: one pass per cue and length scores a whole vocabulary."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.text import normalise_term
from lexrel_dist.hypernymy.config import HypernymyConfig
from lexrel_dist.hypernymy.discovery.inflections import Inflections
from lexrel_dist.hypernymy.discovery.vocabulary import Candidates
from lexrel_dist.hypernymy.probing.cues import Cue
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.templates import STAND_IN, Template
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tokenizer import Ints

SCHEMA = pa.schema(
    {
        "term": pa.string(),
        "rank": pa.int64(),
        "hypernym": pa.string(),
        "score": pa.float64(),
        "reason": pa.string(),
    }
)
# Each term takes a row of scores as long as the vocabulary.
_TERMS_AT_ONCE = 32


@dataclass(frozen=True)
class Discovery:
    """Ranks candidate hypernyms by the weighted sum of their log-probabilities under the cues."""

    cues: tuple[Cue, ...]
    inflections: Inflections
    top_k: int

    def __post_init__(self) -> None:
        for cue in self.cues:
            pattern = cue.sentences()[0]
            lead = pattern.between if pattern.hyponym_first else pattern.before
            if cue.asks_for_hyponym or cue.forms or not lead.endswith(" "):
                raise LexrelError(
                    f"Reword the cue '{cue.pattern}': it needs [y] after a space, and no forms."
                )

    def settings(self) -> dict[str, Any]:
        """Return what the results depend on, apart from the model and the candidates."""
        return {
            "cues": [str(cue) for cue in self.cues],
            "language": self.inflections.language,
            "endings": list(self.inflections.endings),
            "top_k": self.top_k,
        }

    def run(self, model: MaskedLm, candidates: Candidates, terms: Sequence[str]) -> pa.Table:
        """Return each term's best candidates, or one row with the ``reason`` why it has none."""
        rows: dict[str, list[dict[str, Any]]] = {}
        by_length = sorted(set(terms), key=lambda term: (len(term), term))
        for start in range(0, len(by_length), _TERMS_AT_ONCE):
            batch = by_length[start : start + _TERMS_AT_ONCE]
            scores, reasons = self.scores(model, candidates, batch)
            for term, row, reason in zip(batch, scores, reasons, strict=True):
                best = [] if reason else self._rank_candidates(term, row, candidates)
                rows[term] = [
                    {"term": term, "rank": rank, "hypernym": hypernym, "score": score}
                    for rank, (hypernym, score) in enumerate(islice(best, self.top_k), 1)
                ]
                if not rows[term]:
                    reason = reason or "no candidate but the term itself"
                    rows[term] = [{"term": term, "reason": reason}]
        in_input_order = [row for term in dict.fromkeys(terms) for row in rows[term]]
        return pa.Table.from_pylist(in_input_order, SCHEMA)

    def scores(
        self, model: MaskedLm, candidates: Candidates, terms: Sequence[str]
    ) -> tuple[torch.Tensor, list[str | None]]:
        """Return a matrix of scores, and for each term any reason why it cannot be scored.

        The matrix has a row for each term and a column for each candidate.
        """
        reasons: list[str | None] = [None] * len(terms)
        groups = []
        for pieces in candidates.pieces:
            total = torch.zeros(len(terms), len(pieces))
            for cue in self.cues:
                subjects = None if cue.is_prior else list(map(normalise_term, terms))
                answers = (_ask(model, pattern, subjects, pieces) for pattern in cue.sentences())
                values, faults = zip(*answers, strict=True)
                log_mean = torch.stack(values).logsumexp(0) - np.log(len(values))
                total += cue.weight * log_mean
                if subjects:
                    reasons = [old or new for old, new in zip(reasons, faults[0], strict=True)]
            groups.append(total)
        return torch.cat(groups, 1), reasons

    def _rank_candidates(
        self, term: str, scores: torch.Tensor, candidates: Candidates
    ) -> Iterator[tuple[str, float]]:
        """Yield candidates best first, skipping forms of the term and of earlier candidates."""
        seen: set[str] = set()
        for index in _sort_lazily(scores, first=4 * self.top_k):
            entry = candidates.entries[index].as_py()
            bases = self.inflections.bases(entry)
            if seen.isdisjoint(bases) and not self.inflections.could_be_forms(term, entry):
                seen |= bases
                yield entry, float(scores[index])


def make_discovery(
    language: HypernymyConfig, top_k: int, patterns: Sequence[str] | None
) -> Discovery:
    """Set up discovery with the language's cues, or with the mean over ``patterns`` if given.

    A language that has no cues uses its first pattern.
    """
    cues = language.discovery
    if patterns or not cues:
        texts = patterns or language.patterns[:1]
        cues = tuple(Cue(Pattern.parse(text).fill("{x}", "[y]"), 1 / len(texts)) for text in texts)
    return Discovery(cues, Inflections(language.code, language.endings), top_k)


def load_worker(
    discovery: Discovery, candidates: Candidates, checkpoint: Checkpoint, runtime: Runtime
) -> Callable[[Sequence[str]], pa.Table]:
    """Load the model, and return the function that an actor runs on each shard of terms."""
    return partial(discovery.run, MaskedLm.load(checkpoint.folder(), runtime), candidates)


def _ask(
    model: MaskedLm, pattern: Pattern, terms: Sequence[str] | None, pieces: Ints
) -> tuple[torch.Tensor, list[str | None]]:
    """Return the log-probability of each row of ``pieces`` as each term's hypernym.

    Any reason why a term cannot be scored is returned too. Without ``terms``, the hyponym is
    masked.
    """
    slot = " ".join([STAND_IN] * pieces.shape[1])
    subjects = terms or [STAND_IN]
    pairs = pa.table({"hyponym": subjects, "hypernym": [slot] * len(subjects)})
    shapes, reasons = Template(pattern, model.tokenizer).fill(pairs)
    values = torch.zeros(len(subjects), len(pieces))
    for sentences in shapes:
        masked = sentences.ids.copy()
        masked[:, sentences.hypernym] = model.tokenizer.mask
        if terms is None:
            masked[:, sentences.hyponym] = model.tokenizer.mask
        values[sentences.pair_rows] = model.fillers(masked, sentences.hypernym, pieces)
    return values, [text and text.replace("hyponym", "term") for text in reasons.to_pylist()]


def _sort_lazily(scores: torch.Tensor, first: int) -> Iterator[int]:
    """Yield indices, best score first. Those after the ``first`` are sorted only if needed."""
    floor = scores.topk(min(first, len(scores))).values[-1]
    for part in (scores >= floor, scores < floor):
        indices = part.nonzero().ravel()
        order = scores[indices].argsort(descending=True, stable=True)
        yield from indices[order].tolist()
