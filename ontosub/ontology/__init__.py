"""The immutable model: entities, annotations, axioms and the hierarchy."""

from ontosub.ontology.axioms import Construct, Literal, Term, build_construct
from ontosub.ontology.changes import AddAxiom, AxiomChange, RemoveAxiom
from ontosub.ontology.entities import Annotation, Edge, Entity, Kind, Relation
from ontosub.ontology.hierarchy import Hierarchy, Ids
from ontosub.ontology.model import Ontology

__all__ = [
    "AddAxiom",
    "Annotation",
    "AxiomChange",
    "Construct",
    "Edge",
    "Entity",
    "Hierarchy",
    "Ids",
    "Kind",
    "Literal",
    "Ontology",
    "Relation",
    "RemoveAxiom",
    "Term",
    "build_construct",
]
