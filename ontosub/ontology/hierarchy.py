"""The is-a graph over integer ids."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy import sparse

Ids = NDArray[np.int32]


class Hierarchy:
    """Directed edges from subjects to parents. Cycles are allowed, and self loops are dropped.

    >>> tools = Hierarchy(3, subjects=[2, 1], parents=[1, 0])
    >>> tools.get_parents(2).tolist(), tools.get_ancestors(2)
    ([1], {0, 1})
    """

    def __init__(self, size: int, subjects: ArrayLike, parents: ArrayLike) -> None:
        from scipy import sparse

        subject_ids, parent_ids = np.asarray(subjects, np.int32), np.asarray(parents, np.int32)
        is_not_loop = subject_ids != parent_ids
        coordinates = subject_ids[is_not_loop], parent_ids[is_not_loop]
        self.size = size
        self.parent_matrix = sparse.csr_array((is_not_loop[is_not_loop], coordinates), shape=(size, size))
        """The boolean adjacency matrix, subjects x parents. Shape (size, size)."""

    def __len__(self) -> int:
        return int(self.parent_matrix.nnz)

    @cached_property
    def child_matrix(self) -> sparse.csr_array:
        """The transpose of `parent_matrix`."""
        return self.parent_matrix.T.tocsr()

    @property
    def edges(self) -> tuple[Ids, Ids]:
        """The subject and the parent of every edge, sorted by subject."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.parent_counts), self.parent_matrix.indices

    @property
    def parent_counts(self) -> Ids:
        """The number of direct parents of each entity. Shape (size,)."""
        return np.diff(self.parent_matrix.indptr)

    @property
    def child_counts(self) -> Ids:
        """The number of direct children of each entity. Shape (size,)."""
        return np.diff(self.child_matrix.indptr)

    def get_parents(self, entity: int) -> Ids:
        """Return the ids of the direct parents of `entity`."""
        return _get_row_indices(self.parent_matrix, entity)

    def get_children(self, entity: int) -> Ids:
        """Return the ids of the direct children of `entity`."""
        return _get_row_indices(self.child_matrix, entity)

    def get_ancestors(self, entity: int) -> set[int]:
        """Return the ids of the ancestors of `entity`. An entity is its own ancestor only if it lies on a cycle."""
        return _find_reachable(self.parent_matrix, entity)

    def get_descendants(self, entity: int) -> set[int]:
        """Return the ids of the descendants of `entity`, in time linear in their edge count."""
        return _find_reachable(self.child_matrix, entity)

    def with_edges(self, subjects: ArrayLike, parents: ArrayLike) -> Hierarchy:
        """Return a copy that also has an edge from each of `subjects` to the matching item of `parents`."""
        subject_ids, parent_ids = self.edges
        return Hierarchy(self.size, np.append(subject_ids, subjects), np.append(parent_ids, parents))


def _get_row_indices(matrix: sparse.csr_array, entity: int) -> Ids:
    return matrix.indices[matrix.indptr[entity] : matrix.indptr[entity + 1]]


def _find_reachable(matrix: sparse.csr_array, start: int) -> set[int]:
    reachable: set[int] = set()
    frontier = {start}
    while frontier:
        frontier = {neighbor for entity in frontier for neighbor in _get_row_indices(matrix, entity).tolist()}
        frontier -= reachable
        reachable |= frontier
    return reachable
