"""Finds the entities that have no asserted parent."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from ontosub.ontology import Hierarchy, Ids, Ontology

MAX_COMPONENT_SIZE = 10


class IsolationKind(StrEnum):
    """How an entity is disconnected. The first two kinds are the self-matching paper's isolated entities."""

    ISOLATED = "Isolated class"
    """A class in no asserted edge."""
    UNTYPED = "Untyped individual"
    SMALL_COMPONENT = "Island"
    """A root of a small connected component."""
    PARENTLESS = "Parentless class"
    """A class with children and no parent, in a component that is not small."""


class IsolatedEntity(NamedTuple):
    """An entity that has no asserted parent."""

    entity_id: int
    kind: IsolationKind
    inferred_parent_ids: tuple[int, ...] = ()
    component_ids: tuple[int, ...] = ()
    """The other entities of its component, if that is small."""


def find_isolated(
    ontology: Ontology, inferred: Hierarchy | None = None, *, roots: Collection[str] = (), imported: bool = False
) -> list[IsolatedEntity]:
    """List the entities of `ontology` that have no asserted parent, sorted by kind and then by label.

    `inferred` is the reasoner's hierarchy. `roots` are the IRIs of intended root classes: they are not
    listed, and their components do not count as small. Imported terms are listed only if `imported` is true.
    """
    hierarchy = ontology.hierarchy
    root_ids = {ontology.class_ids[iri] for iri in roots if iri in ontology.class_ids}
    is_parentless, child_counts = hierarchy.parent_counts == 0, hierarchy.child_counts
    components: dict[int, list[int]] = {}
    for members in _find_small_components(hierarchy):
        if root_ids.isdisjoint(members):
            # A component that is one cycle has no root, so its first class represents it.
            components.update((root, members) for root in [m for m in members if is_parentless[m]] or members[:1])

    results = []
    candidate_ids = {*np.flatnonzero(is_parentless).tolist(), *components} - root_ids
    for entity_id in sorted(candidate_ids - set(ontology.punned_individual_ids)):
        if not (imported or ontology.entities[entity_id].own):
            continue
        if entity_id in components:
            kind = IsolationKind.SMALL_COMPONENT
        elif child_counts[entity_id]:
            kind = IsolationKind.PARENTLESS
        else:
            kind = IsolationKind.ISOLATED if entity_id < ontology.class_count else IsolationKind.UNTYPED
        other_ids = tuple(member for member in components.get(entity_id, ()) if member != entity_id)
        parent_ids = [] if inferred is None else inferred.get_parents(entity_id).tolist()
        results.append(IsolatedEntity(entity_id, kind, tuple(p for p in parent_ids if p not in other_ids), other_ids))
    kinds, entities = list(IsolationKind), ontology.entities
    return sorted(results, key=lambda item: (kinds.index(item.kind), entities[item.entity_id].label.casefold()))


def _find_small_components(hierarchy: Hierarchy) -> list[list[int]]:
    """Return the weakly connected components of 2 to 10 entities that have at most half the size of the largest."""
    labels: Ids = csgraph.connected_components(hierarchy.parent_matrix, connection="weak")[1]
    sizes = np.bincount(labels)
    is_small = (sizes > 1) & (sizes <= min(MAX_COMPONENT_SIZE, int(sizes.max(initial=0)) // 2))
    members: dict[int, list[int]] = {}
    for entity_id in np.flatnonzero(is_small[labels]).tolist():
        members.setdefault(labels[entity_id], []).append(entity_id)
    return list(members.values())
