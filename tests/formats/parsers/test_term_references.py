"""Annotations that refer to other terms have full IRIs as values, in every syntax."""

import json

import pytest

from tests.formats.parsers.snippets import OBO, build_ofn, build_omn, build_rdfxml, build_turtle, read_snippet

STANZA = "ontology: mondo\n\n[Term]\nid: EX:2\n\n[Term]\nid: EX:1\n{}\n"
TYPEDEF = "\n\n[Typedef]\nid: excluded_subClassOf\nis_metadata_tag: true"
NODE = {"id": "EX:1", "type": "CLASS"}
EXCLUSIONS = [
    STANZA.format('relationship: excluded_subClassOf EX:2 {source="x"} ! two' + TYPEDEF),
    STANZA.format("relationship: excluded_subClassOf EX:2"),
    STANZA.format("property_value: excluded_subClassOf EX:2"),
    STANZA.format('property_value: excluded_subClassOf "EX:2" xsd:string'),
    STANZA.format("excluded_subClassOf: EX:2 ! two"),
    build_turtle("obo:EX_1 a owl:Class ; :excluded_subClassOf obo:EX_2 ."),
    build_turtle(
        "obo:EX_1 a owl:Class ; :excluded_subClassOf 'obo:EX_2' . :excluded_subClassOf a owl:DatatypeProperty ."
    ),
    build_turtle("obo:EX_1 a owl:Class ; :excluded_subClassOf obo:EX_2 . :excluded_subClassOf a owl:ObjectProperty ."),
    build_rdfxml(f'<owl:Class rdf:about="{OBO}EX_1"><excluded_subClassOf>EX:2</excluded_subClassOf></owl:Class>'),
    build_ofn(
        f'Declaration(Class(obo:EX_1)) AnnotationAssertion(:excluded_subClassOf obo:EX_1 "{OBO}EX_2"^^xsd:anyURI)'
    ),
    build_omn("Class: obo:EX_1 Annotations: excluded_subClassOf obo:EX_2"),
    json.dumps(
        {
            "graphs": [
                {"nodes": [NODE | {"meta": {"basicPropertyValues": [{"pred": "excluded_subClassOf", "val": "EX:2"}]}}]}
            ]
        }
    ),
]


@pytest.mark.parametrize("text", EXCLUSIONS, ids=range(len(EXCLUSIONS)))
def test_excluded_parent_is_an_iri_annotation(text):
    annotations = [a for a in read_snippet(text).annotations if a.property.endswith("excluded_subClassOf")]
    assert [(a.subject, a.value, a.is_iri) for a in annotations] == [(OBO + "EX_1", OBO + "EX_2", True)]


@pytest.mark.parametrize(
    "text",
    [
        STANZA.format("alt_id: EX:4\n\n[Term]\nid: EX:3\nis_obsolete: true\nreplaced_by: EX:1\nconsider: EX:2")
        + "\n[Term]\nid: EX:4\nis_obsolete: true\n",
        build_turtle(
            "obo:EX_1 a owl:Class ; oio:hasAlternativeId 'EX:4' ."
            "obo:EX_3 owl:deprecated true ; obo:IAO_0100001 'EX:1' ; oio:consider 'EX:2' ."
        ),
    ],
    ids=["obo", "undeclared"],
)
def test_obsolete_terms_keep_their_references(text):
    ontology = read_snippet(text)
    assert ontology.deprecated == {OBO + "EX_3": (OBO + "EX_1",), OBO + "EX_4": (OBO + "EX_1",)}
    assert [a.value for a in ontology.annotations if a.property.endswith("#consider")] == [OBO + "EX_2"]
