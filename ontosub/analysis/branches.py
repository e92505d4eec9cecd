"""Selects the branches of a hierarchy by which maps and charts are colored."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph

from ontosub.ontology import Hierarchy, Ids

NO_GROUP = -1
"""The group of an entity that is a descendant of none of the selected classes."""


def group_by_nearest_ancestor(hierarchy: Hierarchy, class_ids: Sequence[int]) -> Ids:
    """Return, with shape (entities,), the index in `class_ids` of each entity's nearest reflexive ancestor.

    >>> group_by_nearest_ancestor(Hierarchy(4, subjects=[1, 2], parents=[0, 1]), [0, 1]).tolist()
    [0, 1, 1, -1]
    """
    groups = np.full(hierarchy.size, NO_GROUP, np.int32)
    if len(class_ids):
        groups[list(class_ids)] = np.arange(len(class_ids))
        *_, nearest_ids = _find_shortest_paths(hierarchy, class_ids)
        groups[nearest_ids >= 0] = groups[nearest_ids[nearest_ids >= 0]]
    return groups


def select_top_branches(hierarchy: Hierarchy, max_count: int = 10) -> list[int]:
    """Return the ids of at most `max_count` classes that partition `hierarchy`, largest subtree first.

    They are the root classes, except that one with a majority of the entities is replaced by its children.
    """
    branches = np.flatnonzero((hierarchy.parent_counts == 0) & (hierarchy.child_counts > 0)).tolist()
    if not branches:
        return []
    depths, predecessors, _ = _find_shortest_paths(hierarchy, branches)
    sizes = _compute_subtree_sizes(depths, predecessors)
    majority_size = sizes[branches].sum() / 2
    dominant_id = next((class_id for class_id in branches if sizes[class_id] > majority_size), None)
    while dominant_id is not None:
        children = hierarchy.get_children(dominant_id).tolist()
        child_ids = [child for child in children if predecessors[child] == dominant_id and sizes[child] > 1]
        # A class whose children are mostly leaves cannot be partitioned further.
        if np.sort(sizes[child_ids])[-max_count:].sum() < sizes[dominant_id] / 2:
            break
        branches.remove(dominant_id)
        branches += child_ids
        dominant_id = next((child_id for child_id in child_ids if sizes[child_id] > majority_size), None)
    return sorted(branches, key=lambda branch: -sizes[branch])[:max_count]


def _find_shortest_paths(hierarchy: Hierarchy, source_ids: Sequence[int]) -> tuple[np.ndarray, Ids, Ids]:
    """Return each entity's distance, predecessor and source on a shortest path down from `source_ids`."""
    return csgraph.dijkstra(
        hierarchy.child_matrix, indices=source_ids, unweighted=True, min_only=True, return_predecessors=True
    )


def _compute_subtree_sizes(depths: np.ndarray, predecessors: Ids) -> Ids:
    sizes, parents = [1] * len(predecessors), predecessors.tolist()
    for entity_id in np.argsort(-depths).tolist():
        if parents[entity_id] >= 0:
            sizes[parents[entity_id]] += sizes[entity_id]
    return np.array(sizes, np.int32)
