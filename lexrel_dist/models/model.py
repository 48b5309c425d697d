"""A loaded masked language model that answers batches of questions."""

import pickle
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.batching import Batcher, Slice
from lexrel_dist.models.checkpoint import HOW_TO_PASS_A_MODEL
from lexrel_dist.models.devices import check_device
from lexrel_dist.models.inference import inference_on
from lexrel_dist.models.networks import AnyNetwork, BertNetwork, Network, refuse_incomplete
from lexrel_dist.models.questions import Batch
from lexrel_dist.models.runtime import BERT_FAMILY, Runtime, suits_int16
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.tokenizer import Tokenizer


class MaskedLm:
    """Runs a masked language model. Threads may share it: they take turns."""

    def __init__(self, network: Network, tokenizer: Tokenizer, runtime: Runtime) -> None:
        self.tokenizer = tokenizer
        self.runtime = runtime
        self._batcher = Batcher(runtime)
        self._turn = threading.Lock()
        self._network = network

    @classmethod
    def load(cls, folder: Path, runtime: Runtime, revision: str | None = None) -> "MaskedLm":
        """Load a local folder's model in the fastest network that can run it.

        With a ``revision``, it loads from the cache.
        """
        check_device(runtime)
        tokenizer = Tokenizer.load(folder, revision)
        config = tokenizer.config
        if suits_int16(vars(config) | {"model_type": config.model_type}):
            network = BertNetwork(TensorFiles(folder, revision), config, runtime)
            return cls(network, tokenizer, runtime)
        if runtime.precision == "int16":
            raise LexrelError(
                f"precision=int16 runs only {', '.join(BERT_FAMILY)} models, and this one is "
                f"{config.model_type}. Use precision=fp32."
            )
        model = load_weights(folder).eval().requires_grad_(False).to(runtime.device)
        return cls(AnyNetwork(model, runtime.precision), tokenizer, runtime)

    def totals(
        self, batches: Sequence[Batch], owners: int, log_softmax: bool
    ) -> NDArray[np.float64]:
        """Return, for each of the ``owners``, the sum of the answers to its questions."""
        if not batches:
            return np.zeros(owners)
        groups = [(len(batch.sentences), batch.sentences.shape[1]) for batch in batches]

        def answer(slices: list[Slice]) -> torch.Tensor:
            parts = [batches[number].cut(start, stop) for number, start, stop in slices]
            return self._network(parts, log_softmax)

        with self._turn, inference_on(self.runtime):
            # Answers stay on the device until the end, so a GPU never waits for the host.
            answers = torch.cat(self._batcher.map(answer, groups)).cpu().numpy()
        owner_of = np.concatenate([batch.owners for batch in batches])
        return np.bincount(owner_of, answers, minlength=owners).astype(np.float64)


def load_weights(folder: Path) -> Any:
    """Load a transformers masked language model in fp32, and refuse one that lacks weights."""
    import transformers  # It takes seconds to import.

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, loading = transformers.AutoModelForMaskedLM.from_pretrained(
            folder,
            dtype=torch.float32,
            weights_only=True,
            trust_remote_code=False,
            use_kernels=False,  # They would be fetched from the Hub, as code.
            output_loading_info=True,
        )
    except (OSError, RuntimeError, ValueError, SafetensorError, pickle.UnpicklingError) as error:
        raise LexrelError(
            f"Cannot load the model in {folder}: {str(error).splitlines()[0]} {HOW_TO_PASS_A_MODEL}"
        ) from error
    # transformers fills missing weights at random, which would give plausible nonsense.
    missing = sorted(key for key in loading["missing_keys"] if not key.startswith("pooler."))
    if missing:
        raise refuse_incomplete(folder, missing)
    return model
