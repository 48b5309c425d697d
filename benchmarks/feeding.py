"""What a GPU would be fed, measured without one: the batches, and the host's CPU time.

    python -m benchmarks.feeding [SOURCE TARGET] [key=value ...]

The learned scorer and contrast run on the pairs of ``benchmarks.scale``, with their controls and a
GPU's sizes of shard and batch, but the layers only record what they are given. SOURCE and TARGET
are a parallel text, whose sentences go to the encoder that aligns words.
"""

import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import torch

from benchmarks.measuring import find_masked_model, make_named_scorer, make_scoring_context
from benchmarks.scale import generated_pairs
from lexrel_dist.hypernymy.probing.local import LocalProber
from lexrel_dist.hypernymy.scorers.registry import make_control
from lexrel_dist.hypernymy.scoring import score_rows
from lexrel_dist.models.encoder import Encoder
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.networks import BertNetwork
from lexrel_dist.models.runtime import Runtime

AS_ON_A_GPU = Runtime("cpu", "fp32", batch_tokens=65_536)
SENTENCE_PAIRS_PER_SHARD = 2000


@contextmanager
def recording(title):
    batches = []

    def answer(network, sentences, slots, slot_of, pieces, log_softmax):
        batches.append([tuple(sentences.shape)])
        return torch.zeros(len(pieces))

    def encode(encoder, groups, embed):
        batches.append([(len(group), group.shape[1] + 2) for group in groups])
        return torch.zeros(1, encoder.width).expand(sum(group.size for group in groups), -1)

    start = time.process_time()
    with patch.object(BertNetwork, "__call__", answer), patch.object(Encoder, "_run", encode):
        yield
    tokens = [sum(count * length for count, length in batch) for batch in batches]
    shapes = {shape for batch in batches for shape in batch}
    print(
        f"{title}: {len(batches):,} batches of {fmean(tokens):,.0f} tokens on average, "
        f"{len(shapes):,} shapes of attention, {time.process_time() - start:.1f} CPU seconds."
    )


def main(*arguments: str) -> None:
    torch.set_num_threads(1)
    context = make_scoring_context(["language=pt", *(word for word in arguments if "=" in word)])
    settings = context.settings
    pairs = generated_pairs(context)
    model = MaskedLm.load(find_masked_model(settings), AS_ON_A_GPU)
    prober = LocalProber.of(model)
    learned = make_named_scorer(make_scoring_context(["language=pt"]), "learned")
    contrast = make_named_scorer(context, "contrast")
    encoder = learned.weights.encoder
    list(prober.encode_terms(encoder, ["loading"]))
    for name, scorer in {"Learned": learned, "Contrast": contrast}.items():
        with recording(name):
            control = make_control(settings.language, [scorer])
            score_rows([(scorer, pairs), (control, pairs)], prober)
    if files := [word for word in arguments if "=" not in word]:
        sides = [list(map(str.split, Path(file).read_text().splitlines())) for file in files]
        aligner = Encoder(encoder.find().folder(), encoder.layer, AS_ON_A_GPU)
        with recording("Alignment"):
            for start in range(0, len(sides[0]), SENTENCE_PAIRS_PER_SHARD):
                shard = slice(start, start + SENTENCE_PAIRS_PER_SHARD)
                aligner.encode_words([sentence for side in sides for sentence in side[shard]])


if __name__ == "__main__":
    main(*sys.argv[1:])
