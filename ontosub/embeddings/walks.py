"""Sampled walks over a graph of integer tokens. Each step is vectorized over all walks."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.int64]

PADDING = -1
"""Fills the rest of a walk after a node with no outgoing edge."""
_MAX_REJECTION_ROUNDS = 20


class Graph:
    """Weighted triples over the tokens below `size`."""

    def __init__(self, size: int, triples: Tokens, weights: NDArray[np.floating]) -> None:
        order = np.argsort(triples[:, 0], kind="stable")
        order = order[weights[order] > 0]
        self.size = size
        self.subjects, self.predicates, self.objects = triples[order].T
        self._edge_offsets = np.searchsorted(self.subjects, np.arange(size + 1))
        self._cumulative_weights = np.append(0, np.cumsum(weights[order], dtype=np.float64))

    def sample_walks(self, starts: Tokens, hops: int, rng: np.random.Generator, p: float = 1, q: float = 1) -> Tokens:
        """Return alternating nodes and predicates, with edges sampled by weight. Shape (`starts`, 2 * `hops` + 1).

        As in node2vec, a step back is 1/p times as likely, and a step away from the last node's neighbours 1/q times.
        """
        walks = np.full((len(starts), 2 * hops + 1), PADDING)
        walks[:, 0] = starts
        active_walks = np.arange(len(starts))
        for column in range(0, 2 * hops, 2):
            current_nodes = walks[active_walks, column]
            active_walks = active_walks[self._edge_offsets[current_nodes] < self._edge_offsets[current_nodes + 1]]
            current_nodes = walks[active_walks, column]
            edges = self._sample_edges(current_nodes, rng)
            if column and (p, q) != (1, 1):
                self._resample_edges(edges, walks[active_walks, column - 2], rng, p, q)
            walks[active_walks, column + 1] = self.predicates[edges]
            walks[active_walks, column + 2] = self.objects[edges]
        return walks

    def compute_subtree_labels(self, rounds: int) -> Tokens:
        """Return the Weisfeiler-Lehman labels. Shape (`rounds` + 1, size), where row 0 holds the tokens themselves.

        Nodes share a label if their edges lead to the same labels. A node's own token is not part of it.
        """
        labels = [np.arange(self.size)]
        for round_index in range(1, rounds + 1):
            digests = np.where(np.diff(self._edge_offsets) == 0, _hash_integers(labels[0]), np.uint64(0))
            edges = _hash_integers(_hash_integers(self.predicates + 1) + labels[-1][self.objects].astype(np.uint64))
            np.add.at(digests, self.subjects, edges)
            labels.append(round_index * self.size + np.unique(digests, return_inverse=True)[1])
        return np.stack(labels)

    def _sample_edges(self, nodes: Tokens, rng: np.random.Generator) -> Tokens:
        first, end = self._edge_offsets[nodes], self._edge_offsets[nodes + 1]
        thresholds = rng.uniform(self._cumulative_weights[first], self._cumulative_weights[end])
        return (np.searchsorted(self._cumulative_weights, thresholds, side="right") - 1).clip(first, end - 1)

    def _resample_edges(
        self, edges: Tokens, previous_nodes: Tokens, rng: np.random.Generator, p: float, q: float
    ) -> None:
        """Apply the node2vec bias to `edges` in place. Rejection sampling needs no alias tables."""
        pending_indices = np.arange(len(edges))
        for _ in range(_MAX_REJECTION_ROUNDS):
            origin, target = previous_nodes[pending_indices], self.objects[edges[pending_indices]]
            edge_key = origin * self.size + target
            key_indices = np.searchsorted(self._sorted_edge_keys, edge_key)
            is_neighbor = self._sorted_edge_keys.take(key_indices, mode="clip") == edge_key
            weights = np.where(target == origin, 1 / p, np.where(is_neighbor, 1, 1 / q))
            pending_indices = pending_indices[rng.uniform(0, max(1 / p, 1, 1 / q), len(weights)) >= weights]
            edges[pending_indices] = self._sample_edges(self.subjects[edges[pending_indices]], rng)

    @cached_property
    def _sorted_edge_keys(self) -> Tokens:
        return np.sort(self.subjects * self.size + self.objects)


def _hash_integers(values: NDArray[np.integer]) -> NDArray[np.uint64]:
    """Hash `values`, so that a sum of hashes identifies a multiset."""
    hashes = values.astype(np.uint64)
    for _ in range(3):
        hashes = (hashes ^ (hashes >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return hashes
