"""Test whether an edge would put a class or an individual under two disjoint classes.

Disjointness is encoded as *partitions* with two sides, such that any two disjoint classes are on opposite sides of one.
The members of an axiom take sides by the bits of their indexes, so n classes need log n partitions and not n² pairs.
Sides are inherited, and a node on both sides of a partition is unsatisfiable.
"""

import copy
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ontosub.ontology import Hierarchy, Ids
from ontosub.reasoning.reachability import Mask, to_adjacency


class Disjointness:
    """The consequences of `groups` of pairwise disjoint classes for `hierarchy`.

    >>> tools = Disjointness(Hierarchy(4, [2, 2], [0, 3]), [(0, 1)], np.arange(4), np.zeros(4, bool))
    >>> tools.find_clashes(np.array([3, 3]), np.array([1, 0])).tolist()  # 2 would lie under both 0 and 1
    [True, False]
    """

    def __init__(
        self, hierarchy: Hierarchy, groups: Sequence[Sequence[int]], order: Ids, is_unsatisfiable: Mask
    ) -> None:
        """`order` lists parents first. `is_unsatisfiable` marks the nodes that are unsatisfiable for other reasons."""
        # Each value is a bitset, with the first sides in its low bits and the second sides in its high bits.
        self._partition_count, self._inherited_bits = _encode_partitions(hierarchy.size, groups)
        self._subtree_bits = self._inherited_bits
        """The sides of each node and of all its descendants, with which a new parent must be compatible."""
        self.unsatisfiable_mask = is_unsatisfiable
        """The nodes that are unsatisfiable before any edge is added."""
        if not self._partition_count:
            return
        self._parent_lists, self._child_lists = map(to_adjacency, (hierarchy.parent_matrix, hierarchy.child_matrix))
        _propagate_bits(self._inherited_bits, order.tolist(), self._child_lists, {})
        self.unsatisfiable_mask = is_unsatisfiable | self.find_conflicts()
        self._subtree_bits = [
            0 if self.unsatisfiable_mask[node] else bits for node, bits in enumerate(self._inherited_bits)
        ]
        _propagate_bits(self._subtree_bits, order[::-1].tolist(), self._parent_lists, {})

    def find_conflicts(self) -> Mask:
        """Return a mask of the nodes that lie under two disjoint classes."""
        return np.array([bool(bits & bits >> self._partition_count) for bits in self._inherited_bits], bool)

    def find_clashes(self, subject_ids: Ids, parent_ids: Ids) -> Mask:
        """Return whether each edge would make its subject or a descendant of it unsatisfiable. Shape: (edges,)."""
        shift, inherited, subtree_bits = self._partition_count, self._inherited_bits, self._subtree_bits
        if not shift:
            return np.zeros(len(subject_ids), bool)
        parent_list, low_mask = parent_ids.tolist(), (1 << shift) - 1
        opposite_bits = {
            parent: inherited[parent] >> shift | (inherited[parent] & low_mask) << shift for parent in set(parent_list)
        }
        pairs = zip(subject_ids.tolist(), parent_list, strict=True)
        return np.array([subtree_bits[subject] & opposite_bits[parent] != 0 for subject, parent in pairs], bool)

    def with_edges(self, subject_ids: Ids, parent_ids: Ids) -> Disjointness:
        """Return a copy with these edges added. Only the nodes whose bitsets change are visited."""
        if not self._partition_count or not len(subject_ids):
            return self
        added_parents, added_children = defaultdict(list), defaultdict(list)
        for subject, parent in zip(subject_ids.tolist(), parent_ids.tolist(), strict=True):
            added_parents[subject].append(parent)
            added_children[parent].append(subject)
        result = copy.copy(self)
        inherited = result._inherited_bits = self._inherited_bits.copy()
        subtree_bits = result._subtree_bits = self._subtree_bits.copy()
        updated_nodes = _propagate_bits(inherited, added_children, self._child_lists, added_children)
        changed_nodes = [node for node in updated_nodes if not self.unsatisfiable_mask[node]]
        for node in changed_nodes:
            subtree_bits[node] |= inherited[node]
        _propagate_bits(subtree_bits, [*changed_nodes, *added_parents], self._parent_lists, added_parents)
        return result


def iter_bipartitions(group: Sequence[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the fewest bipartitions of `group` that separate every two members.

    >>> list(iter_bipartitions([7, 8, 9]))
    [([7, 9], [8]), ([7, 8], [9])]
    """
    for bit in range(max(len(group) - 1, 0).bit_length()):
        left, right = ([member for i, member in enumerate(group) if i >> bit & 1 == side] for side in (0, 1))
        yield left, right


def _encode_partitions(node_count: int, groups: Sequence[Sequence[int]]) -> tuple[int, list[int]]:
    """Return the number of partitions, and the bitset of each node's own sides."""
    partitions: list[tuple[Sequence[int], Sequence[int]]] = []
    disjoint_classes = defaultdict(list)
    for group in groups:
        if len(group) == 2:
            disjoint_classes[group[0]].append(group[1])
            continue
        partitions += iter_bipartitions(group)
    # Older editors write a group as all of its pairs. One partition per class covers many pairs.
    partitions += [([member], others) for member, others in disjoint_classes.items()]
    bitsets = [0] * node_count
    for index, sides in enumerate(partitions):
        for members, bit_index in zip(sides, (index, index + len(partitions)), strict=True):
            for member in members:
                bitsets[member] |= 1 << bit_index
    return len(partitions), bitsets


def _propagate_bits(
    bitsets: list[int],
    start_nodes: Iterable[int],
    successors: Sequence[tuple[int, ...]],
    extra_edges: Mapping[int, list[int]],
) -> set[int]:
    """Propagate `bitsets` from `start_nodes` along both successor tables, and return the nodes that changed."""
    queue = deque(dict.fromkeys(start_nodes))
    queued_nodes, changed_nodes = set(queue), set()
    while queue:
        node = queue.popleft()
        queued_nodes.remove(node)
        if node_bits := bitsets[node]:
            for target in (*successors[node], *extra_edges[node]) if node in extra_edges else successors[node]:
                if (merged := bitsets[target] | node_bits) != bitsets[target]:
                    bitsets[target] = node_bits if merged == node_bits else merged  # Sharing the integer saves memory.
                    changed_nodes.add(target)
                    if target not in queued_nodes:
                        queued_nodes.add(target)
                        queue.append(target)
    return changed_nodes
