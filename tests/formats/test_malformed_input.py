"""Files with common syntax errors: each is parsed, and can be patched."""

import json

import pytest

from ontosub.export import Change
from ontosub.ontology import Edge
from ontosub.ontology.summary import summarize_ontology
from tests.formats.parsers.snippets import (
    EX,
    PREFIXES,
    build_ofn,
    build_omn,
    build_rdfxml,
    build_turtle,
    get_local_names,
    read_snippet,
)
from tests.formats.writers.tool_ontology import parse_edges, patch_content

SAW, TOOL, CUTTER = (EX + name for name in ("Saw", "Tool", "Cutter"))
TURTLE = ":Cutter a owl:Class . :Saw rdfs:label {} ; rdfs:subClassOf :Tool ."
RDF_XML = (
    '<owl:Class rdf:ID="Cutter"/>'
    '<owl:Class rdf:ID="Saw"><rdfs:label>{}</rdfs:label><rdfs:subClassOf rdf:resource="#Tool"/></owl:Class>'
)
OBO = f"idspace: T {EX}\n\n[Term]\nid: T:Cutter\n\n[Term]\nid: T:Saw\n{{}}\n"
GRAPH = {
    "nodes": [
        {"id": SAW, "lbl": "saw"},
        {"id": CUTTER, "type": "CLASS"},
        {"id": EX + "Old", "type": "CLASS", "meta": {"deprecated": 1}},
    ],
    "edges": [{"sub": SAW, "pred": "is_a", "obj": TOOL}],
}
MALFORMED_DOCUMENTS = [
    *(
        (build_turtle(TURTLE.format(f'"saw"@{tag}')), "saw")
        for tag in ("en_US", "zh_Hans_CN", "en-", "", "123", "español")
    ),
    (build_turtle(TURTLE.format(r'"saw\\ \d"')), r"saw\ \d"),
    (build_turtle(TURTLE.format(r'"saw" ; rdfs:seeAlso <file:C:\data\users.owl>')), "saw"),
    (f"@prefix : <{EX}> .\n" + TURTLE.format('"saw"'), "saw"),
    (
        build_ofn('Declaration(Class(:Cutter)) SubClassOf(:Saw :Tool) AnnotationAssertion(rdfs:label :Saw "saw" @en)'),
        "saw",
    ),
    (build_omn('Class: Cutter Class: Tool Class: Saw Annotations: rdfs:label "saw" @en SubClassOf: Tool'), "saw"),
    (build_rdfxml(RDF_XML.format("<p><b>saw</b></p>")), "saw"),
    (json.dumps({"graphs": [GRAPH]}), "saw"),
    (OBO.format("name: hand \\\nsaw\nis_a: \\\n  T:Tool"), "hand saw"),
    (OBO.format("name: hand \\\nsaw\nis_a: T:Tool").replace("\n", "\r\n"), "hand saw"),
    (OBO.format("name: saw\\\nis_a: T:Tool"), "saw\\"),
]


@pytest.mark.parametrize(("text", "label"), MALFORMED_DOCUMENTS, ids=range(len(MALFORMED_DOCUMENTS)))
def test_malformed_document_is_parsed_and_patched(text, label):
    assert {e.iri: e.label for e in read_snippet(text).entities} == {SAW: label, TOOL: "Tool", CUTTER: "Cutter"}
    assert parse_edges(patch_content(text, Edge(SAW, CUTTER))) == {Edge(SAW, TOOL), Edge(SAW, CUTTER)}
    assert parse_edges(patch_content(text, Change(Edge(SAW, CUTTER), replaces=(TOOL,)))) == {Edge(SAW, CUTTER)}


@pytest.mark.parametrize("space", [" ", "\\ ", "\\W"])
def test_obo_id_may_contain_space(space):
    text = OBO.format(f"is_a: T:Hand{space}Tool\n\n[Term]\nid: T:Hand{space}Tool")
    assert get_local_names(read_snippet(text)) == {"Saw", "Cutter", "Hand Tool"}
    assert parse_edges(patch_content(text, Edge(CUTTER, EX + "Hand Tool"))) == {
        Edge(s, EX + "Hand Tool") for s in (SAW, CUTTER)
    }


def test_builtin_names_and_ontology_iri_are_not_entities():
    ontology = read_snippet(
        build_turtle(
            "<urn:tools> a owl:Ontology, owl:NamedIndividual . :Saw rdfs:subClassOf :Tool, owl:Thing ."
            f":Tool rdfs:subClassOf <{PREFIXES['rdfs']}Resource> ."
        )
    )
    summary = summarize_ontology(ontology)
    assert get_local_names(ontology) == {"Saw", "Tool"}
    assert (summary.classes, summary.subsumptions, summary.individuals) == (3, 2, 0)
