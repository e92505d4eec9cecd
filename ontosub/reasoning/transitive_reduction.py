"""The transitive reduction of the entailed hierarchy."""

import numpy as np

from ontosub.ontology import Hierarchy, Ontology
from ontosub.reasoning.reachability import Mask, Reachability, encode_pairs


def compute_direct_edges(
    ontology: Ontology, subsumptions: Hierarchy, closure: Reachability, is_excluded: Mask
) -> Hierarchy:
    """Return the unasserted edges from each entity to its direct subsumers, omitting the `is_excluded` nodes.

    Equivalent classes get no edges to each other. They share their parents, and one represents them as a parent.
    """
    entity_count, components = len(ontology.entities), closure.components
    included_ids = np.flatnonzero(~is_excluded[:entity_count])
    is_imported = np.array([not entity.own for entity in ontology.entities], bool)
    preferred_ids = included_ids[np.argsort(is_imported[included_ids], kind="stable")]
    representatives = np.full(subsumptions.size, -1, np.int32)
    unique_components, first_indexes = np.unique(components[preferred_ids], return_index=True)
    representatives[unique_components] = preferred_ids[first_indexes]
    condensation = Hierarchy(subsumptions.size, *(components[node_ids] for node_ids in subsumptions.edges))
    parent_matrix = _contract_nodes(condensation, is_removed=representatives < 0).parent_matrix
    subject_ids, parent_ids = ontology.hierarchy.edges
    asserted_keys = encode_pairs(subject_ids, components[parent_ids])
    rows, targets = parent_matrix[components[included_ids]].nonzero()
    subject_ids = included_ids[rows]
    is_new = ~np.isin(encode_pairs(subject_ids, targets), asserted_keys)
    subject_ids, targets = subject_ids[is_new], targets[is_new]
    rows, parents = parent_matrix[components[subject_ids]].nonzero()
    is_subsumed = closure.is_subsumed(representatives[parents], representatives[targets[rows]])
    indirect = rows[is_subsumed & (parents != targets[rows])]
    return Hierarchy(entity_count, np.delete(subject_ids, indirect), np.delete(representatives[targets], indirect))


def _contract_nodes(hierarchy: Hierarchy, is_removed: Mask) -> Hierarchy:
    """Redirect each edge whose parent `is_removed` to that node's parents."""
    subject_ids, parent_ids = hierarchy.edges
    subject_ids, parent_ids = subject_ids[~is_removed[subject_ids]], parent_ids[~is_removed[subject_ids]]
    while (is_stale := is_removed[parent_ids]).any():
        rows, grandparent_ids = hierarchy.parent_matrix[parent_ids[is_stale]].nonzero()
        subject_ids = np.append(subject_ids[~is_stale], subject_ids[is_stale][rows])
        parent_ids = np.append(parent_ids[~is_stale], grandparent_ids)
        subject_ids, parent_ids = Hierarchy(hierarchy.size, subject_ids, parent_ids).edges
    return Hierarchy(hierarchy.size, subject_ids, parent_ids)
