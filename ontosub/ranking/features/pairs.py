"""A grid of (subject, candidate) pairs, and the interface of a group of features."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontosub.ontology import Ids
from ontosub.ranking.corpus.hierarchy_statistics import HierarchyStatistics
from ontosub.ranking.kernels import Matrix, Values, dot_rows, gather_values

type Features = Iterator[tuple[str, NDArray]]


class PairGrid:
    """The pairs of `subjects`, of shape (n,), and `candidates`, of shape (n, m). Methods return shape (n, m).

    A `subject_rows` argument has one row per subject, and every other matrix has one row per entity.
    """

    def __init__(self, subjects: Ids, candidates: Ids) -> None:
        self.subjects, self.candidates = subjects, candidates
        self._rows = np.repeat(np.arange(len(subjects), dtype=np.int32), candidates.shape[1])
        self.endpoints = subjects[self._rows], candidates.ravel()

    @cached_property
    def _candidate_order(self) -> tuple[NDArray, Ids, Ids]:
        order = np.argsort(self.endpoints[1])
        return order, self.endpoints[1][order], self._rows[order]

    def gather_entries(self, matrix: Matrix) -> Values:
        """Return ``matrix[subject, candidate]``."""
        return gather_values(matrix, self.subjects, self.candidates)

    def gather_columns(self, subject_rows: Matrix) -> Values:
        """Return each candidate's column of its subject's row in `subject_rows`."""
        return gather_values(subject_rows, np.arange(len(self.subjects), dtype=np.int32), self.candidates)

    def dot_rows(self, subject_rows: Matrix, matrix: Matrix) -> Values:
        """Multiply `subject_rows` by the candidates' rows of `matrix`, iterating over whichever are shorter."""
        products, sample = np.zeros(len(self._rows), np.float32), self.candidates[:, ::8]
        mean_length = np.mean(matrix.indptr[sample + 1] - matrix.indptr[sample])
        if subject_rows.nnz and mean_length < 2 * subject_rows.nnz / subject_rows.shape[0] + 4:
            products[:] = dot_rows(subject_rows, matrix, self._rows, self.endpoints[1])
        elif subject_rows.nnz:
            order, candidates, rows = self._candidate_order
            products[order] = dot_rows(matrix, subject_rows, candidates, rows)
        return products.reshape(self.candidates.shape)

    def compute_coverage(self, subject_rows: Matrix, matrix: Matrix) -> Values:
        """Return the fraction of each candidate's entries in the binary `matrix` that `subject_rows` also has."""
        return self.dot_rows(subject_rows, matrix) / (self.count_candidate_entries(matrix) + np.float32(1e-6))

    def count_candidate_entries(self, matrix: Matrix) -> Values:
        """Count the entries in each candidate's row of `matrix`."""
        return (matrix.indptr[self.candidates + 1] - matrix.indptr[self.candidates]).astype(np.float32)

    def count_subject_entries(self, matrix: Matrix) -> Values:
        """Count the entries in each subject's row of `matrix`, with shape (n, 1)."""
        return (matrix.indptr[self.subjects + 1] - matrix.indptr[self.subjects]).astype(np.float32)[:, None]

    def iter_entry_counts(self, name: str, matrix: Matrix) -> Features:
        """Yield the log-scaled length of the subject's and the candidate's row of `matrix`, prefixed with `name`."""
        yield f"{name}_of_subject", scale_counts(self.count_subject_entries(matrix))
        yield f"{name}_of_parent", scale_counts(self.count_candidate_entries(matrix))

    def iter_values(self, name: str, values: NDArray) -> Features:
        """Yield the subject's and the candidate's entry of `values`, of shape (entities,), prefixed with `name`."""
        yield f"{name}_of_subject", values[self.subjects, None]
        yield f"{name}_of_parent", values[self.candidates]


class FeatureGroup(NamedTuple):
    """Declared features, and the function that yields them."""

    prefix: str
    declaration: str
    """The names that `iter_features` yields, in order and separated by whitespace."""
    iter_features: Callable[[HierarchyStatistics, PairGrid], Features]

    @property
    def names(self) -> list[str]:
        """The qualified feature names."""
        return [f"{self.prefix}.{name}" for name in self.declaration.split()]

    def compute_features(self, stats: HierarchyStatistics, pairs: PairGrid) -> dict[str, NDArray]:
        """Return each feature by qualified name, as an array that broadcasts to the shape of `pairs`."""
        features = {f"{self.prefix}.{name}": values for name, values in self.iter_features(stats, pairs)}
        if list(features) != self.names:
            raise ValueError(f"Feature group {self.prefix!r} declares {self.names}, but computed {list(features)}.")
        return features


def scale_counts(counts: NDArray) -> Values:
    """Return ``log(1 + counts) / 3``. Negative `counts` are clipped to 0."""
    return np.log(1 + np.maximum(counts, 0, dtype=np.float32)) / 3
