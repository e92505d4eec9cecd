"""The format-independent model of an ontology."""

from collections.abc import Collection, Mapping
from functools import cached_property

from msgspec import Struct, field, structs

from ontosub.ontology.axioms import Construct
from ontosub.ontology.entities import Annotation, Edge, Entity, Relation
from ontosub.ontology.hierarchy import Hierarchy


class Ontology(Struct, frozen=True, dict=True):
    """An ontology with its imports.

    An entity's id is its index in `entities`: classes first, then individuals, each sorted by IRI.
    So the ids below `class_count` are exactly the possible parents.
    """

    entities: tuple[Entity, ...]
    """Without deprecated terms, ``owl:Thing`` and ``owl:Nothing``."""
    axioms: tuple[Construct, ...] = ()
    """Every logical axiom, once, in a format-independent order, without axiom annotations."""
    annotations: tuple[Annotation, ...] = ()
    deprecated: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each deprecated IRI, merged ones included, and the IRIs that replace it."""
    properties: dict[str, str] = field(default_factory=dict)
    """The label of each object and data property."""
    prefixes: dict[str, str] = field(default_factory=dict)
    iri: str = ""
    warnings: tuple[str, ...] = ()
    dropped_axioms: dict[str, int] = field(default_factory=dict)
    """The count of each kind of logical content that is not in `axioms`, keyed by a plural noun phrase."""

    @cached_property
    def class_ids(self) -> dict[str, int]:
        """The id of each class, by IRI."""
        return {e.iri: i for i, e in enumerate(self.entities) if e.kind == "class"}

    @cached_property
    def individual_ids(self) -> dict[str, int]:
        """The id of each individual, by IRI."""
        return {e.iri: i for i, e in enumerate(self.entities) if e.kind == "individual"}

    @property
    def class_count(self) -> int:
        """The number of classes."""
        return len(self.class_ids)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """The asserted subsumptions between named classes, and the asserted types of individuals."""
        return Hierarchy(len(self.entities), *self.get_asserted_edge_ids())

    @cached_property
    def punned_individual_ids(self) -> list[int]:
        """The individuals that exist only so that a class can be a property value. They need no type.

        They are those with a class's IRI, in a file that gives no such individual a type.
        """
        punned_ids = [entity for iri, entity in self.individual_ids.items() if iri in self.class_ids]
        return [] if self.hierarchy.parent_counts[punned_ids].any() else punned_ids

    @cached_property
    def excluded_edges(self) -> frozenset[Edge]:
        """The subsumptions that the file rules out with an ``excluded_subClassOf`` annotation."""
        return frozenset(
            edge
            for annotation in self.annotations
            if annotation.property.endswith("excluded_subClassOf")
            for edge in self.resolve_edge(Edge(annotation.subject, annotation.value))
        )

    def resolve_replacements(
        self, iri: str, replacements: Mapping[str, Collection[str]] | None = None
    ) -> tuple[str, ...]:
        """Return the sorted IRIs of the entities at the ends of the replacement chains that start at `iri`.

        An entity resolves to itself. An unknown IRI, or a deprecated one with no replacement, resolves to nothing.

        Args:
            iri: Any IRI.
            replacements: The direct replacements of each deprecated IRI. The default is `deprecated`.
        """
        replacements = self.deprecated if replacements is None else replacements
        resolved_iris, visited, stack = [], {iri}, [iri]
        while stack:
            current = stack.pop()
            if current in self.class_ids or current in self.individual_ids:
                resolved_iris.append(current)
            else:
                stack.extend(set(replacements.get(current, ())) - visited)
                visited.update(stack)
        return tuple(sorted(resolved_iris))

    def resolve_edge(self, edge: Edge, replacements: Mapping[str, Collection[str]] | None = None) -> list[Edge]:
        """Return each edge between entities that `edge` becomes under `resolve_replacements` with `replacements`."""
        return [
            resolved
            for subject in self.resolve_replacements(edge.subject, replacements)
            for parent in self.resolve_replacements(edge.parent, replacements)
            if self.get_endpoint_ids(resolved := Edge(subject, parent, edge.relation))
        ]

    def get_asserted_edge_ids(self) -> tuple[list[int], list[int]]:
        """Return the ids of the subject and the parent of each asserted edge, self loops included."""
        subjects, parents = [], []
        for axiom in self.axioms:
            if axiom.kind == "SubClassOf":
                (subject, parent), ids = axiom.args, self.class_ids
            elif axiom.kind == "ClassAssertion":
                (parent, subject), ids = axiom.args, self.individual_ids
            else:
                continue
            if isinstance(subject, str) and isinstance(parent, str) and subject in ids and parent in self.class_ids:
                subjects.append(ids[subject])
                parents.append(self.class_ids[parent])
        return subjects, parents

    def edge(self, subject: int, parent: int) -> Edge:
        """Return the edge from the entity with id `subject` to the class with id `parent`."""
        relation: Relation = "subclass" if subject < self.class_count else "type"
        return Edge(self.entities[subject].iri, self.entities[parent].iri, relation)

    def get_entity(self, iri: str) -> Entity | None:
        """Return the entity for `iri`, the class if it is punned, or None if it is unknown or deprecated."""
        entity_id = self.class_ids.get(iri, self.individual_ids.get(iri))
        return None if entity_id is None else self.entities[entity_id]

    def get_subject_id(self, edge: Edge) -> int | None:
        """Return the id of the subject of `edge`, or None if it is unknown or deprecated."""
        return (self.class_ids if edge.relation == "subclass" else self.individual_ids).get(edge.subject)

    def get_endpoint_ids(self, edge: Edge) -> tuple[int, int] | None:
        """Return the ids of the subject and the parent of `edge`, or None if either is unknown or deprecated."""
        subject, parent = self.get_subject_id(edge), self.class_ids.get(edge.parent)
        return None if subject is None or parent is None else (subject, parent)

    def without_edges(self, edges: Collection[Edge]) -> Ontology:
        """Return a copy without the axioms that assert `edges`. Entity ids do not change."""
        removed_axioms = {edge.to_axiom() for edge in edges}
        return structs.replace(self, axioms=tuple(a for a in self.axioms if a not in removed_axioms))
