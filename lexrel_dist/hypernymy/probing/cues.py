"""Cues: cloze questions about either term of a pair, such as "y or some other [x]"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pyarrow as pa
from scipy.special import logsumexp

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.probing.forms import Forms
from lexrel_dist.hypernymy.probing.patterns import Pattern
from lexrel_dist.hypernymy.probing.prior import prior_plan
from lexrel_dist.hypernymy.probing.probes import HypernymLogProbability, Prober
from lexrel_dist.hypernymy.probing.templates import Template
from lexrel_dist.hypernymy.scoring import Plan, Scores, first_reason

_ASKED = re.compile(r"\[([xy])\]")
_FORM = re.compile(r"\b([xy]):(\w+)")
_HIDDEN = re.compile(r"\b_\b")
_ALTERNATIVES = re.compile(r"(\w+(?:\|\w+)+)")


@dataclass(frozen=True)
class Cue:
    """The log-probability of the bracketed term, per piece, times ``weight``.

    ``_`` hides the other term. Alternatives, as in "outro|outra", average their probabilities.
    ``x:plural`` puts the term into one of the language's forms.
    """

    pattern: str
    weight: float = 1

    @property
    def asks_for_hyponym(self) -> bool:
        return "[x]" in self._plain

    @property
    def forms(self) -> dict[str, str]:
        """The name of the form of ``x`` and of ``y``, for those that have one."""
        return dict(_FORM.findall(self.pattern))

    @property
    def _plain(self) -> str:
        return _FORM.sub(r"\1", self.pattern)

    @property
    def is_prior(self) -> bool:
        return bool(_HIDDEN.search(self.pattern))

    def sentences(self) -> list[Pattern]:
        """One pattern for each alternative, with the bracketed term in the place of y."""
        if len(_ASKED.findall(self._plain)) != 1:
            raise LexrelError(
                f"The cue '{self.pattern}' must bracket the one term to predict, as in "
                "'x or some other [y]'."
            )
        asked, other = ("x", "y") if self.asks_for_hyponym else ("y", "x")
        # Braces are needed only where x or y is also a word.
        form = "{{{}}}" if self.is_prior or "{" in self.pattern else "{}"
        text = _HIDDEN.sub(form.format(other), _ASKED.sub(form.format(asked), self._plain))
        parts = _ALTERNATIVES.split(text)
        choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
        patterns = [Pattern.parse("".join(words)).with_full_stop() for words in product(*choices)]
        return [replace(p, hyponym_first=p.hyponym_first != (asked == "x")) for p in patterns]

    def plan(self, pairs: pa.Table, forms: Forms, prober: Prober) -> Plan:
        terms = {"x": pairs["hyponym"], "y": pairs["hypernym"]}
        terms |= {slot: forms[name].of(terms[slot]) for slot, name in self.forms.items()}
        seen, asked = ("y", "x") if self.asks_for_hyponym else ("x", "y")
        pairs = pa.table({"hyponym": terms[seen], "hypernym": terms[asked]})
        patterns = self.sentences()
        pieces = Template(patterns[0], prober.tokenizer).column(pairs, "hypernym").lengths
        pieces = pieces.astype(np.int32)  # Kept for every pair until the answers are in.

        def join(scores: Sequence[Scores]) -> Scores:
            mean = logsumexp([each.values for each in scores], axis=0) - np.log(len(scores))
            reasons = first_reason(scores)
            values = self.weight * mean / np.maximum(pieces, 1)
            return Scores(values, _swapped(reasons) if self.asks_for_hyponym else reasons)

        if self.is_prior:
            return Plan.joining([prior_plan(each, pairs) for each in patterns], join)
        return Plan.joining(
            [Plan.probing(HypernymLogProbability(p), pairs) for p in patterns], join
        )

    def __str__(self) -> str:
        return f"{self.weight:+g} {self.pattern}"


def _swapped(reasons: pa.ChunkedArray) -> pa.ChunkedArray:
    """The reasons of pairs that were turned round name the wrong term."""
    swap = {"hyponym": "hypernym", "hypernym": "hyponym"}
    encoded = reasons.combine_chunks().dictionary_encode()
    texts = [" ".join(swap.get(w, w) for w in t.split()) for t in encoded.dictionary.to_pylist()]
    return pa.chunked_array([pa.array(texts, pa.string()).take(encoded.indices)])
