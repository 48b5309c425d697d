"""A head's features of terms, from which any pair of them can be scored."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexrel_dist.files.columns import as_column, as_matrix
from lexrel_dist.hypernymy.learned.head import (
    Features,
    Head,
    hash_spellings,
    log_odds,
    spelling_features,
)
from lexrel_dist.hypernymy.scoring import Floats
from lexrel_dist.models.inference import copy_to
from lexrel_dist.models.runtime import Device
from lexrel_dist.models.terms import vector_matrix
from lexrel_dist.models.tokenizer import Ints

# Every product has one of these shapes, since BLAS rounds differently for different ones.
_TERMS_AT_ONCE = {"cpu": 192, "cuda": 4096}
_PAIRS_AT_ONCE = {"cpu": 1536, "cuda": 65_536}
_DECIMALS = 5

# Arrow's memory is read-only, and these tensors are only read.
warnings.filterwarnings("ignore", "The given NumPy array is not writable", module=__name__)


class Side(NamedTuple):
    """One side of some pairs: a table from ``describe_terms``, and each pair's row in it."""

    described: pa.Table
    rows: Ints


def describe_terms(head: Head, encoded: pa.Table, device: Device = "cpu") -> pa.Table:
    """Put the head's ``features`` and the hashes of a term's ``spelling`` in its vector's place."""
    head, vectors = copy_to(head, device), _to_device(vector_matrix(encoded), device)

    def describe(rows: Tensor) -> Tensor:
        return head.describe(vectors[rows]).half()

    features = _compute_in_blocks(describe, len(encoded), _TERMS_AT_ONCE[device], device)
    spellings = hash_spellings(encoded["term"].to_pylist())
    described = encoded.drop_columns("vector").append_column(
        "features", as_column(features.numpy())
    )
    return described.append_column("spelling", as_column(spellings.numpy()))


def score_pairs(head: Head, hyponyms: Side, hypernyms: Side, device: Device = "cpu") -> Floats:
    """Return the log-odds of each pair."""
    sides = _load_side(hyponyms, device), _load_side(hypernyms, device)
    compare = partial(compare_rows, copy_to(head, device), *sides)
    compared = _compute_in_blocks(compare, len(hyponyms.rows), _PAIRS_AT_ONCE[device], device)
    return log_odds(compared.double()).numpy().round(_DECIMALS)


def score_hypernyms(hypernyms: Side) -> Floats:
    """Return the control's score for each pair."""
    features = _to_device(as_matrix(hypernyms.described["features"], np.float16), "cpu")
    return Features.of(features).prior[:, 0].double().numpy()[hypernyms.rows]


class _LoadedSide(NamedTuple):
    """A ``Side`` on a device."""

    rows: Tensor
    features: Tensor
    spellings: Tensor


def compare_rows(head: Head, x: _LoadedSide, y: _LoadedSide, pairs: Tensor) -> Tensor:
    """Return what ``Head.compare`` does, for some of the pairs."""
    sides = (x, x.rows[pairs]), (y, y.rows[pairs])
    first, second = (side.features.index_select(0, rows).float() for side, rows in sides)
    spelling = spelling_features(*(side.spellings.index_select(0, rows) for side, rows in sides))
    return head.compare(first, second, spelling)


def _load_side(side: Side, device: Device) -> _LoadedSide:
    return _LoadedSide(
        _to_device(side.rows.astype(np.int64), device),
        _to_device(as_matrix(side.described["features"], np.float16), device),
        _to_device(as_matrix(side.described["spelling"], np.int64), device),
    )


def _to_device(array: NDArray[Any], device: Device) -> Tensor:
    return torch.from_numpy(array).to(device)


@torch.inference_mode()
def _compute_in_blocks(
    compute: Callable[[Tensor], Tensor], count: int, size: int, device: Device
) -> Tensor:
    """Run ``compute`` on blocks of exactly ``size`` indices, and join the rows on the CPU.

    The last block is filled up by repeating its last index.
    """
    indices = torch.arange(count + -count % size, device=device).clamp(max=count - 1)
    return torch.cat([compute(block) for block in indices.split(size)])[:count].cpu()
