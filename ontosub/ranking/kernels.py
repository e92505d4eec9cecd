"""Sparse matrix operations shared by candidates and features. The expensive ones are compiled and release the GIL."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ontology import Ids

type Matrix = sparse.csr_array
Values = NDArray[np.float32]
_Unsigned = NDArray[np.uint32]
_CsrArrays = tuple[_Unsigned, _Unsigned, Values]

MAX_ROW_ENTRIES = 300
"""The most entries of one row that `multiply_top_k` reads, which bounds the cost of a high-degree node."""


def build_matrix(rows: NDArray, columns: NDArray, values: NDArray | float, shape: tuple[int, int]) -> Matrix:
    """Build a matrix of `shape` with `values` at (`rows`, `columns`). Duplicates are summed and zeros dropped."""
    data = np.broadcast_to(np.asarray(values, np.float32), len(rows))
    matrix = sparse.csr_array((data, (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def replace_values(matrix: Matrix, values: NDArray | float) -> Matrix:
    """Return a matrix with the sparsity pattern of `matrix` and `values`, a scalar or an array of shape (nnz,)."""
    data = np.array(np.broadcast_to(values, matrix.nnz), np.float32)
    # SciPy sorts indices in place, so two matrices must never share them.
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def binarize_matrix(matrix: Matrix) -> Matrix:
    """Return `matrix` with every stored entry set to 1."""
    return replace_values(matrix, 1.0)


def get_row(matrix: Matrix, index: int) -> dict[int, float]:
    """Return the values of row `index` of `matrix` by column, in storage order."""
    entries = slice(matrix.indptr[index], matrix.indptr[index + 1])
    return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


def get_entry_rows(matrix: Matrix) -> Ids:
    """Return the row index of each stored entry of `matrix`, with shape (nnz,)."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def transpose_matrix(matrix: Matrix) -> Matrix:
    """Return the transpose of `matrix` in CSR format."""
    return matrix.T.tocsr()


def sum_rows(matrix: Matrix) -> Values:
    """Return the sum of each row of `matrix`, with shape (rows,)."""
    return matrix @ np.ones(matrix.shape[1], np.float32)


def normalize_l1(matrix: Matrix, smoothing: float = 0.0) -> Matrix:
    """Divide each row of `matrix` by its sum plus `smoothing`, which shrinks rows with a small sum."""
    totals = sum_rows(matrix) + smoothing + 1e-9
    return replace_values(matrix, matrix.data / totals[get_entry_rows(matrix)])


def normalize_l2(matrix: Matrix) -> Matrix:
    """Scale each row of `matrix` to unit Euclidean norm."""
    norms = np.sqrt(sum_rows(replace_values(matrix, matrix.data**2))) + 1e-9
    return replace_values(matrix, matrix.data / norms[get_entry_rows(matrix)])


def scale_columns(matrix: Matrix, weights: NDArray) -> Matrix:
    """Multiply each column of `matrix` by its entry in `weights`, of shape (columns,)."""
    return replace_values(matrix, matrix.data * weights[matrix.indices])


def multiply_top_k(left: Matrix, right: Matrix, k: int, *, use_max: bool = False) -> Matrix:
    """Return ``left @ right`` with only the `k` largest entries of each row, in descending order.

    With `use_max`, the products for one column are reduced by maximum instead of sum. Of a row of `right` with more
    than `MAX_ROW_ENTRIES` entries, only the columns nearest to the row index in `left` are read.
    """
    indptr, indices, data = _multiply_top_k(_get_arrays(left), _get_arrays(right), right.shape[1], k, use_max)
    return sparse.csr_array(
        (data[: indptr[-1]].copy(), indices[: indptr[-1]].copy(), indptr), shape=(left.shape[0], right.shape[1])
    )


def select_top_k(matrix: Matrix, k: int) -> Matrix:
    """Keep the `k` largest entries of each row of `matrix`, in descending order."""
    return multiply_top_k(matrix, sparse.eye_array(matrix.shape[1], dtype=np.float32, format="csr"), k)


def gather_values(matrix: Matrix, rows: Ids, columns: Ids) -> Values:
    """Return ``matrix[rows[i], columns[i, ...]]``, with the shape of `columns`: (n,) or (n, m)."""
    grid = _as_unsigned(columns[:, None] if columns.ndim == 1 else columns)
    return _gather_values(_get_arrays(matrix), matrix.shape[1], _as_unsigned(rows), grid).reshape(columns.shape)


def dot_rows(left: Matrix, right: Matrix, left_rows: Ids, right_rows: Ids) -> NDArray[np.float64]:
    """Return ``left[left_rows[i]] @ right[right_rows[i]]`` for each i. Adjacent equal `left_rows` are faster."""
    return _dot_rows(_get_arrays(left), _get_arrays(right), left.shape[1], *map(_as_unsigned, (left_rows, right_rows)))


