"""The fitted model that turns all the evidence into probabilities, and its refitting.

``training/shipped_ranker.py`` writes its weights to ``conf/ranker.json``.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources

import numpy as np
import scipy  # Its parts load on first use.
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor

from lexrel_dist.hypernymy.learned.examples import Mask
from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.tokenizer import Ints

FILE = "ranker.json"
# Each feature's value for each of some pairs, by its name.
Features = Mapping[str, np.ndarray]
Matrix = NDArray[np.float32]

# The precision of the Gaussian prior that holds refitted weights to the shipped ones.
_PRIOR_PRECISION = 30
_MOST_STEPS = 60


@dataclass(frozen=True)
class Choices:
    """Terms, each with the candidates that it chooses its parent among, and the right ones.

    Attributes:
        inputs: A row of features for each pair of a term and a candidate.
        terms: The number of each pair's term, from 0 up.
        is_right: Whether the candidate is a parent of the term.
        is_open: For each term, whether the right answer may be that none of them is.
    """

    inputs: Matrix
    terms: Ints
    is_right: Mask
    is_open: Mask


@dataclass(frozen=True)
class Network:
    """One hidden layer, which gives each pair a logit for "is its parent" and "is the same".

    ``outputs`` has a column for each, over the standardised inputs, the hidden units and a one.
    """

    names: Sequence[str]
    means: Matrix
    scales: Matrix
    hidden: Matrix
    hidden_biases: Matrix
    outputs: Matrix

    def stack(self, features: Features) -> Matrix:
        """Return a row of inputs for each pair."""
        return np.stack([features[name] for name in self.names], 1, dtype=np.float32)

    def predict(
        self, inputs: Matrix, terms: Ints, may_link: Mask | bool = True
    ) -> tuple[Floats, Floats]:
        """Return each candidate's probability of being the parent, and of being the same concept.

        A term's parents share a softmax with the chance that it has none among them.
        """
        parent, same = (self._expand(inputs) @ self.outputs).astype(np.float64).T
        odds = np.exp(parent) * may_link
        return odds / (1 + np.bincount(terms, odds)[terms]), expit(same)

    def refit(self, choices: Choices) -> "Network":
        """Move the last layer towards some choices, as far as their number bears out."""
        expanded = self._expand(choices.inputs)
        start = self.outputs[:, 0]
        terms, size = choices.terms, len(choices.is_open)

        def compute_loss(change: Floats) -> tuple[float, Floats]:
            odds = np.exp((expanded @ (start + change).astype(np.float32)).astype(np.float64))
            totals = 1 + np.bincount(terms, odds, size)
            rights = choices.is_open + np.bincount(terms, odds * choices.is_right, size)
            errors = odds / totals[terms] - odds * choices.is_right / rights[terms]
            loss = np.log(totals / rights).sum() + _PRIOR_PRECISION * change @ change / 2
            return loss, errors.astype(np.float32) @ expanded + _PRIOR_PRECISION * change

        options = {"maxiter": _MOST_STEPS}
        best = scipy.optimize.minimize(
            compute_loss, 0 * start, method="L-BFGS-B", jac=True, options=options
        )
        outputs = self.outputs.copy()
        outputs[:, 0] += best.x
        return replace(self, outputs=outputs)

    def _expand(self, inputs: Matrix) -> Matrix:
        arrays = (inputs - self.means) / self.scales, self.hidden, self.hidden_biases
        return expand_inputs(*map(torch.from_numpy, arrays)).numpy()


def expand_inputs(standardised: Tensor, hidden: Tensor, biases: Tensor) -> Tensor:
    """Return what the last layer reads."""
    units = torch.nn.functional.silu(standardised @ hidden + biases)
    return torch.cat([standardised, units, torch.ones_like(units[:, :1])], 1)


@dataclass(frozen=True)
class Mix:
    """The weights of the evidence, for each question that is asked of a pair.

    Attributes:
        parent: Is the candidate the term's direct parent, or its synonym?
        hypernym: Is it one of the term's near hypernyms? This is discovery's logistic regression.
        link: Is a link of the base true, or does it lead to a sister of the true parent? Likewise.
    """

    parent: Network
    hypernym: Mapping[str, float]
    link: Mapping[str, float]


def weigh_features(weights: Mapping[str, float], features: Features) -> Floats:
    """Return the log odds of a logistic regression, whose intercept is called ``constant``."""
    parts = (weight * features[name] for name, weight in weights.items() if name != "constant")
    return np.asarray(sum(parts) + weights["constant"], np.float64)


@cache
def load_shipped_mix() -> Mix:
    """Read ``conf/ranker.json``."""
    content = json.loads((resources.files("lexrel_dist.conf") / FILE).read_bytes())
    parent = content["parent"]
    arrays = {name: np.array(parent[name], np.float32) for name in parent.keys() - {"names"}}
    return Mix(Network(parent["names"], **arrays), content["hypernym"], content["link"])
