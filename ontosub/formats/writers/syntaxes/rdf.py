"""Logic shared by the RDF syntaxes: the triples of an axiom, their order, and reification with ``owl:Axiom``."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ontosub.formats.parsers.vocabulary import OWL, RDFS, TYPE
from ontosub.formats.writers.edge_changes import EdgeAddition
from ontosub.formats.writers.provenance import AxiomAnnotation
from ontosub.formats.writers.syntaxes.base import SyntaxWriter
from ontosub.formats.writers.syntaxes.serialization_style import find_insertion_index
from ontosub.ontology import Edge, Literal, Relation

SUBCLASS_OF = RDFS + "subClassOf"
PREDICATES: dict[Relation, str] = {"subclass": SUBCLASS_OF, "type": TYPE}
RELATIONS = {predicate: relation for relation, predicate in PREDICATES.items()}
AXIOM = OWL + "Axiom"
SOURCE, PROPERTY, TARGET = OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget"
REIFICATION_PROPERTIES = frozenset({TYPE, SOURCE, PROPERTY, TARGET})
"""The properties that identify a reified axiom. Any others on its node are the axiom's annotations."""
STYLE_SAMPLE_SIZE = 200
"""The number of class descriptions from which a document's serialization style is inferred."""


class Reification[Node](NamedTuple):
    """The ``owl:Axiom`` node that holds the annotations of an edge."""

    node: Node
    annotations: list[str]
    """The source text of each annotation."""
    scope: object
    """Annotations can be copied between nodes with equal scopes. None if the node must not be merged into another."""


class RdfWriter[Node](SyntaxWriter):
    """A writer for an RDF syntax, whose type of `Reification.node` is `Node`."""

    def transfer_annotations(self, reifications: Mapping[Edge, list[Reification[Node]]]) -> None:
        """Move the `reifications` of the removed edges to their replacements, and delete those without one.

        Each replacement gets one node for all its annotations, because OWLAPI reads every node as a separate axiom.
        """
        nodes_by_edge = defaultdict(list)
        for edge, replacement in self.edges.removals.items():
            if edge.to_axiom() in self.removed_annotations:
                for reification in reifications.get(edge, ()):
                    self.record_removal(edge, reification.annotations)
                    nodes_by_edge[replacement].append(reification)
        for reification in nodes_by_edge.pop(None, ()):
            self.delete_node(reification.node)
        self._reified_edges = set(nodes_by_edge)
        for edge, provenance, _ in self.edges.additions:
            if edge in nodes_by_edge:
                primary, *others = nodes_by_edge[edge]
                merged_nodes = [other for other in others if other.scope is not None and other.scope == primary.scope]
                self.update_node(primary.node, edge.parent, merged_nodes, provenance)
                for other in others:
                    if other in merged_nodes:
                        self.delete_node(other.node)
                    else:
                        self.update_node(other.node, edge.parent, [], [])

    def build_reifications(self, additions: Iterable[EdgeAddition]) -> list[list[tuple[str, str | Literal]]]:
        """Return the properties and values of a new node for each of `additions` that has provenance but no node."""
        return [
            [(SOURCE, edge.subject), (PROPERTY, PREDICATES[edge.relation]), (TARGET, edge.parent), *provenance]
            for edge, provenance, _ in additions
            if provenance and edge not in self._reified_edges
        ]

    def find_removal(self, subject: str, predicate: str, parent: str) -> Edge | None:
        """Return the edge that the triple asserts if that edge is to be removed, or else None."""
        edge = Edge(subject, parent, RELATIONS[predicate]) if predicate in RELATIONS else None
        return edge if edge in self.edges.removals else None

    @abstractmethod
    def update_node(
        self, node: Node, parent: str, merged: list[Reification[Node]], provenance: list[AxiomAnnotation]
    ) -> None:
        """Set the target of `node` to `parent`, and add `provenance` and the annotations of `merged` to it."""

    @abstractmethod
    def delete_node(self, node: Node) -> None:
        """Delete the triples of `node`."""


def get_reified_triple(values: Mapping[str, str]) -> tuple[str, str, str]:
    """Return the triple that a node reifies, given the `values` of its properties."""
    return values.get(SOURCE, ""), values.get(PROPERTY, ""), values.get(TARGET, "")


class PropertyOrder:
    """The properties that precede ``rdfs:subClassOf`` in most of `descriptions`, which are lists of properties."""

    def __init__(self, descriptions: Iterable[Sequence[str]]) -> None:
        self._precedence = Counter({"@id": STYLE_SAMPLE_SIZE, TYPE: 1, OWL + "equivalentClass": 1})
        for properties in islice((d for d in descriptions if SUBCLASS_OF in d), STYLE_SAMPLE_SIZE):
            index = properties.index(SUBCLASS_OF)
            self._precedence.update(set(properties[:index]))
            self._precedence.subtract(set(properties[index:]))

    def find_index(self, statements: Sequence[tuple[str, str]], predicate: str, parent: str) -> int:
        """Return the index for the pair of `predicate` and `parent` among the (predicate, object) `statements`."""
        if indices := [i for i, (name, _) in enumerate(statements) if name == predicate]:
            position = find_insertion_index([statements[i][1] for i in indices], parent)
            return indices[position - 1] + 1 if position else indices[0]
        precedes = [name == "@id" or (predicate != TYPE and self._precedence[name] > 0) for name, _ in statements]
        return max((i + 1 for i, is_preceding in enumerate(precedes) if is_preceding), default=0)
