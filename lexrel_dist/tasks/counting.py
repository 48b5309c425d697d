"""Counting co-occurrences, and filtering them by PMI."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from lexrel_dist.store.stages import Draft, Stored, joint_fingerprint
from lexrel_dist.text.encoded import Tokens
from lexrel_dist.vectors.pmi import association
from lexrel_dist.vectors.windows import count_windows

_SORTED_INTEGERS = {"use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED"}
# The section that this worker last read: its next task is likely to scan the same one.
_last_section: dict[str, Tokens] = {}


@dataclass(frozen=True)
class Owner:
    """The task that has every ``partitions``-th word of the vocabulary, from word ``number``."""

    number: int
    partitions: int
    vocabulary: Stored

    def words(self) -> NDArray[np.int64]:
        return np.arange(self.number, self.vocabulary.totals["entries"], self.partitions)


def count_section(owner: Owner, section: Sequence[Stored], window: int, draft: Draft) -> None:
    if (key := joint_fingerprint(section)) not in _last_section:
        _last_section.clear()
        _last_section[key] = pa.concat_tables(block.read() for block in section)["id"].to_numpy()
    frequencies = owner.vocabulary.read()["count"].to_numpy()
    _add_rows(count_windows(_last_section[key], frequencies, owner.words(), window), draft)


def filter_rows(owner: Owner, sections: Sequence[Stored], threshold: float, draft: Draft) -> None:
    """The cells that pass, by index, for training."""
    _add_rows(_filtered(owner, sections, threshold, draft)[0].tocsr(), draft)


def filter_and_name(owner: Owner, sections: Sequence[Stored], least: float, draft: Draft) -> None:
    """The cells that pass, with their words and their PMI, for people."""
    cells, ratios = _filtered(owner, sections, least, draft)
    words = owner.vocabulary.read()["word"].combine_chunks()
    columns = {
        "word": pa.DictionaryArray.from_arrays(cells.row, words.take(owner.words())),
        "context": pa.DictionaryArray.from_arrays(cells.col, words),
        "count": cells.data,
        "pmi": np.log(ratios),
    }
    draft.add(
        pa.table(columns),
        store_schema=False,  # So that readers see plain strings.
        use_dictionary=["word", "context", "count"],
        dictionary_pagesize_limit=2**30,
        row_group_size=2**23,
        write_statistics=["count", "pmi"],
    )
    draft.totals.update(cells=cells.nnz, pairs=int(cells.data.sum()))


def rows_of(stored: Stored, columns: int) -> csr_array:
    """What ``count_section`` or ``filter_rows`` stored."""
    cells, starts = stored.read("cells"), stored.read("rows")["start"].to_numpy()
    arrays = cells["count"].to_numpy(), cells["context"].to_numpy(), starts
    return csr_array(arrays, shape=(len(starts) - 1, columns))


def _add_rows(rows: csr_array, draft: Draft) -> None:
    cells = pa.table({"context": rows.indices.astype(np.int32, copy=False), "count": rows.data})
    draft.add(cells, "cells", **_SORTED_INTEGERS)
    draft.add(pa.table({"start": rows.indptr}), "rows", **_SORTED_INTEGERS)
    draft.totals.update(cells=rows.nnz, pairs=int(rows.data.sum()))


def _filtered(
    owner: Owner, sections: Sequence[Stored], threshold: float, draft: Draft
) -> tuple[coo_array, NDArray[np.float64]]:
    """As in DIVE's implementation, the margins count tokens, not pairs."""
    frequencies = owner.vocabulary.read()["count"].to_numpy()
    cells = reduce(add, (rows_of(section, len(frequencies)) for section in sections)).tocoo()
    margins = frequencies[owner.words()][cells.row], frequencies[cells.col]
    ratios = association(cells.data, *margins, frequencies.sum())
    kept = ratios >= threshold
    draft.dropped["cells: below pmi_threshold"] = int((~kept).sum())
    draft.dropped["pairs: below pmi_threshold"] = int(cells.data[~kept].sum())
    passed = cells.data[kept], (cells.row[kept], cells.col[kept])
    return coo_array(passed, shape=cells.shape), ratios[kept]
