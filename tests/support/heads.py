"""Small heads for tests, and a made-up language whose taxonomy a tiny encoder can learn."""

import random
from pathlib import Path

import torch

from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.learned.head import Head
from lexrel_dist.hypernymy.learned.near.head import NearHead
from lexrel_dist.hypernymy.learned.weights import FILE, Weights
from lexrel_dist.models.terms import EncoderId
from tests.support.models import TINY

CLASSES = {"b": "animal", "c": "tree", "d": "cat", "f": "oak"}


def save_random_head(folder, model, seed=0, general_words=None):
    torch.manual_seed(seed)
    curve = Calibration((-5, 5), (0.01, 0.99), {})
    weights = Weights.of(
        Head(TINY["hidden_size"]),
        NearHead(TINY["hidden_size"], general_words or {}),
        EncoderId.of(str(model), layer=2),
        curve,
    )
    Path(folder).mkdir(exist_ok=True)
    Path(folder, FILE).write_bytes(weights.to_bytes())
    return folder


def made_up_pairs(count, seed=0):
    """True pairs. A word's hypernym follows from the letter that it starts with three times."""
    draw, pairs = random.Random(seed), {}
    while len(pairs) < count:
        letter = draw.choice(list(CLASSES))
        pairs[letter * 3 + "".join(draw.choices("ghjklmnp", k=3))] = CLASSES[letter]
    return list(pairs.items())
