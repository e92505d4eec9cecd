"""A reachability index that answers millions of subsumption queries at once.

The transitive closure of a deep hierarchy is quadratic, so it is never built. A spanning forest is numbered in
preorder, which makes each subtree an interval. Each node stores a few *labels*: its own preorder index, and the indexes
at which its other ancestor paths enter the forest. A class subsumes the node exactly if one of those labels is in the
class's interval.
"""

import copy

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontosub.ontology import Hierarchy, Ids

Mask = NDArray[np.bool_]


class Reachability:
    """The reflexive, transitive closure of a hierarchy, which may have cycles.

    >>> tools = Reachability(Hierarchy(4, subjects=[2, 1], parents=[1, 0]))
    >>> tools.is_subsumed(np.array([2, 0, 2]), np.array([0, 2, 3])).tolist()
    [True, False, False]
    >>> tools.with_edges(np.array([1]), np.array([3])).is_subsumed(np.array([2]), np.array([3])).tolist()
    [True]
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        from scipy.sparse.csgraph import connected_components

        component_count, components = connected_components(hierarchy.parent_matrix, connection="strong")
        self.components: Ids = components
        """The strongly connected component of each node. Nodes in one component are equivalent."""
        subject_ids, parent_ids = hierarchy.edges
        condensation = Hierarchy(component_count, components[subject_ids], components[parent_ids])
        parent_lists = to_adjacency(condensation.parent_matrix)
        order, tree_parents = _sort_topologically(parent_lists, to_adjacency(condensation.child_matrix))
        starts, ends = _compute_intervals(order, tree_parents)
        self._starts, self._ends = np.array(starts, np.int32)[components], np.array(ends, np.int32)[components]
        self._labels = _compute_labels(order, parent_lists, tree_parents, starts, ends)[components]
        self._added_paths: list[tuple[sparse.csr_array, sparse.csr_array]] = []

    @property
    def order(self) -> Ids:
        """All nodes in preorder, which puts most parents before their children."""
        return np.argsort(self._starts, kind="stable").astype(np.int32)

    @property
    def min_pair_count(self) -> int:
        """A lower bound on the number of pairs in the closure."""
        return int((self._ends - self._starts).sum(dtype=np.int64))

    def is_subsumed(self, subject_ids: Ids, parent_ids: Ids) -> Mask:
        """Return whether each parent subsumes its subject. All arrays have shape (pairs,)."""
        unique_ids, rows = _find_unique(subject_ids, len(self.components))
        labels = self._get_labels(unique_ids)
        labels.sort_indices()
        keys = np.append(encode_pairs(*labels.nonzero()), np.iinfo(np.int64).max)
        next_keys = keys[np.searchsorted(keys, encode_pairs(rows, self._starts[parent_ids]))]
        return next_keys < encode_pairs(rows, self._ends[parent_ids])

    def find_descendants(self, parent_ids: Ids) -> Mask:
        """Return whether any of `parent_ids` subsumes each node. Shape: (nodes,)."""
        size = self._labels.shape[1] + 1
        starts, ends = self._starts[parent_ids], self._ends[parent_ids]
        deltas = np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)
        return self._get_labels(np.arange(len(self.components), dtype=np.int32)) @ (np.cumsum(deltas)[:-1] > 0)

    def compute_subsumption_matrix(self, subject_ids: Ids, parent_ids: Ids) -> sparse.csr_array:
        """Return whether each parent subsumes each subject. Shape: (subjects, parents)."""
        return self._get_labels(subject_ids) @ self._build_interval_matrix(parent_ids)

    def with_edges(self, subject_ids: Ids, parent_ids: Ids) -> Reachability:
        """Return the closure with a few edges added, at a cost that hardly depends on the number of nodes.

        `components` and `order` remain those of the original hierarchy.
        """
        if not len(subject_ids):
            return self
        entry_matrix, exit_matrix = self._build_interval_matrix(subject_ids), self._get_labels(parent_ids)
        # Paths can use several new edges. Each squaring doubles the path length covered.
        paths = exit_matrix @ entry_matrix + sparse.eye_array(len(subject_ids), dtype=bool, format="csr")
        while (squared_paths := paths @ paths).nnz > paths.nnz:
            paths = squared_paths
        result = copy.copy(self)
        result._added_paths = [*self._added_paths, (entry_matrix, paths @ exit_matrix)]
        return result

    def _get_labels(self, node_ids: Ids) -> sparse.csr_array:
        labels = self._labels[node_ids]
        for entry_matrix, exit_matrix in self._added_paths:
            labels = labels + labels @ entry_matrix @ exit_matrix
        return labels

    def _build_interval_matrix(self, node_ids: Ids) -> sparse.csr_array:
        """Return whether each preorder index is in the interval of each node. Shape: (indexes, nodes)."""
        starts, sizes = self._starts[node_ids], self._ends[node_ids] - self._starts[node_ids]
        offsets = np.append(0, np.cumsum(sizes))
        indexes = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)
        shape = (self._labels.shape[1], len(node_ids))
        return sparse.csc_array((np.ones(len(indexes), bool), indexes, offsets), shape=shape).tocsr()


def encode_pairs(first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int64]:
    """Encode each pair of ids as one integer, preserving lexicographic order."""
    return first.astype(np.int64) << 32 | second


def to_adjacency(matrix: sparse.csr_array) -> list[tuple[int, ...]]:
    """Convert a boolean `matrix` to adjacency lists, which Python iterates faster."""
    columns, offsets = tuple(matrix.indices.tolist()), matrix.indptr.tolist()
    return [columns[offsets[row] : offsets[row + 1]] for row in range(matrix.shape[0])]


def _find_unique(node_ids: Ids, size: int) -> tuple[Ids, NDArray[np.int64]]:
    """Return the distinct `node_ids`, and the index of each input among them."""
    if len(node_ids) < size // 20:
        return np.unique(node_ids, return_inverse=True)
    is_present = np.zeros(size, bool)
    is_present[node_ids] = True
    return np.flatnonzero(is_present).astype(np.int32), np.cumsum(is_present)[node_ids] - 1


def _sort_topologically(
    parent_lists: list[tuple[int, ...]], child_lists: list[tuple[int, ...]]
) -> tuple[list[int], list[int]]:
    """Return a topological order, and each node's deepest parent, which as tree parent minimizes the labels."""
    pending_counts = [len(parent_ids) for parent_ids in parent_lists]
    order = [node for node, parent_count in enumerate(pending_counts) if not parent_count]
    tree_parents = [-1] * len(parent_lists)
    for node in order:
        for child in child_lists[node]:
            pending_counts[child] -= 1
            if not pending_counts[child]:
                tree_parents[child] = node
                order.append(child)
    return order, tree_parents


