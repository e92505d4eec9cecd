"""Entities, annotation assertions and is-a edges."""

from typing import Literal

from msgspec import Struct

from ontosub.ontology.axioms import Construct

Kind = Literal["class", "individual"]
Relation = Literal["subclass", "type"]


class Entity(Struct, frozen=True, array_like=True, gc=False):
    """A class or an individual that is not deprecated. A punned IRI is one of each."""

    iri: str
    kind: Kind
    label: str
    """In the preferred language. Derived from the IRI if the entity has no label."""
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    own: bool = True
    """False for an imported term, which can be a parent but by default is not a subject."""


class Annotation(Struct, frozen=True, array_like=True, gc=False, order=True):
    """One annotation assertion."""

    subject: str
    property: str
    value: str
    language: str = ""
    is_iri: bool = False


class Edge(Struct, frozen=True, array_like=True, gc=False, order=True):
    """An is-a edge between two IRIs: a subsumption, or an individual's class."""

    subject: str
    parent: str
    relation: Relation = "subclass"

    @classmethod
    def from_axiom(cls, axiom: Construct) -> Edge | None:
        """Return the edge that `axiom` asserts, or None if it is not an is-a edge between two IRIs."""
        match axiom.kind, axiom.args:
            case "SubClassOf", (str(subject), str(parent)):
                return cls(subject, parent)
            case "ClassAssertion", (str(parent), str(subject)):
                return cls(subject, parent, "type")
        return None

    def to_axiom(self) -> Construct:
        """Return the axiom that asserts this edge."""
        if self.relation == "type":
            return Construct("ClassAssertion", (self.parent, self.subject))
        return Construct("SubClassOf", (self.subject, self.parent))
