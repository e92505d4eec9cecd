import pytest

from ontosub.ontology import Annotation, Edge, Entity, Ontology, build_construct

ENTITIES = tuple(Entity(iri, "class", iri) for iri in ("drill", "saw", "tool"))
DEPRECATED = {"old": ("older",), "older": ("saw", "old"), "split": ("drill", "older"), "dead": ()}


@pytest.mark.parametrize(
    ("iri", "expected"),
    [("saw", ("saw",)), ("old", ("saw",)), ("split", ("drill", "saw")), ("dead", ()), ("unknown", ())],
)
def test_replacement_chains_resolve_to_entities(iri, expected):
    assert Ontology(ENTITIES, deprecated=DEPRECATED).resolve_replacements(iri) == expected


def test_excluded_edges_follow_replacements():
    annotations = (
        Annotation("drill", "http://purl.obolibrary.org/obo/mondo#excluded_subClassOf", "old", is_iri=True),
        Annotation("drill", "http://www.w3.org/2000/01/rdf-schema#seeAlso", "tool", is_iri=True),
    )
    assert Ontology(ENTITIES, (), annotations, DEPRECATED).excluded_edges == {Edge("drill", "saw")}


@pytest.mark.parametrize("edge", [Edge("saw", "tool"), Edge("my saw", "saw", "type")])
def test_edge_round_trips_through_its_axiom(edge):
    assert Edge.from_axiom(edge.to_axiom()) == edge


def test_restriction_is_not_an_edge():
    restriction = build_construct("ObjectSomeValuesFrom", "part of", "tool")
    assert Edge.from_axiom(build_construct("SubClassOf", "saw", restriction)) is None
