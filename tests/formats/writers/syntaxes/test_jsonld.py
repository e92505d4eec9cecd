import json

import pytest

from ontosub.export import Change
from ontosub.ontology import Edge, RemoveAxiom
from tests.formats.writers.tool_ontology import PROVENANCE, apply_changes, parse_edges, patch_content

A, B, C = (f"http://x.org/t#{name}" for name in "ABC")
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
PREFIXES = {"t": "http://x.org/t#", "rdfs": RDFS}
OTHER_NODES = [{"@id": iri, "@type": RDFS + "Class"} for iri in (B, C)]


def build_graph(node, **terms):
    return {"@context": PREFIXES | terms, "@graph": [node, *OTHER_NODES]}


DOCUMENTS = [
    build_graph({"@id": "t:A", "rdfs:subClassOf": {"@id": "t:B"}}),
    build_graph({"@id": "t:A", "rdfs:subClassOf": [{"@id": "t:B"}]}),
    build_graph({"id": "t:A", "parent": "t:B"}, id="@id", parent={"@id": "rdfs:subClassOf", "@type": "@id"}),
    build_graph({"@id": "#A", "subClassOf": {"@id": "#B"}}, **{"@vocab": RDFS, "@base": "http://x.org/t"}),
    build_graph({"@id": "t:list", "rdfs:member": [{"@id": "t:A", "rdfs:subClassOf": {"@id": "t:B"}}]}),
    [{"@id": "http://x.org/t", "@graph": [{"@id": A, RDFS + "subClassOf": [{"@id": B}]}, *OTHER_NODES]}],
    {"@context": [PREFIXES], "@id": "t:A", "rdfs:subClassOf": {"@id": "t:B"}, "rdfs:seeAlso": OTHER_NODES},
]


@pytest.mark.parametrize("document", DOCUMENTS)
@pytest.mark.parametrize("indent", [None, 2])
def test_each_node_form_is_patched(document, indent):
    text = json.dumps(document, indent=indent)
    assert parse_edges(patch_content(text, Change(Edge(A, C), **PROVENANCE), Edge(C, B))) == {
        Edge(A, B),
        Edge(A, C),
        Edge(C, B),
    }
    assert parse_edges(patch_content(text, Change(Edge(A, C), replaces=(B,)))) == {Edge(A, C)}
    assert indent or "\n" not in patch_content(text, Change(Edge(A, C), **PROVENANCE))


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize("document", DOCUMENTS[:3])
def test_new_values_use_the_document_indentation(document, indent):
    text = json.dumps(document, indent=indent)
    patched_text = patch_content(text, Change(Edge(A, C), **PROVENANCE), Edge(C, B))
    assert patched_text == json.dumps(json.loads(patched_text), indent=indent)


def test_removal_of_an_embedded_parent_fails():
    text = json.dumps(build_graph({"@id": "t:A", "rdfs:subClassOf": {"@id": "t:B", "rdfs:label": "bee"}}))
    result = apply_changes(text, Change(Edge(A, C), replaces=(B,)))
    assert parse_edges(result.download[1]) == {Edge(A, B), Edge(A, C)}
    assert [failure.change for failure in result.failures] == [
        RemoveAxiom(Edge(A, B).to_axiom(), Edge(A, C).to_axiom())
    ]
