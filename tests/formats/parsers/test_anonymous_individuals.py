"""Every logical axiom is in the model or is counted in `Ontology.dropped_axioms`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontosub.formats import read
from tests.formats.parsers.snippets import (
    EX,
    build_ofn,
    build_omn,
    build_owlxml,
    build_rdfxml,
    build_turtle,
    build_upload,
    get_local_names,
    read_snippet,
)

DOCUMENTS = {
    "turtle": build_turtle(":r a owl:ObjectProperty . :i :r [ a :A, :B ] ."),
    "undeclared": build_turtle(":i :r [ a :A, :B ] . [] owl:onProperty :r ."),
    "rdfxml": build_rdfxml(
        '<owl:ObjectProperty rdf:ID="r"/><rdf:Description rdf:ID="i"><r><A rdf:type="#B"/></r></rdf:Description>'
    ),
    "manchester": build_omn("Individual: i Facts: r _:b Individual: _:b Types: B, A"),
    "owlxml": build_owlxml(
        '<ObjectPropertyAssertion><ObjectProperty IRI="#r"/><NamedIndividual IRI="#i"/>'
        '<AnonymousIndividual nodeID="n"/></ObjectPropertyAssertion>'
        '<ClassAssertion><Class IRI="#A"/><AnonymousIndividual nodeID="n"/></ClassAssertion>'
        '<ClassAssertion><Class IRI="#B"/><AnonymousIndividual nodeID="n"/></ClassAssertion>'
    ),
    "obo": f"format-version: 1.2\nowl-axioms: Prefix(:=<{EX}>) Ontology(ObjectPropertyAssertion(:r :i _:o) "
    "ClassAssertion(:A _:o) ClassAssertion(:B _:o))\n",
    "obographs": json.dumps(
        {
            "graphs": [
                {
                    "nodes": [{"id": EX + "i", "type": "INDIVIDUAL"}],
                    "edges": [{"sub": EX + "i", "pred": EX + "r", "obj": "_:g"}]
                    + [{"sub": "_:g", "pred": "type", "obj": EX + name} for name in "AB"],
                }
            ]
        }
    ),
}


@pytest.mark.parametrize("syntax", DOCUMENTS)
def test_anonymous_individual_has_one_label_in_every_syntax(syntax):
    expected = read_snippet(
        build_ofn("ClassAssertion(:A _:x) ClassAssertion(:B _:x) ObjectPropertyAssertion(:r :i _:x)")
    )
    ontology = read_snippet(DOCUMENTS[syntax])
    assert len(ontology.axioms) == 3 and ontology.axioms == expected.axioms
    assert get_local_names(ontology) == {"A", "B", "i"} and ontology.dropped_axioms == {}


def test_blank_nodes_in_individual_positions_are_anonymous_individuals():
    expected = build_ofn(
        "SubClassOf(:A ObjectHasValue(:r _:x)) SubClassOf(:A ObjectOneOf(_:x _:y)) DifferentIndividuals(_:x _:y :i) "
        'SameIndividual(_:y :j) NegativeObjectPropertyAssertion(:r _:x _:y) DataPropertyAssertion(:d _:x "1")'
    )
    triples = build_turtle(
        ":A rdfs:subClassOf [ owl:onProperty :r ; owl:hasValue _:a ], [ owl:oneOf (_:b _:a) ] . _:b owl:sameAs :j ."
        "[] a owl:AllDifferent ; owl:members (:i _:b _:a) . :d a owl:DatatypeProperty . _:a :d '1' ."
        "[] owl:sourceIndividual _:a ; owl:assertionProperty :r ; owl:targetIndividual _:b ."
    )
    assert read_snippet(triples).axioms == read_snippet(expected).axioms


FOREST = [f"ObjectPropertyAssertion(:r _:{source} _:{target})" for source, target in ("ab", "ac", "de", "df", "gh")]


@given(st.permutations(FOREST))
def test_labels_are_distinct_and_independent_of_order_and_unrelated_axioms(assertions):
    expected = set(read_snippet(build_ofn(" ".join(["Declaration(Class(:A))", *FOREST]))).axioms)
    assert len({node for axiom in expected for node in axiom.args[1:]}) == 8
    assert set(read_snippet(build_ofn(" ".join(["ClassAssertion(:A _:z)", *assertions]))).axioms) > expected


def test_node_ids_are_scoped_to_their_document():
    files = {
        "a.ofn": build_ofn("Import(<urn:b>) ClassAssertion(:A _:x)"),
        "b.ofn": build_ofn("<urn:b> ClassAssertion(:B _:x)"),
    }
    assert len({axiom.args[1] for axiom in read(build_upload(files)).axioms}) == 2


MALFORMED = {"axioms that are incomplete or not OWL 2": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (build_ofn("SubClassOf(:A :B) SubClassOf(:A _:x)"), MALFORMED),
        (build_turtle(":A rdfs:subClassOf :B, [ owl:onProperty :r ] ."), MALFORMED),
        (build_turtle(":A rdfs:subClassOf [ owl:onProperty :r ; owl:someValuesFrom :B, :C ] ."), MALFORMED),
        (
            build_turtle(":A rdfs:subClassOf [ owl:onProperty :r ; owl:minCardinality 1 ; owl:maxCardinality 2 ] ."),
            MALFORMED,
        ),
        (
            build_ofn("Import(<urn:b>) SubClassOf(:A :B) DLSafeRule(Body() Head())"),
            {"missing imports": 1, "SWRL rules": 1},
        ),
        (build_omn("Class: A Rule: A(?x) -> A(?x)"), {"SWRL rules": 1}),
        (build_turtle(":A a owl:Class . [] a <http://www.w3.org/2003/11/swrl#Imp> ."), {"SWRL rules": 1}),
    ],
    ids=range(7),
)
def test_dropped_axioms_are_counted(text, expected):
    assert read_snippet(text).dropped_axioms == expected
