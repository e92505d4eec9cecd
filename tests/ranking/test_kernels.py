import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ontosub.ranking import kernels

sizes, seeds = st.integers(1, 12), st.integers(0, 999)


def generate_matrix(rows, columns, seed):
    return sparse.random_array((rows, columns), density=0.4, format="csr", dtype=np.float32, rng=seed)


@given(sizes, sizes, sizes, sizes, st.booleans(), seeds)
def test_multiply_top_k_matches_sorted_dense_product(rows, inner, columns, k, use_max, seed):
    left, right = generate_matrix(rows, inner, seed), generate_matrix(inner, columns, seed + 1)
    paths = left.toarray()[:, :, None] * right.toarray()
    dense = paths.max(axis=1) if use_max else paths.sum(axis=1)
    result = kernels.multiply_top_k(left, right, k, use_max=use_max)
    for index, values in enumerate(dense):
        expected_columns = np.argsort(-values)[: min(k, np.count_nonzero(values))]
        assert list(kernels.get_row(result, index)) == expected_columns.tolist()
        assert list(kernels.get_row(result, index).values()) == pytest.approx(values[expected_columns], rel=1e-5)


def test_multiply_top_k_reads_a_bounded_window_of_long_rows():
    size = 5 * kernels.MAX_ROW_ENTRIES
    ones = sparse.csr_array(np.ones((size, 1), np.float32))
    result = kernels.multiply_top_k(ones, kernels.transpose_matrix(ones), size)
    assert set(np.diff(result.indptr)) == {kernels.MAX_ROW_ENTRIES}
    assert np.abs(result.indices - kernels.get_entry_rows(result)).max() <= kernels.MAX_ROW_ENTRIES


@given(sizes, sizes, seeds)
def test_dot_rows_and_gather_values_match_dense_arrays(rows, columns, seed):
    first, second = generate_matrix(rows, columns, seed), generate_matrix(rows, columns, seed + 1)
    random = np.random.default_rng(seed)
    left_rows, right_rows = random.integers(rows, size=(2, 30), dtype=np.int32)
    query_columns = random.integers(columns, size=(30, 4), dtype=np.int32)
    assert kernels.dot_rows(first, second, left_rows, right_rows) == pytest.approx(
        (first @ second.T).toarray()[left_rows, right_rows], rel=1e-5
    )
    assert (
        kernels.gather_values(first, left_rows, query_columns) == first.toarray()[left_rows[:, None], query_columns]
    ).all()


def test_sorting_a_copy_does_not_modify_the_original():
    original = kernels.select_top_k(generate_matrix(5, 9, 0), 9)
    expected = original.toarray()
    kernels.replace_values(original, 1.0).sort_indices()
    assert (original.toarray() == expected).all()
