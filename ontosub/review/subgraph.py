"""Lays out the part of the hierarchy around a proposed edge, on a grid of four columns.

::

    row 0   above the present parents      |  above the proposed parent
    row 1   the present parents            |  the proposed parent
    row 2                     the subject  |  its future siblings
    row 3           the subject's children
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ontosub.ontology import Edge, Entity
from ontosub.ontology.words import tokenize_label
from ontosub.review.review import Review

LinkKind = Literal["proposed", "asserted", "inferred", "accepted", "redundant"]
_MAX_COMPARED_SIBLINGS = 300


class Node(Struct, frozen=True):
    """A term and its grid cell."""

    entity: Entity
    row: int
    column: int
    role: Literal["subject", "parent", "other"]


class Link(Struct, frozen=True):
    """An edge between two nodes."""

    source: Node
    target: Node
    kind: LinkKind


class Subgraph(Struct, frozen=True):
    """The nodes and links to draw, and the numbers of adjacent terms that do not fit the grid."""

    nodes: list[Node]
    links: list[Link]
    hidden_parent_count: int
    hidden_sibling_count: int
    hidden_child_count: int


def build_subgraph(review: Review, edge: Edge) -> Subgraph:
    """Select the terms around `edge`, and assign each a cell. Siblings are ranked by shared label tokens."""
    ontology, hierarchy = review.ontology, review.run.classification.hierarchy
    subject_id, parent_id = review.get_endpoint_ids(edge)
    accepted_pairs = {review.get_endpoint_ids(accepted_edge) for accepted_edge in review.get_queue().accepted_edges}
    redundant_ids = [ontology.class_ids[iri] for iri in review.find_redundant_parents(edge)]
    nodes = {
        parent_id: Node(ontology.entities[parent_id], 1, 2, "parent"),
        subject_id: Node(ontology.entities[subject_id], 2, 1, "subject"),
    }

    def list_parent_ids(entity_id: int) -> list[int]:
        return [
            *hierarchy.get_parents(entity_id).tolist(),
            *sorted(target for source, target in accepted_pairs if source == entity_id),
        ]

    def assign_cells(entity_ids: Iterable[int], row: int, columns: Iterable[int]) -> None:
        used_columns = {node.column for node in nodes.values() if node.row == row}
        new_ids = (entity_id for entity_id in entity_ids if entity_id not in nodes)
        for column, entity_id in zip((c for c in columns if c not in used_columns), new_ids, strict=False):
            nodes[entity_id] = Node(ontology.entities[entity_id], row, column, "other")

    # A parent that would become redundant lies above the new one, and its line needs the cell between.
    assign_cells(redundant_ids, 0, [1])
    assign_cells(list_parent_ids(subject_id), 1, [0] if redundant_ids else [1, 0])
    assign_cells(list_parent_ids(parent_id), 0, [2, 3])
    for entity_id, node in list(nodes.items()):
        if node.row == 1 and node.role == "other":
            assign_cells(list_parent_ids(entity_id), 0, [node.column])
    sibling_ids, child_ids = hierarchy.get_children(parent_id), hierarchy.get_children(subject_id)
    subject_tokens = set(tokenize_label(ontology.entities[subject_id].label))
    shared_tokens = {
        s: subject_tokens.intersection(tokenize_label(ontology.entities[s].label))
        for s in sibling_ids[:_MAX_COMPARED_SIBLINGS]
    }
    assign_cells(map(int, sorted(shared_tokens, key=lambda sibling: -len(shared_tokens[sibling]))), 2, [2, 3])
    assign_cells(map(int, child_ids), 3, [1, 0, 2])

    def get_link_kind(source: int, target: int) -> LinkKind:
        if (source, target) in accepted_pairs:
            return "accepted"
        if source == subject_id and target in redundant_ids:
            return "redundant"
        return "asserted" if target in ontology.hierarchy.get_parents(source) else "inferred"

    links = {
        (source, target): get_link_kind(source, target)
        for source, node in nodes.items()
        for target in list_parent_ids(source)
        if target in nodes and _is_drawable(node, nodes[target])
    }
    for target in redundant_ids[:1]:
        links.setdefault((parent_id, target), "inferred")
    links[subject_id, parent_id] = "proposed"
    return Subgraph(
        list(nodes.values()),
        [Link(nodes[source], nodes[target], link) for (source, target), link in links.items()],
        sum(target not in nodes for target in list_parent_ids(subject_id)),
        len(sibling_ids) - sum(entity_id in sibling_ids for entity_id in nodes),
        len(child_ids) - sum(entity_id in child_ids for entity_id in nodes),
    )


def _is_drawable(source: Node, target: Node) -> bool:
    """Return whether a link joins adjacent cells, or the subject to its redundant parent."""
    if source.role == "subject" and (target.row, target.column) == (0, source.column):
        return True
    return target.row == source.row - 1 and abs(target.column - source.column) <= 1
