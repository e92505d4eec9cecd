"""Summary statistics of an ontology."""

import re
from collections import Counter

from msgspec import Struct

from ontosub.ontology.axioms import Term
from ontosub.ontology.model import Ontology
from ontosub.ontology.namespaces import get_legacy_iri, get_namespace

_is_built_in = re.compile(
    r"http://www\.w3\.org/(?:1999/02/22-rdf-syntax-ns|2000/01/rdf-schema|2001/XMLSchema|2002/07/owl)#(?!Thing$|Nothing$)"
).match


class Namespace(Struct, frozen=True):
    """Entity counts for one IRI prefix. `prefix` is a valid item for the `own` argument of `read`."""

    prefix: str
    entities: int
    own: int


class Summary(Struct, frozen=True):
    """Counts leave out deprecated terms and ``owl:Thing``. As in Protégé, they include a parent like ``rdfs:Class``."""

    iri: str
    classes: int
    subsumptions: int
    """Asserted edges between two different named classes."""
    individuals: int
    memberships: int
    """Asserted named classes of individuals."""
    own: int
    """The number of entities that are not imported."""
    defined: int
    """The number of entities with a textual definition."""
    deprecated: int
    properties: int
    axioms: dict[str, int]
    """The axiom count by kind, in descending order."""
    languages: dict[str, int]
    """The annotation count by language tag, in descending order."""
    namespaces: tuple[Namespace, ...]
    """The largest first."""
    labels: dict[str, str]
    warnings: tuple[str, ...]


def summarize_ontology(ontology: Ontology) -> Summary:
    """Compute the statistics of `ontology`."""
    entities = ontology.entities
    pairs = zip(*ontology.get_asserted_edge_ids(), strict=True)
    edges = {(subject, parent) for subject, parent in pairs if subject != parent}
    memberships = sum(subject >= ontology.class_count for subject, _ in edges)
    built_in = _find_built_in_edges(ontology)
    namespaces = [get_namespace(entity.iri) for entity in entities]
    own = Counter(prefix for prefix, entity in zip(namespaces, entities, strict=True) if entity.own)
    legacy_iris = {get_legacy_iri(iri) for iris in ontology.deprecated.values() for iri in iris}
    return Summary(
        iri=ontology.iri,
        classes=ontology.class_count + len({iri for edge in built_in for iri in edge} - ontology.class_ids.keys()),
        subsumptions=len(edges) - memberships + len(built_in),
        individuals=len(entities) - ontology.class_count,
        memberships=memberships,
        own=own.total(),
        defined=sum(bool(entity.definition) for entity in entities),
        deprecated=len(ontology.deprecated.keys() - legacy_iris),
        properties=len(ontology.properties),
        axioms=dict(Counter(axiom.kind for axiom in ontology.axioms).most_common()),
        languages=dict(Counter(a.language for a in ontology.annotations if a.language).most_common()),
        namespaces=tuple(Namespace(prefix, count, own[prefix]) for prefix, count in Counter(namespaces).most_common()),
        labels={entity.iri: entity.label for entity in entities},
        warnings=ontology.warnings,
    )


def _find_built_in_edges(ontology: Ontology) -> list[tuple[Term, ...]]:
    """Return the subsumptions that involve a built-in name such as ``rdfs:Resource``, which is not an entity."""
    pairs = (axiom.args for axiom in ontology.axioms if axiom.kind == "SubClassOf")
    ids = ontology.class_ids
    non_entity_pairs = (
        pair for pair in pairs if all(isinstance(iri, str) for iri in pair) and not ids.keys() >= set(pair)
    )
    return [p for p in non_entity_pairs if p[0] != p[1] and all(iri in ids or _is_built_in(str(iri)) for iri in p)]
