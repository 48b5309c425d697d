"""Models with random weights and real shapes, and generated words for them, made offline."""

import itertools
import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
import transformers

from lexrel_dist.hypernymy.calibration import Calibration
from lexrel_dist.hypernymy.learned.head import Head
from lexrel_dist.hypernymy.learned.near.head import NearHead
from lexrel_dist.hypernymy.learned.weights import FILE, Weights
from lexrel_dist.models.terms import EncoderId

SYLLABLES = ["".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=3)]
_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_PATTERN_WORDS = ". , or some other ou qualquer outro outra tipo de um é algum"


@dataclass(frozen=True)
class Shape:
    """The sizes of a BERT. Its words are made of the first ``syllables`` syllables."""

    pieces: int
    layers: int
    width: int = 768
    syllables: int = 10_000

    def configure(self) -> transformers.BertConfig:
        """Return the configuration of a BERT of this shape."""
        return transformers.BertConfig(
            vocab_size=self.pieces,
            num_hidden_layers=self.layers,
            hidden_size=self.width,
            intermediate_size=4 * self.width,
            num_attention_heads=max(1, self.width // 64),
        )

    def make_tokenizer(self) -> transformers.BertTokenizer:
        """Return a cased tokenizer of syllables and letters, filled up to the vocabulary's size."""
        parts = [*SYLLABLES[: self.syllables], *string.ascii_letters]
        pieces = [*_SPECIAL, *_PATTERN_WORDS.split(), *parts, *(f"##{part}" for part in parts)]
        pieces = list(dict.fromkeys(pieces))
        pieces += [f"unused{number}" for number in range(self.pieces - len(pieces))]
        vocabulary = {piece: number for number, piece in enumerate(pieces)}
        return transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)

    def save(self, folder: Path) -> Path:
        """Write a masked model to the folder, unless it has one, and return the folder."""
        if not (folder / "config.json").exists():
            torch.manual_seed(0)
            self.make_tokenizer().save_pretrained(folder)
            transformers.BertForMaskedLM(self.configure()).save_pretrained(folder)
        return folder

    def draw_words(self, count: int, random: np.random.Generator) -> list[str]:
        """Return words of 2.25 pieces on average, as Portuguese words have in LaBSE."""
        lengths = random.choice([1, 2, 2, 2, 2, 3, 3, 3], count)
        drawn = random.integers(self.syllables, size=(count, 3)).tolist()
        return [
            "".join(SYLLABLES[number] for number in numbers[:length])
            for numbers, length in zip(drawn, lengths, strict=True)
        ]

    def draw_pairs(self, count: int, hyponyms: int, hypernyms: int) -> pa.Table:
        """Return labelled pairs. Any number of them is over the same words."""
        random = np.random.default_rng(0)
        words = [pa.array(self.draw_words(size, random)) for size in (hyponyms, hypernyms)]
        sides = [each.take(random.integers(len(each), size=count)) for each in words]
        return pa.table([*sides, random.integers(2, size=count)], ["hyponym", "hypernym", "label"])


LABSE = Shape(pieces=501_153, layers=12)
MULTILINGUAL_BERT = Shape(pieces=119_547, layers=12)
BERT = Shape(pieces=30_522, layers=12)
TINY = Shape(pieces=1200, layers=1, width=16, syllables=500)


def save_random_head(folder: Path, encoder: Path, shape: Shape) -> Path:
    """Write weights for the learned scorer, over up to six layers of the encoder."""
    torch.manual_seed(0)
    identity = EncoderId.of(str(encoder), min(6, shape.layers))
    calibration = Calibration((-5, 5), (0.01, 0.99), {})
    weights = Weights.of(Head(shape.width), NearHead(shape.width, {}), identity, calibration)
    folder.mkdir(exist_ok=True)
    (folder / FILE).write_bytes(weights.to_bytes())
    return folder
