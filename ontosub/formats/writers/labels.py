"""Single-line names of terms and edges for comments, table cells and messages."""

from bisect import bisect_left

from ontosub.formats.parsers.vocabulary import RDFS
from ontosub.formats.writers.escaping import collapse_lines
from ontosub.ontology import Annotation, Edge, Ontology


def get_label(ontology: Ontology, iri: str) -> str:
    """Return the label of `iri` on one line, or "" for an unknown term or an unlabelled deprecated term."""
    if entity := ontology.get_entity(iri):
        return collapse_lines(entity.label)
    # The annotations are sorted by subject and property.
    index = bisect_left(ontology.annotations, Annotation(iri, RDFS + "label", ""))
    candidates = ontology.annotations[index : index + 1]
    return "".join(collapse_lines(a.value) for a in candidates if (a.subject, a.property) == (iri, RDFS + "label"))


def describe_term(ontology: Ontology, iri: str) -> str:
    """Return the quoted label of `iri`, or `iri` itself if there is none."""
    return f'"{label}"' if (label := get_label(ontology, iri)) else collapse_lines(iri)


def describe_edge(ontology: Ontology, edge: Edge) -> str:
    """Return `edge` in the form ``"saw" under "tool"``."""
    return f"{describe_term(ontology, edge.subject)} under {describe_term(ontology, edge.parent)}"