@njit(cache=True, nogil=True, fastmath=True)
def compute_masked_maxima(features: Values, mask: NDArray[np.bool_], length: int) -> Values:
    """Return the maximum of zero and ``features[i, f, j]`` over the j below `length` with ``mask[i, j]`` set."""
    maxima = np.empty(features.shape[:2], np.float32)
    for i in range(features.shape[0]):
        weights = mask[i].astype(np.float32)
        for f in range(features.shape[1]):
            maximum = np.float32(0)
            for j in range(min(length, features.shape[2])):
                maximum = max(maximum, features[i, f, j] * weights[j])
            maxima[i, f] = maximum
    return maxima


def _get_arrays(matrix: Matrix) -> _CsrArrays:
    return _as_unsigned(matrix.indptr), _as_unsigned(matrix.indices), matrix.data.astype(np.float32, copy=False)


def _as_unsigned(indices: NDArray) -> _Unsigned:
    """View `indices` as unsigned, so that numba omits the check for negative indices."""
    return indices.astype(np.int32, copy=False).view(np.uint32)


@njit(cache=True, nogil=True)
def _multiply_top_k(left: _CsrArrays, right: _CsrArrays, width: int, k: int, use_max: bool) -> tuple[Ids, Ids, Values]:
    left_indptr, inner_indices, weights = left
    right_indptr, columns, values = right
    height = len(left_indptr) - 1
    indptr = np.zeros(height + 1, np.int32)
    indices = np.empty(height * k, np.int32)
    data = np.empty(height * k, np.float32)
    totals = np.zeros(width, np.float32)
    nonzero_columns = np.empty(width + 1, np.uint32)
    for row in range(height):
        count = 0
        for entry in range(left_indptr[row], left_indptr[row + 1]):
            start, end = np.int64(right_indptr[inner_indices[entry]]), np.int64(right_indptr[inner_indices[entry] + 1])
            while end - start > MAX_ROW_ENTRIES:
                step = (end - start - MAX_ROW_ENTRIES + 1) // 2
                if columns[(start + end) // 2] < row:
                    start += step
                else:
                    end -= step
            for right_entry in range(np.uint32(start), np.uint32(end)):
                column, value = columns[right_entry], weights[entry] * values[right_entry]
                previous = totals[column]
                nonzero_columns[count] = column
                count += (previous == 0) & (value > 0)
                totals[column] = max(previous, value) if use_max else previous + value
        offset, length = indptr[row], 0
        for position in range(count):
            column = nonzero_columns[position]
            value = totals[column]
            totals[column] = 0
            if length == k and value <= data[offset + length - 1]:
                continue
            length = min(length + 1, k)
            index = offset + length - 1
            while index > offset and data[index - 1] < value:
                data[index], indices[index] = data[index - 1], indices[index - 1]
                index -= 1
            data[index], indices[index] = value, column
        indptr[row + 1] = offset + length
    return indptr, indices, data


@njit(cache=True, nogil=True)
def _gather_values(matrix: _CsrArrays, width: int, rows: _Unsigned, columns: _Unsigned) -> Values:
    indptr, indices, data = matrix
    result = np.empty(columns.shape, np.float32)
    dense_row = np.zeros(width, np.float32)
    for i in range(len(rows)):
        for entry in range(indptr[rows[i]], indptr[rows[i] + 1]):
            dense_row[indices[entry]] = data[entry]
        for j in range(columns.shape[1]):
            result[i, j] = dense_row[columns[i, j]]
        for entry in range(indptr[rows[i]], indptr[rows[i] + 1]):
            dense_row[indices[entry]] = 0
    return result


@njit(cache=True, nogil=True)
def _dot_rows(left: _CsrArrays, right: _CsrArrays, width: int, left_rows: _Unsigned, right_rows: _Unsigned) -> NDArray:
    indptr, indices, data = left
    right_indptr, right_indices, right_data = right
    result = np.empty(len(left_rows), np.float64)
    dense_row = np.zeros(width, np.float32)
    for i in range(len(left_rows)):
        row = left_rows[i]
        if i == 0 or row != left_rows[i - 1]:
            for entry in range(indptr[row], indptr[row + 1]):
                dense_row[indices[entry]] = data[entry]
        total = 0.0
        for entry in range(right_indptr[right_rows[i]], right_indptr[right_rows[i] + 1]):
            total += np.float64(dense_row[right_indices[entry]]) * right_data[entry]
        result[i] = total
        if i + 1 == len(left_rows) or row != left_rows[i + 1]:
            for entry in range(indptr[row], indptr[row + 1]):
                dense_row[indices[entry]] = 0
    return result
