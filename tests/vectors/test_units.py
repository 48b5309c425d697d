"""Two things that we do without scikit-learn, against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from lexrel_dist.mwe.light_verbs.nouns import hash_features
from lexrel_dist.vectors.units import scale_to_unit


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rows_get_unit_length(dtype):
    draw = np.random.default_rng(0)
    rows = (draw.normal(size=(50, 6)) * (draw.random((50, 6)) < 0.3)).astype(dtype)
    assert np.array_equal(scale_to_unit(rows), normalize(rows))
    ours, theirs = scale_to_unit(csr_array(rows)), normalize(csr_array(rows))
    assert ours.dtype == dtype
    assert np.allclose(ours.toarray(), theirs.toarray(), rtol=1e-6, atol=0)


@given(st.lists(st.lists(st.text("aç日-", max_size=3), min_size=1), min_size=1, max_size=5))
def test_features_are_hashed_as_the_shipped_weights_expect(rows):
    assert not (
        hash_features(rows) != FeatureHasher(2**15, input_type="string").transform(rows)
    ).nnz