def _compute_intervals(order: list[int], tree_parents: list[int]) -> tuple[list[int], list[int]]:
    # The extra last element, at index -1, is a virtual root.
    sizes = [1] * (len(order) + 1)
    for node in reversed(order):
        sizes[tree_parents[node]] += sizes[node]
    starts, ends = [0] * len(order), [0] * (len(order) + 1)
    for node in order:
        starts[node] = ends[tree_parents[node]]
        ends[tree_parents[node]] += sizes[node]
        ends[node] = starts[node] + 1
    return starts, ends[:-1]


def _compute_labels(
    order: list[int], parent_lists: list[tuple[int, ...]], tree_parents: list[int], starts: list[int], ends: list[int]
) -> sparse.csr_array:
    end_by_start = dict(zip(starts, ends, strict=True))
    extra_labels: list[tuple[int, ...]] = [()] * len(order)
    for node in order:
        if len(parent_lists[node]) == 1:
            extra_labels[node] = extra_labels[tree_parents[node]]
        elif parent_lists[node]:
            indexes = {starts[node]}
            for parent in parent_lists[node]:
                indexes.update(extra_labels[parent], (starts[parent],))
            # A label is redundant if the next one is in its subtree.
            minimal_labels, next_index = [], len(order)
            for index in sorted(indexes, reverse=True):
                if next_index >= end_by_start[index] and index != starts[node]:
                    minimal_labels.append(index)
                next_index = index
            extra_labels[node] = tuple(minimal_labels)
    labels = (index for start, extra in zip(starts, extra_labels, strict=True) for index in (start, *extra))
    columns = np.fromiter(labels, np.int32)
    offsets = np.cumsum([0, *(len(extra) + 1 for extra in extra_labels)])
    return sparse.csr_array((np.ones(len(columns), bool), columns, offsets), shape=(len(order), len(order)))
